/* Runs commands for nx-ada, one at a time, and lets none of their descendants outlive them.
   Requests come on standard input and replies go to standard output: see tools/src/process/keeper.ts. */
#define _GNU_SOURCE
#include "keeper.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TALK_IN = 3, TALK_OUT = 4, GRACE_MS = 1000 };

struct request {
  long long timeout_ms, output_limit;
  bool talks, has_input, observes, has_links;
  char *cwd, **own_folders, **argv, **env, *input;
  size_t input_length;
};

struct command {
  pid_t pid;
  int status, output, input;
  bool ended;
  const char *stopped;
  /* In ms, or -1. Once the command is stopped, the end of its grace. */
  long long deadline;
  struct buffer printed;
};

static int signals;

void append(struct buffer *buffer, const void *bytes, size_t length) {
  if (buffer->length + length > buffer->capacity) {
    buffer->capacity = 2 * (buffer->length + length);
    if (!(buffer->bytes = realloc(buffer->bytes, buffer->capacity))) exit(1);
  }
  memcpy(buffer->bytes + buffer->length, bytes, length);
  buffer->length += length;
}

static long long now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

static char *next_word(char **cursor) {
  char *word = *cursor;
  *cursor += strlen(word) + 1;
  return word;
}

static char **next_list(char **cursor) {
  int count = atoi(next_word(cursor));
  char **list = calloc(count + 1, sizeof *list);
  for (int index = 0; index < count; index++) list[index] = next_word(cursor);
  return list;
}

static struct request parse_request(char *cursor, size_t length) {
  char *end = cursor + length, *flags = next_word(&cursor);
  struct request request = {.talks = strchr(flags, 't'), .has_input = strchr(flags, 'i'),
                            .observes = strchr(flags, 'o'), .has_links = strchr(flags, 'l')};
  request.timeout_ms = atoll(next_word(&cursor));
  request.output_limit = atoll(next_word(&cursor));
  request.cwd = next_word(&cursor);
  request.own_folders = next_list(&cursor);
  request.argv = next_list(&cursor);
  request.env = next_list(&cursor);
  request.input = cursor;
  request.input_length = end - cursor;
  return request;
}

/* Tells `failures` why the program did not start or, as a negative number, why it is not observed. */
static void become(const struct request *request, int input, int output, int go, int failures) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setsid();
  dup2(request->talks ? TALK_IN : input, 0);
  dup2(request->talks ? TALK_OUT : output, 1);
  dup2(output, 2);
  bool is_traced = false;
  if (read(go, &is_traced, 1) != 1) _exit(127);
  if (is_traced && !install_filter() && write(failures, &(int){-errno}, sizeof(int)) < 0) _exit(127);
  environ = request->env;
  if (chdir(request->cwd) == 0) execvp(request->argv[0], request->argv);
  _exit(write(failures, &errno, sizeof(int)) < 0 ? 126 : 127);
}

static void stop(struct command *command, const char *reason) {
  if (command->stopped) return;
  command->stopped = reason;
  command->deadline = now_ms() + GRACE_MS;
  kill(-command->pid, SIGTERM);
}

static void take_news(struct command *command) {
  int status;
  for (pid_t pid; !command->ended && (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0;) {
    if (WIFSTOPPED(status)) {
      if (!handle_stop(pid, status)) command->stopped = "hindered", command->ended = true;
    } else if (pid == command->pid) command->status = status, command->ended = true;
    /* Processes that stop all the time must not keep us from the clock. */
    if (command->deadline >= 0 && now_ms() >= command->deadline) return;
  }
}

/* Reads what is there. Returns whether there may be more at once. */
static bool take_output(struct command *command, size_t limit) {
  static char chunk[1 << 16];
  ssize_t length = command->output < 0 ? -1 : read(command->output, chunk, sizeof chunk);
  if (length == 0) close(command->output), command->output = -1;
  if (length <= 0) return false;
  if (command->printed.length + length > limit) {
    command->stopped = "flood", command->ended = true;
    return false;
  }
  append(&command->printed, chunk, length);
  return true;
}

static void give_input(struct command *command, struct request *request) {
  ssize_t length = write(command->input, request->input, request->input_length);
  if (length > 0) request->input += length, request->input_length -= length;
  if (request->input_length == 0 || (length < 0 && errno != EAGAIN)) close(command->input), command->input = -1;
}

/* As a subreaper, we inherit every orphan. So to kill our children until there are none is to kill them all. */
static void kill_descendants(void) {
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
    if (ended > 0) continue;
    DIR *all = opendir("/proc");
    for (struct dirent *entry; all && (entry = readdir(all));) {
      char path[300], line[512] = "";
      if (atoi(entry->d_name) <= 0) continue;
      snprintf(path, sizeof path, "/proc/%s/stat", entry->d_name);
      int file = open(path, O_RDONLY);
      char *after_name = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
      close(file);
      if (after_name && atoi(after_name + 4) == getpid()) kill(atoi(entry->d_name), SIGKILL);
    }
    if (all) closedir(all);
    usleep(200);
  }
}

