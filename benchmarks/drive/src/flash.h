// The time that an SSD takes for a command, after the 960 EVO of Wang et al. (ACM TOS 18(1), 2022):
// 260 us for a write of 512 KiB, but only 1.5 GB/s in the long run. The difference is spent in
// pauses for garbage collection, which the paper puts at some milliseconds.
#ifndef HEADWAY_DRIVE_FLASH_H
#define HEADWAY_DRIVE_FLASH_H

#include <stdint.h>

#include "model.h"

// All zeros is a new SSD.
struct flash {
  int64_t owed_ns;  // Garbage collection that writes have caused, and that is yet to be done.
  int64_t next_pause_ns;
  uint64_t draws;
  uint64_t pauses;
};

// How long the command takes once its turn has come, with any pause that it meets.
int64_t flash_serve(struct flash *flash, const struct model_command *command);

#endif
