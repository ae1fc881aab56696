// The supervisor: a small program that keeps a family of processes in I/O class IDLE, and sees to
// it that they do not starve there. It runs as their own user, and so needs no privilege.
#ifndef HEADWAY_SUPERVISOR_H
#define HEADWAY_SUPERVISOR_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { TICK_MILLIS = 250, USAGE = 2 };

// roster.c: what was noted of each process or thread at the last tick.

struct note {
  pid_t id;
  int64_t value;
};

struct notes {
  struct note *all;
  size_t count;
  size_t room;
};

struct roster {
  struct notes last;
  struct notes next;
};

// Null if the last tick did not note the id.
const struct note *roster_recall(const struct roster *roster, pid_t id);
void roster_note(struct roster *roster, pid_t id, int64_t value);

// Ends a tick, and forgets every id that it did not note.
void roster_turn(struct roster *roster);

// family.c: a process, the session that it leads, and all their descendants.

struct family {
  pid_t root;
  struct roster members;
};

typedef void visitor(pid_t id, void *context);

// Visits each member but the supervisor itself.
void family_each(struct family *family, visitor *visit, void *context);
void threads_each(pid_t process, visitor *visit, void *context);

// Leaves out the standard input.
void descriptors_each(pid_t process, visitor *visit, void *context);

// The number after a key in one of a process's files, or -1.
int64_t proc_number(pid_t id, const char *name, const char *key);

// 0 unless the text is a number.
pid_t process_id(const char *text);

bool process_is_java(pid_t process);
bool process_has_ended(pid_t process);

// How often a thread has gone to sleep, if it waits for I/O now. Otherwise -1.
int64_t thread_waits(pid_t thread);

// floor.c: when a family that is being held up gets its class back.

struct floor {
  int credit;
  bool lifted;
};

// Takes whether the last tick was spent held up, and returns whether the next is lifted.
bool floor_tick(struct floor *floor, bool held);

// writers.c: sends buffered writes to the disk as they come. A tick makes the three calls in order.

struct writers {
  struct roster sent;
  struct roster due;
  pid_t sender;
};

void writers_begin(struct writers *all);
void writers_see(struct writers *all, pid_t process);
void writers_send(struct writers *all);

// classes.c

struct supervision {
  struct family family;
  struct floor floor;
  struct roster waiters;
  struct writers writers;
  bool spares_java;
  int usual_priority;
  bool any_idle;
};

struct supervision supervision_of(pid_t root, bool spares_java);

// Puts the calling thread, and so its future children, in class IDLE.
void supervision_enter(void);

void supervision_tick(struct supervision *all, bool gives_way);

// Gives every thread its class back.
void supervision_end(struct supervision *all);

// Waits one tick for these blocked signals, and returns the one that came, or -1.
int await_signal(const sigset_t *signals, siginfo_t *info);

// run.c and container.c. Each takes the words after its name.

int run_command(char **words);
int watch_container(char **words);

#endif
