/* Loaded or linked into a test's programs, so that the keeper sees which variables they ask for.
   It gives way to a program's own definitions. */

/* The keeper takes a look at this path for the question. As in events.c. */
#define PREFIX "/nx-ada-variable/"

/* Declared here, so that any C library will do. */
extern char **environ;
int access(const char *path, int mode);
int *__errno_location(void);

__attribute__((weak)) char *getenv(const char *name) {
  char signal[256] = PREFIX;
  const unsigned start = sizeof PREFIX - 1;
  unsigned length = 0;
  for (; name[length]; length++)
    if (start + length < sizeof signal - 1) signal[start + length] = name[length];
  const int error = *__errno_location();
  access(signal, 0);
  *__errno_location() = error;

  for (char **entry = environ; entry && *entry && length > 0; entry++) {
    unsigned same = 0;
    while (same < length && (*entry)[same] == name[same]) same++;
    if (same == length && (*entry)[length] == '=') return *entry + length + 1;
  }
  return 0;
}

__attribute__((weak)) char *secure_getenv(const char *name) { return getenv(name); }

/* AddressSanitizer would refuse to run behind another library. */
__attribute__((weak)) const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
