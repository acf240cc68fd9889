/* Which system calls stop a traced process, and what each of them means. */
#define _GNU_SOURCE
#include "keeper.h"
#include "looks.h"
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/ptrace.h>
#include <linux/seccomp.h>

#if defined __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE 0
#endif

/* These numbers are the same everywhere, and older headers lack them. */
enum { IO_URING_SETUP = 425, OPENAT2 = 437, FACCESSAT2 = 439, X32_CALLS = 0x40000000 };
enum { FOREIGN = 0xffff, NONE = -1 };

/* What a call does. Those that are letters are the kinds of event. */
enum action { LOOK = 'S', LOOK_AT_LINK = 'K', READ = 'R', MAKE = 'M', REMOVE = 'D', WRITE = 'W', ALTER = 'A', LIST = 'L',
              BIND = 'B', CONNECT = 'C', OPEN = 1, OPEN_HOW, LOOK_AS_TOLD, START, MOVE, SYMLINK, SEND_MESSAGE, HIDE, HINDER };

/* The positions of its arguments: a folder's descriptor, a path or an address, and flags or a length. */
static const struct call { int number; enum action action; int folder, path, flags; } CALLS[] = {
  {SYS_openat, OPEN, 0, 1, 2}, {OPENAT2, OPEN_HOW, 0, 1, 2},
  {SYS_newfstatat, LOOK_AS_TOLD, 0, 1, 3}, {SYS_statx, LOOK_AS_TOLD, 0, 1, 2}, {FACCESSAT2, LOOK_AS_TOLD, 0, 1, 3},
  {SYS_faccessat, LOOK, 0, 1, NONE}, {SYS_chdir, LOOK, NONE, 0, NONE}, {SYS_readlinkat, LOOK_AT_LINK, 0, 1, NONE},
  {SYS_getdents64, LIST, 0, NONE, NONE}, {SYS_execve, START, NONE, 0, NONE}, {SYS_execveat, START, 0, 1, NONE},
  {SYS_mkdirat, MAKE, 0, 1, NONE}, {SYS_mknodat, MAKE, 0, 1, NONE}, {SYS_symlinkat, SYMLINK, 1, 2, NONE},
  {SYS_unlinkat, REMOVE, 0, 1, NONE}, {SYS_truncate, ALTER, NONE, 0, NONE},
  {SYS_linkat, MOVE, 0, 1, NONE}, {SYS_renameat, MOVE, 0, 1, NONE}, {SYS_renameat2, MOVE, 0, 1, NONE},
  {SYS_bind, BIND, 0, 1, 2}, {SYS_connect, CONNECT, 0, 1, 2}, {SYS_sendto, CONNECT, 0, 4, 5},
  {SYS_sendmsg, SEND_MESSAGE, 0, 1, NONE}, {SYS_sendmmsg, SEND_MESSAGE, 0, 1, NONE},
  {SYS_mount, HIDE}, {SYS_chroot, HIDE}, {SYS_pivot_root, HIDE}, {SYS_setns, HIDE}, {SYS_open_by_handle_at, HIDE},
  {SYS_ptrace, HINDER}, {SYS_clone, HINDER},
#ifdef SYS_open
  {SYS_open, OPEN, NONE, 0, 1}, {SYS_creat, WRITE, NONE, 0, NONE}, {SYS_getdents, LIST, 0, NONE, NONE},
  {SYS_stat, LOOK, NONE, 0, NONE}, {SYS_access, LOOK, NONE, 0, NONE},
  {SYS_lstat, LOOK_AT_LINK, NONE, 0, NONE}, {SYS_readlink, LOOK_AT_LINK, NONE, 0, NONE},
  {SYS_mkdir, MAKE, NONE, 0, NONE}, {SYS_mknod, MAKE, NONE, 0, NONE}, {SYS_symlink, SYMLINK, NONE, 1, NONE},
  {SYS_unlink, REMOVE, NONE, 0, NONE}, {SYS_rmdir, REMOVE, NONE, 0, NONE},
  {SYS_link, MOVE, NONE, 0, NONE}, {SYS_rename, MOVE, NONE, 0, NONE},
#endif
};
enum { CALL_COUNT = sizeof CALLS / sizeof *CALLS };

#define LOAD(field) ((struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field)))
#define IF(test, value, skip_if_so, skip_if_not) ((struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, skip_if_so, skip_if_not))
#define RETURN(verdict) ((struct sock_filter)BPF_STMT(BPF_RET | BPF_K, verdict))

