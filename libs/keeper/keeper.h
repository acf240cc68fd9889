#ifndef KEEPER_H
#define KEEPER_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

struct buffer {
  char *bytes;
  size_t length, capacity;
};

void append(struct buffer *buffer, const void *bytes, size_t length);

/* A command that has been started. A stream that is closed is -1. */
struct command {
  pid_t pid;
  long long timeout_ms;
  _Atomic int output, input;
  int signals;
  /* Becomes readable when the command has ended. */
  int ended;
  const char *unsent;
  size_t unsent_length, output_limit;
  struct buffer printed;
  /* Why we ended it, if we did. */
  const char *_Atomic stopped;
  /* nx-ada has gone. */
  bool is_abandoned;
};

long long now_ms(void);
void *serve_streams(void *command);
bool take_output(struct command *command);

/* What one command's processes have done, as NUL-terminated events. See tools/src/process/events.ts. */
extern struct buffer events;

/* Nothing in `own_folders`, a NULL-terminated list, is reported, unless a link leads out of them. */
void begin_events(char **own_folders, bool has_links);
/* Makes the memory that looks.c writes to. Without it, tools stop at every call. */
void open_looks(void);
/* Turns what has been written there since into events. */
void take_looks(void);
void add_event(char kind, const char *stamp, const char *subject);

/* In the parent. From then on, the child and all its descendants die with us. */
bool start_tracing(pid_t child);
/* In the child, once it is traced: has the calls that name a file or an address stop for the parent. */
bool install_filter(void);
/* Lets a stopped process go on. False if it is about to do what a traced process cannot. */
bool handle_stop(pid_t pid, int status);

void note_path(pid_t pid, char kind, int folder, unsigned long address);
void note_open(pid_t pid, int folder, unsigned long address, unsigned long flags);
bool note_program(pid_t pid, int folder, unsigned long address);
void note_address(pid_t pid, char kind, int socket, unsigned long address, size_t length);
bool read_memory(pid_t pid, unsigned long address, void *into, size_t length);

#endif
