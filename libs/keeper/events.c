/* Turns the arguments of a stopped process's call into events. */
#define _GNU_SOURCE
#include "keeper.h"
#include "looks.h"
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_EVENTS = 200000, LONG_PATH = 2 * PATH_MAX + 2, PAGE = 4096 };
/* As in getenv.c. */
static const char VARIABLES[] = "/nx-ada-variable/";
static const char OWN_CWD[] = "/proc/self/cwd", OWN_ROOT[] = "/proc/self/root";

struct buffer events;
static void *seen;
static int count;
static char **own;
static bool follows_links;
static struct looks *looks;
/* Every slot before this one has been read. */
static unsigned long first_unread;

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

void begin_events(char **own_folders, bool has_links) {
  tdestroy(seen, free);
  seen = NULL;
  count = 0;
  events.length = 0;
  own = own_folders;
  follows_links = has_links;
  first_unread = 0;
  for (unsigned long index = 0; looks && index < looks->taken && index < LOOK_SLOTS; index++) looks->slots[index].kind = 0;
  if (looks) looks->taken = 0;
}

void add_event(char kind, const char *stamp, const char *subject) {
  if (kind == 'Y') follows_links = true;
  char *event;
  if ((count < MAX_EVENTS ? asprintf(&event, "%c%s %s", kind, stamp, subject) : asprintf(&event, "U many")) < 0) exit(1);
  const bool is_new = *(char **)tsearch(event, &seen, compare_texts) == event;
  if (!is_new) {
    free(event);
    return;
  }
  count++;
  append(&events, event, strlen(event) + 1);
}

bool read_memory(pid_t pid, unsigned long address, void *into, size_t length) {
  if (process_vm_readv(pid, &(struct iovec){into, length}, 1, &(struct iovec){(void *)address, length}, 1, 0) >= 0) return true;
  if (errno != EFAULT && errno != ESRCH) add_event('U', "", "memory");
  return false;
}

/* Never across the end of a page, since the next one may not be there. */
static bool read_string(pid_t pid, unsigned long address, char text[PATH_MAX + PAGE]) {
  for (size_t have = 0, more; have < PATH_MAX; have += more) {
    more = PAGE - (address + have) % PAGE;
    if (more > 256) more = 256;
    if (!read_memory(pid, address + have, text + have, more)) return false;
    if (memchr(text + have, 0, more)) return true;
  }
  return false;
}

/* What a descriptor of the process, or its working directory, stands for. */
static bool name_of(pid_t pid, int descriptor, char name[PATH_MAX]) {
  char link[64];
  snprintf(link, sizeof link, descriptor == AT_FDCWD ? "/proc/%d/cwd" : "/proc/%d/fd/%d", pid, descriptor);
  ssize_t length = readlink(link, name, PATH_MAX - 1);
  name[length < 0 ? 0 : length] = 0;
  return length > 0;
}

static bool is_within(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}

static bool is_own(const char *path) {
  for (char **folder = own; *folder; folder++)
    if (is_within(*folder, path)) return true;
  return false;
}

/* Takes the links and `..` out of as much of a path as exists. */
static void resolve(char path[LONG_PATH]) {
  char real[LONG_PATH];
  for (char *cut = path + strlen(path); cut && cut > path; cut = memrchr(path, '/', cut - path)) {
    const char kept = *cut;
    *cut = 0;
    bool exists = realpath(path, real);
    *cut = kept;
    if (!exists) continue;
    strcpy(path, strncat(real, cut, PATH_MAX));
    return;
  }
}

static bool absolute(pid_t pid, int folder, const char *given, char path[LONG_PATH]) {
  /* These name something else when we look at them. */
  if (is_within(OWN_ROOT, given)) given += strlen(OWN_ROOT);
  else if (is_within(OWN_CWD, given)) {
    folder = AT_FDCWD;
    given += strlen(OWN_CWD);
    given += strspn(given, "/");
  }
  if (given[0] == '/') return strcpy(path, given);
  if (!name_of(pid, folder, path) || path[0] != '/') return false;
  if (given[0]) strcat(strcat(path, path[1] ? "/" : ""), given);
  return true;
}

static bool path_at(pid_t pid, int folder, unsigned long address, char path[LONG_PATH]) {
  char given[PATH_MAX + PAGE] = "";
  return (!address || read_string(pid, address, given)) && absolute(pid, folder, given, path);
}

/* Whether a path lies outside the command's own folders and is an input. It may be rewritten to where it leads. */
static bool counts(char path[LONG_PATH]) {
  if (is_own(path) && (follows_links || strstr(path, "/.."))) resolve(path);
  if (is_own(path) || is_within("/proc", path) || is_within("/sys", path)) return false;
  return !is_within("/dev", path) || is_within("/dev/shm", path);
}

/* The stamp says what was there before the call: nothing, a folder, or a file with its inode and time of change. */
static void add_stamped(char kind, const struct look *found, const char *path) {
  char stamp[80];
  if (found->exists && (!found->is_folder || kind == 'L')) sprintf(stamp, "%lu:%ld:%ld", found->inode, found->seconds, found->nanoseconds);
  else strcpy(stamp, found->exists ? "d" : "-");
  add_event(kind, stamp, path);
}

static void note(char kind, char path[LONG_PATH]) {
  if (!counts(path)) return;
  struct stat state = {0};
  const bool exists = (strchr("KDM", kind) ? lstat : stat)(path, &state) == 0;
  const struct look found = {.exists = exists, .is_folder = S_ISDIR(state.st_mode), .inode = state.st_ino,
                             .seconds = state.st_ctim.tv_sec, .nanoseconds = state.st_ctim.tv_nsec};
  add_stamped(kind, &found, path);
}

