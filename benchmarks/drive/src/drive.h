// The drive as a FUSE filesystem of four files: `disk`, whose replies come when the model says,
// `counters`, `power`, which takes `off SEED` and `on`, and `faults`. One thread runs all of it.
#ifndef HEADWAY_DRIVE_DRIVE_H
#define HEADWAY_DRIVE_DRIVE_H

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>
#include <stdint.h>

#include "faults.h"
#include "image.h"
#include "power.h"
#include "timing.h"

// The user data of the FUSE session.
struct drive {
  uint64_t capacity_bytes;
  struct timing timing;
  bool can_lose_power;
  struct power power;
  struct faults faults;
  uint64_t held_replies;  // Now, not in total.
  struct image *image;
  uint64_t sgio_reads;
  uint64_t sgio_read_bytes;
  uint64_t refused_commands;
  uint64_t failed_writes;
  uint64_t late_replies;  // Sent over a millisecond after the model's time: the host was busy.
  uint64_t late_ns;
};

extern const struct fuse_lowlevel_ops drive_operations;

// Sends the replies that are due. Returns the nanoseconds until the next, or -1 if there is none.
int64_t drive_reply_due(struct drive *drive);

#endif
