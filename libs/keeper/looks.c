/* Loaded into tools. Most of their calls only look for a file, and to stop at each would slow a build by a fifth.
   This is only a shortcut: whatever does not come through here, or cannot be reported, stops as usual. */
#ifdef __x86_64__
#include "looks.h"
#include <asm/stat.h>
#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <string.h>

/* Declared here, so that any C library will do. */
extern char **environ;
int *__errno_location(void);
void *fdopen(int file, const char *mode);

enum { FILE_KIND = 0170000, FOLDER = 0040000, FROM_END = 2, PATH_ROOM = 4096 };

static long call(long number, long a, long b, long c, long d, long e, long mark) {
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = mark;
  /* The mark is wiped at once, or a later call with fewer arguments would pass too. */
  __asm__ volatile("syscall; xor %%r9d, %%r9d" : "+a"(number), "+r"(r9) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory", "cc");
  return number;
}

static int with_errno(long result) {
  if (result >= 0) return result;
  *__errno_location() = -result;
  return -1;
}

static char *fail(int error) {
  *__errno_location() = error;
  return 0;
}

static const char *after(const char *prefix, const char *text) {
  for (; *prefix; prefix++, text++)
    if (*prefix != *text) return 0;
  return text;
}

static struct looks *map_looks(void) {
  for (char **entry = environ; entry && *entry; entry++) {
    const char *path = after("NX_ADA_LOOKS=", *entry);
    const long file = path ? call(__NR_openat, AT_FDCWD, (long)path, O_RDWR | O_CLOEXEC, 0, 0, REPORTED) : -1;
    if (file < 0) continue;
    const long address = call(__NR_mmap, 0, sizeof(struct looks), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    call(__NR_close, file, 0, 0, 0, 0, 0);
    return address < 0 ? 0 : (struct looks *)address;
  }
  return 0;
}

/* A slot that holds the absolute path, if there is one to be had. */
static struct look *slot_for(const char *path) {
  static struct looks *looks;
  static int has_tried;
  if (!has_tried) {
    has_tried = 1;
    looks = map_looks();
  }
  if (!looks || !path || !path[0] || after("/proc/", path)) return 0;
  const unsigned long index = looks->taken++;
  if (index >= LOOK_SLOTS) return 0;
  struct look *look = &looks->slots[index];
  long length = path[0] == '/' ? 0 : call(__NR_getcwd, (long)look->path, sizeof look->path, 0, 0, 0, 0);
  if (length > 0) look->path[length - 1] = '/';
  while (length >= 0 && length < (long)sizeof look->path - 1 && *path) look->path[length++] = *path++;
  if (*path || look->path[0] != '/') {
    look->kind = NOTHING_TO_READ;
    return 0;
  }
  look->path[length] = 0;
  return look;
}

static long look_at(struct look *look, char kind, const char *path, struct stat *state) {
  const long flags = kind == 'K' ? AT_SYMLINK_NOFOLLOW : 0;
  const long result = call(__NR_newfstatat, AT_FDCWD, (long)path, (long)state, flags, 0, look ? REPORTED : 0);
  if (!look) return result;
  if ((look->exists = result == 0)) {
    look->is_folder = (state->st_mode & FILE_KIND) == FOLDER;
    look->inode = state->st_ino;
    look->seconds = state->st_ctime;
    look->nanoseconds = state->st_ctime_nsec;
  }
  look->kind = kind;
  return result;
}

/* Returns the mark for the call that is to follow. */
static long report(char kind, const char *path) {
  struct stat state;
  struct look *look = slot_for(path);
  if (look) look_at(look, kind, path, &state);
  return look ? REPORTED : 0;
}

int stat(const char *path, struct stat *state) { return with_errno(look_at(slot_for(path), 'S', path, state)); }
int lstat(const char *path, struct stat *state) { return with_errno(look_at(slot_for(path), 'K', path, state)); }

int access(const char *path, int mode) {
  return with_errno(call(__NR_faccessat, AT_FDCWD, (long)path, mode, 0, 0, report('S', path)));
}

int open(const char *path, int flags, int mode) {
  const int only_reads = (flags & ~(O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_LARGEFILE)) == O_RDONLY;
  return with_errno(call(__NR_openat, AT_FDCWD, (long)path, flags, mode, 0, only_reads ? report('R', path) : 0));
}

long readlink(const char *path, char *target, unsigned long room) {
  return with_errno(call(__NR_readlinkat, AT_FDCWD, (long)path, (long)target, room, 0, report('K', path)));
}

/* The C library's own would stop at each part of the path. */
char *realpath(const char *path, char *result) {
  struct stat state;
  char rest[PATH_ROOM], real[PATH_ROOM], target[PATH_ROOM];
  if (stat(path, &state) != 0) return 0;
  /* What is still to be followed lies at the end of `rest`, so that a link's target can go before it. */
  char *next = rest + PATH_ROOM - 1 - strlen(path);
  strcpy(next, path);
  long length = path[0] == '/' ? 0 : with_errno(call(__NR_getcwd, (long)real, PATH_ROOM, 0, 0, 0, 0)) - 1;
  if (length < 0) return 0;
  if (length == 1) length = 0;
  for (long size; *(next += strspn(next, "/")); ) {
    const char *part = next;
    next += size = strcspn(part, "/");
    if (size == 1 && part[0] == '.') continue;
    if (size == 2 && after("..", part)) {
      while (length > 0 && real[--length] != '/') continue;
      continue;
    }
    if (length + size + 2 > PATH_ROOM) return fail(ENAMETOOLONG);
    real[length] = '/';
    memcpy(real + length + 1, part, size);
    real[length + 1 + size] = 0;
    const long linked = readlink(real, target, PATH_ROOM);
    if (linked < 0) length += 1 + size;
    else if (linked > next - rest) return fail(ENAMETOOLONG);
    else {
      memcpy(next -= linked, target, linked);
      if (target[0] == '/') length = 0;
    }
  }
  strcpy(real + length, length == 0 ? "/" : "");
  return result ? strcpy(result, real) : strdup(real);
}

void *fopen(const char *path, const char *mode) {
  int flags = mode[0] == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (mode[0] == 'a' ? O_APPEND : O_TRUNC);
  for (const char *letter = mode; *letter && *letter != ','; letter++) {
    if (*letter == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
    flags |= *letter == 'e' ? O_CLOEXEC : *letter == 'x' ? O_EXCL : 0;
  }
  const int file = open(path, flags, 0666);
  if (file >= 0 && (flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY)) call(__NR_lseek, file, 0, FROM_END, 0, 0, 0);
  return file < 0 ? 0 : fdopen(file, mode);
}

void *fopen64(const char *, const char *) __attribute__((alias("fopen")));
int stat64(const char *, struct stat *) __attribute__((alias("stat")));
int lstat64(const char *, struct stat *) __attribute__((alias("lstat")));
int open64(const char *, int, int) __attribute__((alias("open")));
#endif
