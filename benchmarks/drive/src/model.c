#include "model.h"

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "buffer.h"
#include "disk.h"
#include "flash.h"

struct slot {
  bool is_taken;
  struct model_command command;
  struct ticket ticket;
};

struct model {
  struct kind kind;
  uint64_t capacity_bytes;
  int64_t now_ns;
  struct slot slots[MODEL_MOST_COMMANDS];
  size_t slots_in_use;  // No later one is taken.
  struct disk disks[STRIPE_DISKS];
  struct buffer buffer;
  struct flash flash;
  // The buffer, the flash and the network each serve one line of commands, in order of arrival.
  int64_t line_free_ns;
  uint64_t line_busy_ns;
  uint64_t commands;
  uint64_t priority_commands;
  uint64_t read_bytes;
  uint64_t written_bytes;
};

// How many of the bytes before an offset lie on one of the disks.
static uint64_t on_disk(const struct model *model, int disk, uint64_t offset) {
  uint64_t row_bytes = (uint64_t)model->kind.disks * STRIPE_CHUNK_BYTES;
  uint64_t before = (uint64_t)disk * STRIPE_CHUNK_BYTES;
  uint64_t in_row = most(offset % row_bytes, before) - before;
  return offset / row_bytes * STRIPE_CHUNK_BYTES + least(in_row, STRIPE_CHUNK_BYTES);
}

static void init_disks(struct model *model) {
  model->disks[0].due_ns = MODEL_NEVER;  // For a kind that has none.
  for (int i = 0; i < model->kind.disks; i++) {
    disk_init(&model->disks[i], &model->kind, on_disk(model, i, model->capacity_bytes));
  }
}

struct model *model_new(const char *kind, uint64_t capacity_bytes, uint64_t mb_per_second) {
  struct model *model = calloc(1, sizeof *model);
  if (model == NULL || capacity_bytes == 0 || mb_per_second > MODEL_MOST_MB_S ||
      kind_named(kind, mb_per_second, &model->kind) != 0) {
    free(model);
    return NULL;
  }
  model->capacity_bytes = capacity_bytes;
  init_disks(model);
  return model;
}

static bool is_factor(double factor) { return factor >= 0.1 && factor <= 10; }

int model_vary(struct model *model, double speed, double seek, double cache) {
  if (model->commands + model->slots_in_use > 0 || !is_factor(speed) || !is_factor(seek) ||
      !is_factor(cache)) {
    return -EINVAL;
  }
  kind_vary(&model->kind, speed, seek, cache);
  init_disks(model);
  return 0;
}

void model_free(struct model *model) { free(model); }

static int64_t line_up(struct model *model, int64_t takes_ns) {
  model->line_busy_ns += (uint64_t)takes_ns;
  model->line_free_ns = later(model->line_free_ns, model->now_ns) + takes_ns;
  return model->line_free_ns;
}

static void give_to_disks(struct model *model, struct slot *slot) {
  const struct model_command *command = &slot->command;
  uint32_t flags = command->flags & ~(model->kind.ignores_priority ? MODEL_HIGH : 0U);
  for (int i = 0; i < model->kind.disks; i++) {
    struct range part = {on_disk(model, i, command->offset_bytes),
                         on_disk(model, i, command->offset_bytes + command->length_bytes)};
    if (part.start < part.end || (flags & MODEL_FLUSH)) {
      slot->ticket.parts_waiting++;
      disk_submit(&model->disks[i], part, flags, &slot->ticket, model->now_ns);
    }
  }
}

// A read ends the cycle, as the paper found. While the platter is at work, writes wait for it.
static void give_to_buffer(struct model *model, struct slot *slot) {
  struct buffer *buffer = &model->buffer;
  const struct model_command *command = &slot->command;
  if ((command->flags & MODEL_WRITE) && model->disks[0].queued == 0) {
    struct buffer_run write = {command->offset_bytes, command->length_bytes};
    int64_t takes_ns = buffer_write(buffer, write, later(model->line_free_ns, model->now_ns));
    if (takes_ns >= 0) {
      slot->ticket.end_ns = line_up(model, takes_ns);
      return;
    }
  }
  buffer_rest(buffer, model->now_ns);
  // In pieces, so that a priority read can come between them.
  for (int i = 0; i < buffer->run_count; i++) {
    uint64_t end = buffer->runs[i].offset_bytes + buffer->runs[i].length_bytes;
    for (uint64_t at = buffer->runs[i].offset_bytes; at < end; at += DISK_WRITE_OUT_BYTES) {
      struct range piece = {at, least(at + DISK_WRITE_OUT_BYTES, end)};
      disk_submit(&model->disks[0], piece, MODEL_WRITE, NULL, model->now_ns);
    }
  }
  buffer_empty(buffer);
  slot->ticket.end_ns = command->flags & MODEL_FLUSH ? model->line_free_ns : 0;
  give_to_disks(model, slot);
}

static bool is_valid(const struct model *model, const struct model_command *command) {
  return (command->length_bytes == 0) == ((command->flags & MODEL_FLUSH) != 0) &&
         command->length_bytes <= least(MODEL_MOST_BYTES, model->capacity_bytes) &&
         command->offset_bytes <= model->capacity_bytes - command->length_bytes;
}

