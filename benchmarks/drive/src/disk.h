// The firmware of one SATA disk: which of its queued commands it serves next, and how.
//
// Two things work at once. The arm serves the reads that miss the cache, shortest positioning
// first. When none waits it reads ahead, and after a quiet spell it writes the cache out. The link
// takes writes into the cache and gives reads from it. A read that finds the cache too full starts
// a drain, which holds reads and writes alike. A flush waits for all before it, and holds all after
// it.
#ifndef HEADWAY_DRIVE_DISK_H
#define HEADWAY_DRIVE_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cache.h"
#include "model.h"
#include "platter.h"

// Where a command's parts report. Each does so as it starts, since its end is then known.
struct ticket {
  int parts_waiting;
  int64_t end_ns;
};

struct disk_command {
  struct range range;
  uint32_t flags;
  struct ticket *ticket;  // Or NULL, if nobody waits for it.
  int64_t tagged_ns;      // MODEL_NEVER while it waits for a tag,
  int64_t end_ns;         // and while it has not started.
};

struct disk {
  struct platter platter;
  int64_t due_ns;  // When disk_run is next to be called.
  struct cache cache;
  // In order of arrival. It has room for what buffer.h writes out, beside the caller's commands.
  struct disk_command queue[2 * MODEL_MOST_COMMANDS];
  size_t queued;
  size_t tags_taken;
  struct range reading;    // What the arm is reading, or
  uint64_t writing_bytes;  // how much of the cache it is writing out.
  int64_t arm_free_ns;
  int64_t link_free_ns;
  int64_t quiet_ns;
  bool is_draining;
  uint64_t draws;
  uint64_t tag_waits;
};

// Makes an idle disk of one that is all zeros.
void disk_init(struct disk *disk, const struct kind *kind, uint64_t capacity_bytes);

// Queues a command, at a time that is not after due_ns.
void disk_submit(struct disk *disk, struct range range, uint32_t flags, struct ticket *ticket,
                 int64_t now_ns);

// Does what is due at due_ns.
void disk_run(struct disk *disk);

// The room that unwritten data takes in the cache.
uint64_t disk_cached_bytes(const struct disk *disk);

#endif
