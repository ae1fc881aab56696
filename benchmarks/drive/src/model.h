// When each command to a drive ends, for every kind in kinds.c. This is libdrive-model.so. It has
// no clock, threads or I/O: the caller passes the time in, and the same calls give the same times.
// So the FUSE daemon, replay and tests on a fake clock all share it.
#ifndef HEADWAY_DRIVE_MODEL_H
#define HEADWAY_DRIVE_MODEL_H

#include <stddef.h>
#include <stdint.h>

#define MODEL_NEVER INT64_MAX

enum { MODEL_MOST_COMMANDS = 1024, MODEL_MOST_BYTES = 32 << 20, MODEL_MOST_MB_S = 9999 };

// A command with neither WRITE nor FLUSH is a read. A flush has no range.
enum { MODEL_WRITE = 1, MODEL_HIGH = 2, MODEL_FLUSH = 4 };

struct model_command {
  uint64_t id;  // The caller's own.
  uint64_t offset_bytes;
  uint32_t length_bytes;
  uint32_t flags;
};

struct model;

// An idle drive whose full stroke spans capacity_bytes. A speed of 0 is the kind's own. Returns
// NULL for an unknown kind, no capacity, a speed over MODEL_MOST_MB_S, or want of memory.
struct model *model_new(const char *kind, uint64_t capacity_bytes, uint64_t mb_per_second);
void model_free(struct model *model);

// Multiplies a new drive's speed, seek time and cache size, each by a factor from 0.1 to 10.
// Returns 0, or -EINVAL for another factor or a drive that has had a command.
int model_vary(struct model *model, double speed, double seek, double cache);

// Queues a command. Returns 0, -EBUSY past MODEL_MOST_COMMANDS, or -EINVAL if time has gone
// backwards or the range is empty, over MODEL_MOST_BYTES or past the end.
int model_submit(struct model *model, const struct model_command *command, int64_t now_ns);

// When something next happens, or MODEL_NEVER. No command ends before then, unless another is
// submitted. It may be only the drive's own work, such as writing out its cache.
int64_t model_due_ns(const struct model *model);

// Runs the drive until a command ends, and returns that time, or until until_ns, and returns -1.
// A caller that comes late gets the same times as one that is prompt.
int64_t model_next(struct model *model, int64_t until_ns, struct model_command *done);

// Writes the totals so far, as model_print does. They take under 512 bytes.
size_t model_counters(const struct model *model, char *text, size_t size);

struct model_counter {
  const char *name;
  uint64_t value;
};

// Writes a line of fixed width for each counter up to one with no name, and returns their length.
size_t model_print(const struct model_counter *counters, char *text, size_t size);

#endif
