/* Runs commands for nx-ada, one at a time, and lets none of their descendants outlive them.
   Requests come on standard input and replies go to standard output: see tools/src/process/keeper.ts. */
#define _GNU_SOURCE
#include "keeper.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TALK_IN = 3, TALK_OUT = 4, READ_END = 0, WRITE_END = 1, NOT_FILTERED = -1, LINGER_MS = 1000 };

struct request {
  long long timeout_ms, output_limit;
  bool talks, has_input, observes, has_links;
  char *cwd, **own_folders, **argv, **env, *input;
  size_t input_length;
};

/* To nx-ada, a keeper that exits has been killed. */
static void require(bool succeeded) {
  if (!succeeded) exit(1);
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

static void report(int failures, int code) {
  if (write(failures, &code, sizeof code) < 0) _exit(127);
}

/* In the child. It waits for `go`, and tells `failures` what went wrong. */
static void become(const struct request *request, int input, int output, int go, int failures) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setsid();
  dup2(request->talks ? TALK_IN : input, STDIN_FILENO);
  dup2(request->talks ? TALK_OUT : output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  bool is_traced;
  if (read(go, &is_traced, 1) != 1) _exit(127);
  if (is_traced && !install_filter()) report(failures, NOT_FILTERED);
  environ = request->env;
  if (chdir(request->cwd) == 0) execvp(request->argv[0], request->argv);
  report(failures, errno);
  _exit(127);
}

/* Returns the descriptor on which the child reports failures. */
static int start(const struct request *request, struct command *command) {
  int output[2], input[2] = {-1, -1}, go[2], failures[2];
  require(pipe2(output, O_CLOEXEC) == 0 && pipe2(go, O_CLOEXEC) == 0 && pipe2(failures, O_CLOEXEC) == 0);
  if (request->has_input) require(pipe2(input, O_CLOEXEC) == 0);
  else input[READ_END] = open("/dev/null", O_RDONLY | O_CLOEXEC);
  command->pid = fork();
  require(command->pid >= 0);
  if (command->pid == 0) {
    close(go[WRITE_END]);
    become(request, input[READ_END], output[WRITE_END], go[READ_END], failures[WRITE_END]);
  }
  const bool is_traced = request->observes && start_tracing(command->pid);
  if (request->observes && !is_traced) add_event('U', "", "ptrace");
  require(write(go[WRITE_END], &is_traced, 1) == 1);
  const int childs[] = {go[READ_END], go[WRITE_END], input[READ_END], output[WRITE_END], failures[WRITE_END]};
  for (size_t index = 0; index < sizeof childs / sizeof *childs; index++) close(childs[index]);
  if (request->talks) {
    close(TALK_IN);
    close(TALK_OUT);
  }
  command->output = output[READ_END];
  command->input = input[WRITE_END];
  fcntl(command->output, F_SETFL, O_NONBLOCK);
  fcntl(command->input, F_SETFL, O_NONBLOCK);
  return failures[READ_END];
}

/* Waits for the command's own process. False if one of its processes could not go on while it was traced. */
static bool follow(pid_t command, int *status) {
  for (pid_t pid; (pid = waitpid(-1, status, __WALL)) > 0;) {
    if (WIFSTOPPED(*status) && !handle_stop(pid, *status)) return false;
    if (!WIFSTOPPED(*status) && pid == command) break;
  }
  return true;
}

/* A process may leave its last output to a child, as with `exec > >(tee log)`. A server would never end, so this is brief. */
static bool linger(const struct command *command) {
  const long long until = now_ms() + LINGER_MS;
  int status;
  for (pid_t pid; command->output >= 0 && !command->stopped && now_ms() < until;) {
    if ((pid = waitpid(-1, &status, WNOHANG | __WALL)) < 0) break;
    if (pid == 0) usleep(100);
    else if (WIFSTOPPED(status) && !handle_stop(pid, status)) return false;
  }
  return true;
}

static pid_t parent_of(pid_t pid) {
  char path[64], line[512] = "";
  snprintf(path, sizeof path, "/proc/%d/stat", pid);
  int file = open(path, O_RDONLY);
  /* After the name come the state and the parent. */
  char *name_end = read(file, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
  close(file);
  return name_end ? atoi(name_end + strlen(") S ")) : 0;
}

/* As a subreaper, we inherit every orphan. So to kill our children until there are none is to kill them all. */
static void kill_descendants(void) {
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
    if (ended > 0) continue;
    DIR *all = opendir("/proc");
    require(all);
    for (struct dirent *entry; (entry = readdir(all));) {
      const pid_t pid = atoi(entry->d_name);
      if (pid > 0 && parent_of(pid) == getpid()) kill(pid, SIGKILL);
    }
    closedir(all);
    usleep(200);
  }
}

static void run(const struct request *request, int signals) {
  struct command command = {.timeout_ms = request->timeout_ms, .output_limit = request->output_limit,
                            .unsent = request->input, .unsent_length = request->input_length,
                            .signals = signals, .ended = eventfd(0, EFD_CLOEXEC)};
  begin_events(request->own_folders, request->has_links);
  const int failures = start(request, &command);
  pthread_t streams;
  require(pthread_create(&streams, NULL, serve_streams, &command) == 0);
  int status;
  const bool is_hindered = !follow(command.pid, &status) || !linger(&command);
  eventfd_write(command.ended, 1);
  pthread_join(streams, NULL);
  kill(-command.pid, SIGKILL);
  kill_descendants();
  if (command.is_abandoned) exit(0);
  while (take_output(&command)) continue;
  take_looks();

  int start_error = 0;
  for (int code; read(failures, &code, sizeof code) == sizeof code;) {
    if (code == NOT_FILTERED) add_event('U', "", "seccomp");
    else start_error = code;
  }
  const char *stopped = is_hindered ? "hindered" : command.stopped ? command.stopped : "-";
  printf("%d %s %d %zu %zu\n", is_hindered ? SIGKILL : status, stopped, start_error, command.printed.length, events.length);
  fwrite(command.printed.bytes, 1, command.printed.length, stdout);
  fwrite(events.bytes, 1, events.length, stdout);
  fflush(stdout);
  free(command.printed.bytes);
  close(failures);
  close(command.output);
  close(command.input);
  close(command.ended);
}

static void read_fully(void *into, size_t length) {
  for (ssize_t got; length > 0; into = (char *)into + got, length -= got)
    if ((got = read(STDIN_FILENO, into, length)) <= 0) exit(0);
}

/* Returns the descriptor from which the signals that stop a command are read. */
static int take_over_signals(void) {
  sigset_t set;
  sigemptyset(&set);
  const int stopping[] = {SIGUSR1, SIGTERM, SIGINT, SIGHUP};
  for (size_t index = 0; index < sizeof stopping / sizeof *stopping; index++) sigaddset(&set, stopping[index]);
  const int signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
  /* Blocked rather than ignored, which a command would inherit. */
  sigaddset(&set, SIGPIPE);
  sigprocmask(SIG_BLOCK, &set, NULL);
  return signals;
}

int main(void) {
  static char reply[1 << 16];
  setvbuf(stdout, reply, _IOFBF, sizeof reply);
  fcntl(TALK_IN, F_SETFD, FD_CLOEXEC);
  fcntl(TALK_OUT, F_SETFD, FD_CLOEXEC);
  open_looks();
  const int signals = take_over_signals();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (;;) {
    uint32_t length;
    read_fully(&length, sizeof length);
    char *bytes = malloc(length);
    read_fully(bytes, length);
    struct request request = parse_request(bytes, length);
    run(&request, signals);
    free(request.own_folders);
    free(request.argv);
    free(request.env);
    free(bytes);
  }
}
