#include "platter.h"

#include <math.h>

enum { TURN_NS = SECOND_NS / DISK_TURNS_PER_SECOND };

static uint64_t bytes_per_second(const struct platter *platter, uint64_t offset) {
  uint64_t outer = platter->kind->outer_bytes_per_second;
  uint64_t zone = offset / (platter->capacity_bytes / DISK_ZONES + 1);
  return outer - (outer - platter->kind->inner_bytes_per_second) * zone / (DISK_ZONES - 1);
}

uint64_t platter_track_bytes(const struct platter *platter, uint64_t offset) {
  return bytes_per_second(platter, offset) / DISK_TURNS_PER_SECOND;
}

int64_t platter_transfer_ns(const struct platter *platter, struct range range) {
  return (int64_t)((range.end - range.start) * SECOND_NS / bytes_per_second(platter, range.start));
}

static int64_t seek_ns(const struct platter *platter, uint64_t offset) {
  uint64_t distance = most(offset, platter->head_bytes) - least(offset, platter->head_bytes);
  if (distance < platter_track_bytes(platter, offset)) {
    return 0;
  }
  double share = (double)distance / (double)platter->capacity_bytes;
  return (int64_t)(platter->kind->seek_factor * (DISK_SETTLE_NS + DISK_STROKE_NS * sqrt(share)));
}

int64_t platter_reach_ns(const struct platter *platter, uint64_t offset, int64_t now_ns) {
  int64_t seek = seek_ns(platter, offset);
  if (seek == 0 && offset >= platter->head_bytes && platter->head_ns >= now_ns) {
    // The head is on its way there. Going by angles would lose a turn to rounding.
    struct range gap = {platter->head_bytes, offset};
    return platter->head_ns - now_ns + platter_transfer_ns(platter, gap);
  }
  uint64_t track = platter_track_bytes(platter, offset);
  int64_t sector_angle_ns = (int64_t)(offset % track * TURN_NS / track);
  return seek + (sector_angle_ns - (now_ns + seek) % TURN_NS + TURN_NS) % TURN_NS;
}

int64_t platter_pass(struct platter *platter, struct range range, int64_t now_ns,
                     int64_t reach_ns) {
  int64_t takes_ns = reach_ns + platter_transfer_ns(platter, range);
  platter->seeks += seek_ns(platter, range.start) > 0;
  platter->busy_ns += (uint64_t)takes_ns;
  platter->head_bytes = range.end;
  platter->head_ns = now_ns + takes_ns;
  return platter->head_ns;
}

void platter_read_on(struct platter *platter, uint64_t limit, int64_t now_ns) {
  struct range rest = {platter->head_bytes, limit};
  int64_t stop_ns = platter->head_ns + platter_transfer_ns(platter, rest);
  if (stop_ns <= now_ns) {
    platter->head_bytes = limit;
    platter->head_ns = stop_ns;
  } else if (platter->head_ns < now_ns) {
    uint64_t passed_ns = (uint64_t)(now_ns - platter->head_ns);
    platter->head_bytes += passed_ns * bytes_per_second(platter, rest.start) / SECOND_NS;
    platter->head_ns = now_ns;
  }
}
