// The running drive: it holds each FUSE request until the model ends it. One thread runs all of it.
#ifndef HEADWAY_DRIVE_DRIVE_H
#define HEADWAY_DRIVE_DRIVE_H

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>
#include <stdint.h>

#include "faults.h"
#include "image.h"
#include "model.h"
#include "power.h"

enum { DRIVE_MOST_BYTES = 1 << 20 };

// The user data of the FUSE session.
struct drive {
  uint64_t capacity_bytes;
  struct model *model;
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

// The filesystem, in files.c.
extern const struct fuse_lowlevel_ops drive_operations;

int64_t drive_now_ns(void);

// Takes a read, write or flush, to be answered when it ends. Returns 0, or -errno to answer with.
int drive_submit(fuse_req_t request, struct model_command command);

// Takes ioctl(SG_IO), and answers it in any case.
void drive_sgio(fuse_req_t request, void *header_address);

// Sends the replies that are due. Returns the nanoseconds until the next, or -1 if there is none.
int64_t drive_reply_due(struct drive *drive);

#endif