bool install_filter(void) {
  struct sock_filter program[24 + 5 * CALL_COUNT] = {
    LOAD(arch), IF(BPF_JEQ, ARCHITECTURE, 1, 0), RETURN(SECCOMP_RET_TRACE | FOREIGN),
    LOAD(nr), IF(BPF_JGE, X32_CALLS, 0, 1), RETURN(SECCOMP_RET_TRACE | FOREIGN),
    /* It would open files unseen. Programs do without it, as they must in most containers. */
    IF(BPF_JEQ, IO_URING_SETUP, 0, 1), RETURN(SECCOMP_RET_ERRNO | ENOSYS),
    /* Calls that looks.c has reported itself. */
    IF(BPF_JEQ, SYS_readlinkat, 3, 0), IF(BPF_JEQ, SYS_newfstatat, 2, 0), IF(BPF_JEQ, SYS_faccessat, 1, 0), IF(BPF_JEQ, SYS_openat, 0, 4),
    LOAD(args[5]), IF(BPF_JEQ, REPORTED, 0, 1), RETURN(SECCOMP_RET_ALLOW), LOAD(nr),
  };
  struct sock_filter *next = program + 16;
  for (int index = 0; index < CALL_COUNT; index++) {
    const int number = CALLS[index].number;
    if (number != SYS_clone && number != SYS_newfstatat && number != SYS_sendto) {
      *next++ = IF(BPF_JEQ, number, 0, 1);
      *next++ = RETURN(SECCOMP_RET_TRACE | index);
      continue;
    }
    /* These are frequent, and mostly name nothing: a plain fork, an fstat, a send on a connection. */
    *next++ = IF(BPF_JEQ, number, 0, 4);
    *next++ = number == SYS_clone ? LOAD(args[0]) : number == SYS_sendto ? LOAD(args[5]) : LOAD(args[3]);
    *next++ = number == SYS_clone ? IF(BPF_JSET, CLONE_UNTRACED, 0, 1) : IF(BPF_JEQ, number == SYS_sendto ? 0 : AT_EMPTY_PATH, 1, 0);
    *next++ = RETURN(SECCOMP_RET_TRACE | index);
    *next++ = RETURN(SECCOMP_RET_ALLOW);
  }
  *next++ = RETURN(SECCOMP_RET_ALLOW);
  struct sock_fprog filter = {next - program, program};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) == 0;
}

bool start_tracing(pid_t child) {
  const long follow = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
  return ptrace(PTRACE_SEIZE, child, 0, follow | PTRACE_O_TRACESECCOMP | PTRACE_O_EXITKILL) == 0;
}

static bool hindered_by(const char *what) {
  add_event('U', "", what);
  return false;
}

static bool note_call(pid_t pid) {
  struct ptrace_syscall_info info;
  if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info) < 0) return errno == ESRCH || hindered_by("ptrace");
  if (info.seccomp.ret_data >= CALL_COUNT) return hindered_by("architecture");
  const struct call *call = &CALLS[info.seccomp.ret_data];
  const __u64 *args = info.seccomp.args;
  const int folder = call->folder == NONE ? AT_FDCWD : (int)args[call->folder];
  const unsigned long path = call->path == NONE ? 0 : args[call->path];
  uint64_t flags = call->flags == NONE ? 0 : args[call->flags];
  struct msghdr message;
  switch (call->action) {
  case OPEN_HOW:
    if (read_memory(pid, flags, &flags, sizeof flags)) note_open(pid, folder, path, flags);
    break;
  case OPEN: note_open(pid, folder, path, flags); break;
  case LOOK_AS_TOLD: note_path(pid, flags & AT_SYMLINK_NOFOLLOW ? LOOK_AT_LINK : LOOK, folder, path); break;
  case START: return note_program(pid, folder, path) || hindered_by("privilege");
  case SYMLINK:
    note_path(pid, MAKE, folder, path);
    add_event('Y', "", "");
    break;
  case MOVE:
    note_path(pid, READ, folder, path);
    if (call->folder == NONE) note_path(pid, WRITE, AT_FDCWD, args[1]);
    else note_path(pid, WRITE, args[2], args[3]);
    break;
  case BIND:
  case CONNECT: note_address(pid, call->action, folder, path, flags); break;
  case SEND_MESSAGE:
    if (read_memory(pid, path, &message, sizeof message) && message.msg_name)
      note_address(pid, CONNECT, folder, (unsigned long)message.msg_name, message.msg_namelen);
    break;
  case HIDE: add_event('U', "", "mounts"); break;
  case HINDER: return hindered_by("tracer");
  default: note_path(pid, call->action, folder, path);
  }
  return true;
}

/* A traced process is woken even by a signal that it ignores, and a wait such as epoll_wait then fails. With this code
   in place of EINTR, the kernel starts the call again unless a handler runs, as if there were no tracer. */
static void resume_wait(pid_t pid) {
#ifdef __x86_64__
  enum { ERESTARTNOHAND = 514 };
  struct user_regs_struct registers;
  if (ptrace(PTRACE_GETREGS, pid, 0, &registers) != 0 || (long)registers.orig_rax < 0 || (long)registers.rax != -EINTR) return;
  registers.rax = -ERESTARTNOHAND;
  ptrace(PTRACE_SETREGS, pid, 0, &registers);
#endif
}

bool handle_stop(pid_t pid, int status) {
  const int event = status >> 16, signal = WSTOPSIG(status);
  take_looks();
  if (event == PTRACE_EVENT_SECCOMP && !note_call(pid)) return false;
  if (!event) resume_wait(pid);
  /* A process that a signal has stopped stays so until it gets SIGCONT. */
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) ptrace(PTRACE_LISTEN, pid, 0, 0);
  else ptrace(PTRACE_CONT, pid, 0, (long)(event ? 0 : signal));
  return true;
}
