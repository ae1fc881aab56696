#include "model.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

enum {
  SECOND_NS = 1000000000,
  TURN_NS = SECOND_NS / MODEL_TURNS_PER_SECOND,
  LEAST_BYTES_PER_SECOND = 1000000,
  // A seek takes SETTLE + STROKE * sqrt(share of the disk crossed): 8.5 ms between random places.
  SETTLE_NS = 1000000,
  STROKE_NS = 14000000,
};

struct entry {
  struct model_command command;
  int64_t arrived_ns;
  int64_t tagged_ns;  // -1 while it waits for a tag.
};

struct model {
  uint64_t capacity_bytes;
  uint64_t bytes_per_second;
  uint64_t head_bytes;                      // Where the last transfer ended.
  struct entry queue[MODEL_MOST_COMMANDS];  // In order of arrival.
  size_t queued;
  size_t tagged;
  size_t serving;
  int64_t started_ns;
  int64_t due_ns;
  struct model_counters counters;
};

static bool is_high(const struct entry *entry) { return (entry->command.flags & MODEL_HIGH) != 0; }

static int64_t transfer_ns(const struct model *model, uint64_t bytes) {
  return (int64_t)(bytes * SECOND_NS / model->bytes_per_second);
}

static uint64_t track_bytes(const struct model *model) {
  return model->bytes_per_second / MODEL_TURNS_PER_SECOND;
}

static int64_t seek_ns(const struct model *model, uint64_t offset) {
  uint64_t head = model->head_bytes;
  uint64_t distance = offset > head ? offset - head : head - offset;
  if (distance < track_bytes(model)) {
    return 0;
  }
  return SETTLE_NS + (int64_t)(STROKE_NS * sqrt((double)distance / (double)model->capacity_bytes));
}

// A command that continues the last one loses no turn even if it comes late, as a drive's buffer
// bridges the gap. Any other waits, after its seek, until its first sector comes round.
static int64_t positioning_ns(const struct model *model, const struct entry *entry, int64_t now) {
  uint64_t offset = entry->command.offset_bytes;
  if (offset == model->head_bytes) {
    return 0;
  }
  int64_t seek = seek_ns(model, offset);
  int64_t sector_phase = transfer_ns(model, offset % track_bytes(model));
  int64_t platter_phase = (now + seek) % TURN_NS;
  return seek + (sector_phase - platter_phase + TURN_NS) % TURN_NS;
}

// Among tagged commands of the best class: one that is starving, or else the nearest in time.
static size_t choose(const struct model *model, int64_t now) {
  bool any_high = false;
  for (size_t i = 0; i < model->queued; i++) {
    const struct entry *entry = &model->queue[i];
    any_high |= entry->tagged_ns >= 0 && entry->tagged_ns <= now && is_high(entry);
  }
  size_t best = 0;
  int64_t best_ns = INT64_MAX;
  for (size_t i = 0; i < model->queued; i++) {
    const struct entry *entry = &model->queue[i];
    if (entry->tagged_ns < 0 || entry->tagged_ns > now || is_high(entry) != any_high) {
      continue;
    }
    if (now - entry->tagged_ns >= MODEL_STARVATION_NS) {
      return i;
    }
    int64_t cost_ns = positioning_ns(model, entry, now);
    if (cost_ns < best_ns) {
      best = i;
      best_ns = cost_ns;
    }
  }
  return best;
}

static void start_next(struct model *model, int64_t free_ns) {
  if (model->queued == 0) {
    model->due_ns = -1;
    return;
  }
  int64_t first_ns = model->queue[0].arrived_ns;
  int64_t now = first_ns > free_ns ? first_ns : free_ns;
  model->serving = choose(model, now);
  const struct entry *entry = &model->queue[model->serving];
  model->started_ns = now;
  model->due_ns =
      now + positioning_ns(model, entry, now) + transfer_ns(model, entry->command.length_bytes);
}

// The kernel puts a pass-through command at the head of its dispatch list, so a priority command
// takes the next free tag. The rest get theirs in order of arrival.
static void pass_tag_on(struct model *model, int64_t now) {
  struct entry *next = NULL;
  for (size_t i = 0; i < model->queued; i++) {
    struct entry *entry = &model->queue[i];
    if (entry->tagged_ns < 0 &&
        (next == NULL || (is_high(entry) && !is_high(next) && entry->arrived_ns <= now))) {
      next = entry;
    }
  }
  if (next == NULL) {
    model->tagged--;
  } else {
    next->tagged_ns = next->arrived_ns > now ? next->arrived_ns : now;
  }
}

static void count(struct model *model, const struct entry *entry) {
  struct model_counters *counters = &model->counters;
  counters->commands++;
  counters->priority_commands += is_high(entry);
  counters->seeks += seek_ns(model, entry->command.offset_bytes) > 0;
  counters->busy_ns += (uint64_t)(model->due_ns - model->started_ns);
  if (entry->command.flags & MODEL_WRITE) {
    counters->written_bytes += entry->command.length_bytes;
  } else {
    counters->read_bytes += entry->command.length_bytes;
  }
}

struct model *model_new(uint64_t capacity_bytes) {
  struct model *model = capacity_bytes == 0 ? NULL : calloc(1, sizeof *model);
  if (model != NULL) {
    model->capacity_bytes = capacity_bytes;
    model->bytes_per_second = MODEL_BYTES_PER_SECOND;
    model->due_ns = -1;
  }
  return model;
}

void model_free(struct model *model) { free(model); }

int model_set_speed(struct model *model, uint64_t bytes_per_second) {
  if (bytes_per_second < LEAST_BYTES_PER_SECOND) {
    return -EINVAL;
  }
  model->bytes_per_second = bytes_per_second;
  return 0;
}

int model_submit(struct model *model, const struct model_command *command, int64_t now_ns) {
  if (now_ns < 0 || command->length_bytes == 0 || command->offset_bytes > model->capacity_bytes ||
      command->length_bytes > model->capacity_bytes - command->offset_bytes) {
    return -EINVAL;
  }
  if (model->queued == MODEL_MOST_COMMANDS) {
    return -EBUSY;
  }
  bool tagged = model->tagged < MODEL_TAGS;
  model->tagged += tagged;
  model->counters.tag_waits += !tagged;
  model->queue[model->queued++] = (struct entry){*command, now_ns, tagged ? now_ns : -1};
  if (model->due_ns < 0) {
    start_next(model, now_ns);
  }
  return 0;
}

int64_t model_due_ns(const struct model *model) { return model->due_ns; }

int model_complete(struct model *model, struct model_command *done) {
  if (model->due_ns < 0) {
    return -ENOENT;
  }
  *done = model->queue[model->serving].command;
  count(model, &model->queue[model->serving]);
  model->head_bytes = done->offset_bytes + done->length_bytes;
  model->queued--;
  for (size_t i = model->serving; i < model->queued; i++) {
    model->queue[i] = model->queue[i + 1];
  }
  pass_tag_on(model, model->due_ns);
  start_next(model, model->due_ns);
  return 0;
}

const struct model_counters *model_counters(const struct model *model) { return &model->counters; }
