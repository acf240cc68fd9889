/* Serves a command's pipes and its clock, in a thread, so that the main one can wait for processes alone. */
#define _GNU_SOURCE
#include "keeper.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_MS = 1000, NEVER = -1 };

void append(struct buffer *buffer, const void *bytes, size_t length) {
  if (buffer->length + length > buffer->capacity) {
    buffer->capacity = 2 * (buffer->length + length);
    buffer->bytes = realloc(buffer->bytes, buffer->capacity);
    if (!buffer->bytes) exit(1);
  }
  memcpy(buffer->bytes + buffer->length, bytes, length);
  buffer->length += length;
}

long long now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

static void close_stream(_Atomic int *stream) {
  close(*stream);
  *stream = -1;
}

/* A command that is stopped twice is killed. Returns when that is to happen. */
static long long stop(struct command *command, const char *reason, int signal) {
  if (command->stopped) signal = SIGKILL;
  else command->stopped = reason;
  /* It may not have made its group yet. */
  if (kill(-command->pid, signal) != 0) kill(command->pid, signal);
  return now_ms() + GRACE_MS;
}

/* Returns whether there may be more to read at once. */
bool take_output(struct command *command) {
  static char chunk[1 << 16];
  ssize_t length = read(command->output, chunk, sizeof chunk);
  if (length == 0) close_stream(&command->output);
  if (length <= 0) return false;
  if (command->printed.length + length > command->output_limit) {
    stop(command, "flood", SIGKILL);
    close_stream(&command->output);
    return false;
  }
  append(&command->printed, chunk, length);
  return true;
}

static void give_input(struct command *command) {
  ssize_t length = write(command->input, command->unsent, command->unsent_length);
  if (length > 0) {
    command->unsent += length;
    command->unsent_length -= length;
  }
  if (command->unsent_length == 0 || (length < 0 && errno != EAGAIN)) close_stream(&command->input);
}

void *serve_streams(void *given) {
  struct command *command = given;
  long long deadline = command->timeout_ms < 0 ? NEVER : now_ms() + command->timeout_ms;
  for (;;) {
    enum { ENDED, SIGNALS, REQUESTS, OUTPUT, INPUT, COUNT };
    struct pollfd ready[COUNT] = {{command->ended, POLLIN, 0},
                                  {command->signals, POLLIN, 0},
                                  {command->is_abandoned ? -1 : STDIN_FILENO, POLLIN, 0},
                                  {command->output, POLLIN, 0},
                                  {command->input, POLLOUT, 0}};
    if (deadline != NEVER && now_ms() >= deadline) deadline = stop(command, "timeout", SIGTERM);
    long long left = deadline - now_ms();
    poll(ready, COUNT, deadline == NEVER ? -1 : left < 0 ? 0 : left > INT_MAX ? INT_MAX : left);
    if (ready[ENDED].revents) return NULL;
    /* Our input ends when nx-ada does, however it ends. */
    if (ready[REQUESTS].revents) {
      command->is_abandoned = true;
      deadline = stop(command, "killed", SIGKILL);
    }
    struct signalfd_siginfo signal;
    if (ready[SIGNALS].revents && read(command->signals, &signal, sizeof signal) > 0 && !command->stopped)
      deadline = stop(command, signal.ssi_signo == SIGUSR1 ? "asked" : "killed", SIGTERM);
    if (ready[OUTPUT].revents) take_output(command);
    if (ready[INPUT].revents) give_input(command);
  }
}