int model_submit(struct model *model, const struct model_command *command, int64_t now_ns) {
  if (now_ns < model->now_ns || now_ns > MODEL_NEVER / 2 || !is_valid(model, command)) {
    return -EINVAL;
  }
  size_t index = 0;
  while (index < model->slots_in_use && model->slots[index].is_taken) {
    index++;
  }
  if (index == MODEL_MOST_COMMANDS) {
    return -EBUSY;
  }
  for (int i = 0; i < model->kind.disks; i++) {
    while (model->disks[i].due_ns <= now_ns) {
      disk_run(&model->disks[i]);
    }
  }
  model->now_ns = now_ns;
  model->slots_in_use = most(model->slots_in_use, index + 1);
  struct slot *slot = &model->slots[index];
  *slot = (struct slot){.is_taken = true, .command = *command};
  if (model->kind.front == FRONT_DISKS) {
    give_to_disks(model, slot);
  } else if (model->kind.front == FRONT_BUFFER) {
    give_to_buffer(model, slot);
  } else if (model->kind.front == FRONT_FLASH) {
    slot->ticket.end_ns = line_up(model, flash_serve(&model->flash, command));
  } else {
    uint64_t takes_ns =
        command->length_bytes * (uint64_t)SECOND_NS / model->kind.outer_bytes_per_second;
    slot->ticket.end_ns = line_up(model, (int64_t)takes_ns) + model->kind.latency_ns;
  }
  return 0;
}

static int64_t end_ns(const struct slot *slot) {
  return slot->is_taken && slot->ticket.parts_waiting == 0 ? slot->ticket.end_ns : MODEL_NEVER;
}

static size_t first_slot(const struct model *model) {
  size_t first = 0;
  for (size_t i = 1; i < model->slots_in_use; i++) {
    first = end_ns(&model->slots[i]) < end_ns(&model->slots[first]) ? i : first;
  }
  return first;
}

static int first_disk(const struct model *model) {
  int first = 0;
  for (int i = 1; i < model->kind.disks; i++) {
    first = model->disks[i].due_ns < model->disks[first].due_ns ? i : first;
  }
  return first;
}

int64_t model_due_ns(const struct model *model) {
  int64_t slot_ns = end_ns(&model->slots[first_slot(model)]);
  int64_t disk_ns = model->disks[first_disk(model)].due_ns;
  return slot_ns < disk_ns ? slot_ns : disk_ns;
}

static void finish(struct model *model, struct slot *slot) {
  const struct model_command *command = &slot->command;
  model->commands++;
  model->priority_commands += (command->flags & MODEL_HIGH) != 0;
  *(command->flags & MODEL_WRITE ? &model->written_bytes : &model->read_bytes) +=
      command->length_bytes;
  slot->is_taken = false;
  while (model->slots_in_use > 0 && !model->slots[model->slots_in_use - 1].is_taken) {
    model->slots_in_use--;
  }
}

int64_t model_next(struct model *model, int64_t until_ns, struct model_command *done) {
  for (int64_t due_ns = model_due_ns(model); due_ns <= until_ns && due_ns != MODEL_NEVER;
       due_ns = model_due_ns(model)) {
    model->now_ns = later(model->now_ns, due_ns);
    struct slot *slot = &model->slots[first_slot(model)];
    if (end_ns(slot) == due_ns) {
      *done = slot->command;
      finish(model, slot);
      return due_ns;
    }
    disk_run(&model->disks[first_disk(model)]);
  }
  return -1;
}

size_t model_counters(const struct model *model, char *text, size_t size) {
  uint64_t seeks = 0;
  uint64_t busy_ns = model->line_busy_ns;
  uint64_t tag_waits = 0;
  uint64_t cached_bytes = 0;
  for (int i = 0; i < model->kind.disks; i++) {
    seeks += model->disks[i].platter.seeks;
    busy_ns += model->disks[i].platter.busy_ns / (uint64_t)model->kind.disks;
    tag_waits += model->disks[i].tag_waits;
    cached_bytes += disk_cached_bytes(&model->disks[i]);
  }
  const struct model_counter counters[] = {
      {"commands", model->commands},
      {"priority_commands", model->priority_commands},
      {"read_bytes", model->read_bytes},
      {"written_bytes", model->written_bytes},
      {"seeks", seeks},
      {"busy_ns", busy_ns},
      {"tag_waits", tag_waits},
      {"cached_bytes", cached_bytes},
      {"fast_writes", model->buffer.fast_writes},
      {"middle_writes", model->buffer.middle_writes},
      {"slow_writes", model->buffer.slow_writes},
      {"gc_pauses", model->flash.pauses},
      {NULL, 0},
  };
  return model_print(counters, text, size);
}

size_t model_print(const struct model_counter *counters, char *text, size_t size) {
  size_t length = 0;
  for (; counters->name != NULL && length < size; counters++) {
    length += (size_t)snprintf(text + length, size - length, "%-18s %20" PRIu64 "\n",
                               counters->name, counters->value);
  }
  return least(length, size);
}
