// Moves a family's threads into class IDLE and out of it. A class belongs to a thread, and new
// threads and processes inherit it, so each tick looks at them all.
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "headway.h"
#include "supervisor.h"

enum { WHO_THREAD = 1, CLASS_SHIFT = 13, CLASS_IDLE = 3, MOST_SWEEPS = 8 };

// The class has no levels, so this one tells our threads from those that chose IDLE themselves.
enum { OUR_IDLE = CLASS_IDLE << CLASS_SHIFT | 5 };

struct sweep {
  struct supervision *all;
  bool gives_way;
  bool idle;
  bool spared;
  int waiting;
  int stuck;
  int changed;
};

static void count_wait(struct sweep *sweep, pid_t thread) {
  const int64_t waits = thread_waits(thread);
  if (waits >= 0) {
    const struct note *before = roster_recall(&sweep->all->waiters, thread);
    sweep->waiting++;
    sweep->stuck += before && before->value == waits;
    roster_note(&sweep->all->waiters, thread, waits);
  }
}

// A thread that has ended, or become another user's, refuses both calls, and is passed over.
static void sweep_thread(pid_t thread, void *context) {
  struct sweep *sweep = context;
  const bool idle = sweep->idle && !sweep->spared;
  const long now = syscall(SYS_ioprio_get, WHO_THREAD, thread);
  if (now >= 0 && (idle ? now >> CLASS_SHIFT != CLASS_IDLE : now == OUR_IDLE)) {
    const int wanted = idle ? OUR_IDLE : sweep->all->usual_priority;
    sweep->changed += syscall(SYS_ioprio_set, WHO_THREAD, thread, wanted) == 0;
  }
  if (sweep->gives_way && !sweep->spared) {
    count_wait(sweep, thread);
  }
}

static void sweep_process(pid_t process, void *context) {
  struct sweep *sweep = context;
  if (process == sweep->all->writers.sender) {
    return;
  }
  sweep->spared = sweep->all->spares_java && process_is_java(process);
  threads_each(process, sweep_thread, sweep);
  if (sweep->gives_way && !sweep->spared) {
    writers_see(&sweep->all->writers, process);
  }
}

struct supervision supervision_of(pid_t root, bool spares_java) {
  const int own = hw_ioprio_get();
  return (struct supervision){.family = {.root = root},
                              .spares_java = spares_java,
                              .usual_priority = own < 0 || own == OUR_IDLE ? 0 : own};
}

void supervision_enter(void) {
  if (hw_ioprio_get() >> CLASS_SHIFT != CLASS_IDLE) {
    (void)hw_ioprio_set(OUR_IDLE);
  }
}

void supervision_tick(struct supervision *all, bool gives_way) {
  writers_begin(&all->writers);
  if (!gives_way && !all->any_idle) {
    return;
  }
  struct sweep sweep = {
      .all = all, .gives_way = gives_way, .idle = gives_way && !all->floor.lifted};
  family_each(&all->family, sweep_process, &sweep);
  roster_turn(&all->waiters);
  writers_send(&all->writers);
  // Held up: most of those that wait have been in one and the same wait since the last tick.
  (void)floor_tick(&all->floor, 2 * sweep.stuck > sweep.waiting);
  // A thread may have started another just before its class was changed.
  all->any_idle = gives_way || sweep.changed > 0;
  if (!all->any_idle) {
    // Ids will have been used again by the time of the next sweep.
    roster_turn(&all->family.members);
    all->floor = (struct floor){0};
  }
}

void supervision_end(struct supervision *all) {
  all->any_idle = true;
  for (int i = 0; i < MOST_SWEEPS; i++) {
    supervision_tick(all, false);
  }
}

int await_signal(const sigset_t *signals, siginfo_t *info) {
  const struct timespec tick = {.tv_nsec = TICK_MILLIS * 1000000L};
  return sigtimedwait(signals, info, &tick);
}
