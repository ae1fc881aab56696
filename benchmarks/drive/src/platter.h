// The mechanics of a hard disk: zones, seeks and rotation.
#ifndef HEADWAY_DRIVE_PLATTER_H
#define HEADWAY_DRIVE_PLATTER_H

#include <stdint.h>

#include "kinds.h"

// Bytes from the start up to the end, which is not one of them.
struct range {
  uint64_t start;
  uint64_t end;
};

static inline uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline int64_t later(int64_t a_ns, int64_t b_ns) { return a_ns > b_ns ? a_ns : b_ns; }

// Starts as zeros, but for the first two fields.
struct platter {
  const struct kind *kind;
  uint64_t capacity_bytes;
  uint64_t head_bytes;  // Where the last transfer ends,
  int64_t head_ns;      // and when.
  uint64_t seeks;
  uint64_t busy_ns;
};

uint64_t platter_track_bytes(const struct platter *platter, uint64_t offset);
int64_t platter_transfer_ns(const struct platter *platter, struct range range);

// How long from now until the head is over an offset: the seek, and the wait for the sector.
int64_t platter_reach_ns(const struct platter *platter, uint64_t offset, int64_t now_ns);

// Reads or writes a range that takes reach_ns to reach, and returns when that ends.
int64_t platter_pass(struct platter *platter, struct range range, int64_t now_ns, int64_t reach_ns);

// Lets the head read on from where it was, until now_ns or the limit. That is not counted as busy.
void platter_read_on(struct platter *platter, uint64_t limit, int64_t now_ns);

#endif
