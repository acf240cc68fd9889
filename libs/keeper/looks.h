/* The memory in which tools tell the keeper of a look at a file without stopping. See looks.c. */
#ifndef LOOKS_H
#define LOOKS_H

/* The filter lets a call pass that has this as its sixth argument. */
enum { REPORTED = 0x6e786164, LOOK_SLOTS = 1 << 15, LOOKS_DESCRIPTOR = 9, NOTHING_TO_READ = 1 };

struct look {
  /* The kind of event. It is written last, so a process that is killed half way leaves no look. */
  _Atomic char kind;
  char exists, is_folder;
  unsigned long inode;
  long seconds, nanoseconds;
  char path[224];
};

struct looks {
  _Atomic unsigned long taken;
  struct look slots[LOOK_SLOTS];
};

#endif
