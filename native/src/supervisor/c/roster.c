// What was noted of each process or thread at the last tick.
#include <stdlib.h>

#include "supervisor.h"

static int by_id(const void *one, const void *other) {
  return ((const struct note *)one)->id - ((const struct note *)other)->id;
}

const struct note *roster_recall(const struct roster *roster, pid_t id) {
  const struct note key = {.id = id};
  const struct notes *last = &roster->last;
  return last->count ? bsearch(&key, last->all, last->count, sizeof key, by_id) : NULL;
}

// Without memory the id is just new again at the next tick.
void roster_note(struct roster *roster, pid_t id, int64_t value) {
  struct notes *next = &roster->next;
  if (next->count == next->room) {
    const size_t room = 2 * next->room + 64;
    struct note *all = realloc(next->all, room * sizeof *all);
    if (!all) {
      return;
    }
    next->all = all;
    next->room = room;
  }
  next->all[next->count++] = (struct note){.id = id, .value = value};
}

void roster_turn(struct roster *roster) {
  const struct notes spent = roster->last;
  roster->last = roster->next;
  roster->next = spent;
  roster->next.count = 0;
  if (roster->last.count) {
    qsort(roster->last.all, roster->last.count, sizeof(struct note), by_id);
  }
}
