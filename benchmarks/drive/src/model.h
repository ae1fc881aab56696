// The timing of a 7200 rpm SATA drive with a command queue. It has no clock, threads or I/O:
// the caller passes the time in, so the daemon and a simulation share it.
#ifndef HEADWAY_DRIVE_MODEL_H
#define HEADWAY_DRIVE_MODEL_H

#include <stdint.h>

enum {
  MODEL_TAGS = 32,
  MODEL_MOST_COMMANDS = 1024,  // With a tag or waiting for one.
  MODEL_BYTES_PER_SECOND = 180000000,
  MODEL_TURNS_PER_SECOND = 120,
  MODEL_STARVATION_NS = 1000000000,
};

enum { MODEL_WRITE = 1, MODEL_HIGH = 2 };

struct model_command {
  uint64_t id;  // The caller's own.
  uint64_t offset_bytes;
  uint32_t length_bytes;
  uint32_t flags;
};

// Totals over completed commands, but for tag_waits, which counts on arrival.
struct model_counters {
  uint64_t commands;
  uint64_t priority_commands;
  uint64_t read_bytes;
  uint64_t written_bytes;
  uint64_t seeks;
  uint64_t busy_ns;
  uint64_t tag_waits;
};

struct model;

// An idle drive whose full stroke spans capacity_bytes, or NULL if that is 0 or memory is short.
struct model *model_new(uint64_t capacity_bytes);
void model_free(struct model *model);

// Makes an idle drive one with less or more on each track. It seeks and turns as before.
// Returns 0, or -EINVAL for less than 1 MB/s.
int model_set_speed(struct model *model, uint64_t bytes_per_second);

// Queues a command. Times must not go backwards. Returns 0, -EINVAL for an empty range or one past
// the end, or -EBUSY past MODEL_MOST_COMMANDS.
int model_submit(struct model *model, const struct model_command *command, int64_t now_ns);

// When the command in service ends, or -1 if the drive is idle. No later arrival changes it.
int64_t model_due_ns(const struct model *model);

// Ends the command in service and starts the next, both at model_due_ns(): a caller that comes late
// does not slow the drive. Returns 0, or -ENOENT if the drive is idle.
int model_complete(struct model *model, struct model_command *done);

const struct model_counters *model_counters(const struct model *model);

#endif