void open_looks(void) {
  const int file = memfd_create("looks", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, sizeof *looks) != 0) return;
  void *address = mmap(NULL, sizeof *looks, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (address != MAP_FAILED && dup3(file, LOOKS_DESCRIPTOR, O_CLOEXEC) >= 0) looks = address;
  close(file);
}

void take_looks(void) {
  /* A slot may still be being filled, or never be. The last reading of a command sees all that were. */
  const unsigned long end = !looks ? 0 : looks->taken < LOOK_SLOTS ? looks->taken : LOOK_SLOTS;
  for (unsigned long index = first_unread; index < end; index++) {
    struct look *look = &looks->slots[index];
    const char kind = look->kind;
    if (kind == 0) continue;
    if (kind != NOTHING_TO_READ) {
      char path[LONG_PATH];
      snprintf(path, sizeof look->path, "%s", look->path);
      const bool was_own = is_own(path);
      if (counts(path)) was_own ? note(kind, path) : add_stamped(kind, look, path);
      look->kind = NOTHING_TO_READ;
    }
    if (index == first_unread) first_unread++;
  }
}

void note_path(pid_t pid, char kind, int folder, unsigned long address) {
  char path[LONG_PATH], program[PATH_MAX] = "", link[64];
  if (!path_at(pid, folder, address, path)) return;
  if (strncmp(path, VARIABLES, strlen(VARIABLES)) != 0) {
    note(kind, path);
    return;
  }
  snprintf(link, sizeof link, "/proc/%d/exe", pid);
  const char *name = path + strlen(VARIABLES);
  if (readlink(link, program, sizeof program - 1) > 0 && !strchr(name, ' ')) add_event('V', name, program);
}

void note_open(pid_t pid, int folder, unsigned long address, unsigned long flags) {
  const int access = flags & O_ACCMODE;
  const char kind = flags & (O_PATH | O_DIRECTORY)              ? 'S'
                    : (flags & O_CREAT) && (flags & O_EXCL)     ? 'M'
                    : (flags & O_CREAT) && (flags & O_TRUNC)    ? 'W'
                    : (flags & O_CREAT) && access == O_WRONLY   ? 'A'
                    : flags & O_CREAT                           ? 'E'
                                                                : 'R';
  note_path(pid, kind, folder, address);
}

/* The kernel opens a script's interpreter by itself. False for a program that must gain privileges. */
bool note_program(pid_t pid, int folder, unsigned long address) {
  char path[LONG_PATH];
  if (!path_at(pid, folder, address, path)) return true;
  for (int depth = 0; depth < 5; depth++) {
    note('R', path);
    struct stat state;
    if (stat(path, &state) != 0 || !S_ISREG(state.st_mode)) break;
    if (geteuid() != 0 && (state.st_mode & (S_ISUID | S_ISGID) || getxattr(path, "security.capability", NULL, 0) > 0)) return false;
    char head[257] = "", interpreter[257];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_script = read(file, head, sizeof head - 1) > 2 && sscanf(head, "#!%256s", interpreter) == 1;
    close(file);
    if (!is_script || !absolute(pid, AT_FDCWD, interpreter, path)) break;
  }
  return true;
}

/* The inode of a socket that waits on this port, or 0. */
static unsigned long listener_on(unsigned port) {
  unsigned long found = 0;
  for (const char **table = (const char *[]){"/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp", "/proc/net/udp6", NULL}; *table && !found; table++) {
    FILE *file = fopen(*table, "re");
    unsigned local, remote;
    unsigned long inode;
    for (char line[512]; file && !found && fgets(line, sizeof line, file);)
      if (sscanf(line, "%*d: %*[^:]:%x %*[^:]:%x %*s %*s %*s %*s %*s %*s %lu", &local, &remote, &inode) == 3 && local == port && !remote)
        found = inode;
    if (file) fclose(file);
  }
  return found;
}

/* The stamp is the inode of the socket that is bound, or of the one that waits at the port. */
void note_address(pid_t pid, char kind, int socket, unsigned long address, size_t length) {
  union { struct sockaddr any; struct sockaddr_in v4; struct sockaddr_in6 v6; struct sockaddr_un local; char room[160]; } at = {0};
  if (length > sizeof at.local || !read_memory(pid, address, &at, length)) return;
  char subject[LONG_PATH], stamp[32] = "0";
  const int family = at.any.sa_family;
  if (family == AF_UNIX && at.local.sun_path[0]) {
    if (!absolute(pid, AT_FDCWD, at.local.sun_path, subject) || is_own(subject)) return;
    note(kind == 'B' ? 'M' : 'S', subject);
    if (kind == 'C' && access(subject, F_OK) != 0) return;
  } else if (family == AF_UNIX) sprintf(subject, "@%s", at.local.sun_path + 1);
  else if (family == AF_INET || family == AF_INET6) {
    char name[PATH_MAX];
    unsigned long inode = 0;
    if (kind == 'C') inode = listener_on(ntohs(at.v4.sin_port));
    else if (name_of(pid, socket, name)) sscanf(name, "socket:[%lu]", &inode);
    sprintf(stamp, "%lu", inode);
    inet_ntop(family, family == AF_INET ? (void *)&at.v4.sin_addr : &at.v6.sin6_addr, subject, INET6_ADDRSTRLEN);
    sprintf(subject + strlen(subject), ":%u", ntohs(at.v4.sin_port));
  } else return;
  add_event(kind, stamp, subject);
}