/* Returns false if our own input has ended, which is how we learn of nx-ada's end, even by SIGKILL. */
static bool attend(struct command *command, struct request *request) {
  while (!command->ended) {
    struct pollfd ready[] = {{signals, POLLIN, 0}, {command->output, POLLIN, 0}, {command->input, POLLOUT, 0}, {0, POLLIN, 0}};
    long long left = command->deadline - now_ms();
    if (command->deadline >= 0 && left <= 0) {
      if (command->stopped) break;
      stop(command, "timeout");
      continue;
    }
    poll(ready, 4, command->deadline < 0 ? -1 : left > INT32_MAX ? INT32_MAX : left);
    if (ready[3].revents) return false;
    if (ready[1].revents) take_output(command, request->output_limit);
    if (ready[2].revents) give_input(command, request);
    struct signalfd_siginfo signal;
    if (ready[0].revents && read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD && signal.ssi_signo != SIGPIPE)
      stop(command, signal.ssi_signo == SIGUSR1 ? "asked" : "killed");
    take_news(command);
  }
  return true;
}

static void run(struct request *request) {
  int output[2], input[2] = {-1, -1}, go[2], failures[2];
  if (pipe2(output, O_CLOEXEC) || pipe2(go, O_CLOEXEC) || pipe2(failures, O_CLOEXEC)) exit(1);
  if (request->has_input ? pipe2(input, O_CLOEXEC) : (input[0] = open("/dev/null", O_RDONLY | O_CLOEXEC)) < 0) exit(1);
  begin_events(request->own_folders, request->has_links);
  struct command command = {.pid = fork(), .status = SIGKILL, .output = output[0], .input = input[1]};
  if (command.pid < 0) exit(1);
  if (command.pid == 0) close(go[1]), become(request, input[0], output[1], go[0], failures[1]);
  command.deadline = request->timeout_ms < 0 ? -1 : now_ms() + request->timeout_ms;
  bool is_traced = request->observes && start_tracing(command.pid);
  if (request->observes && !is_traced) add_event('U', "", "ptrace");
  if (write(go[1], &is_traced, 1) != 1) exit(1);
  close(go[0]), close(go[1]), close(input[0]), close(output[1]), close(failures[1]);
  if (request->talks) close(TALK_IN), close(TALK_OUT);
  fcntl(command.output, F_SETFL, O_NONBLOCK);
  fcntl(command.input, F_SETFL, O_NONBLOCK);

  bool is_wanted = attend(&command, request);
  kill(-command.pid, SIGKILL);
  kill_descendants();
  if (!is_wanted) exit(0);
  while (take_output(&command, request->output_limit)) continue;
  int failure = 0;
  for (int code; read(failures[0], &code, sizeof code) == sizeof code;)
    code < 0 ? add_event('U', "", "seccomp") : (void)(failure = code);
  close(failures[0]), close(command.output), close(command.input);

  printf("%d %s %d %zu %zu\n", command.status, command.stopped ?: "-", failure, command.printed.length, events.length);
  fwrite(command.printed.bytes, 1, command.printed.length, stdout);
  fwrite(events.bytes, 1, events.length, stdout);
  fflush(stdout);
  free(command.printed.bytes);
}

static void read_fully(void *into, size_t length) {
  for (ssize_t got; length > 0; into = (char *)into + got, length -= got)
    if ((got = read(0, into, length)) <= 0) exit(0);
}

int main(void) {
  static char reply[1 << 16];
  setvbuf(stdout, reply, _IOFBF, sizeof reply);
  fcntl(TALK_IN, F_SETFD, FD_CLOEXEC);
  fcntl(TALK_OUT, F_SETFD, FD_CLOEXEC);
  sigset_t taken;
  sigemptyset(&taken);
  for (const int *each = (int[]){SIGCHLD, SIGUSR1, SIGTERM, SIGINT, SIGHUP, SIGPIPE, 0}; *each; each++) sigaddset(&taken, *each);
  sigprocmask(SIG_BLOCK, &taken, NULL);
  signals = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (;;) {
    uint32_t length;
    read_fully(&length, sizeof length);
    char *bytes = malloc(length);
    read_fully(bytes, length);
    struct request request = parse_request(bytes, length);
    run(&request);
    free(request.own_folders), free(request.argv), free(request.env), free(bytes);
  }
}
