#include "kinds.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>

#define SPEEDS(outer, inner)                          \
  .outer_bytes_per_second = (outer) * (uint64_t)MEGA, \
  .inner_bytes_per_second = (inner) * (uint64_t)MEGA
#define ZONED SPEEDS(240, 120)
#define CACHED .cache_bytes = 64ULL * MIB, .look_ahead_tracks = 2
#define READS_FIRST .reads_first_percent = 94, .drained_percent = 75

static const struct kind KINDS[] = {
    {"sata", FRONT_DISKS, .disks = 1, ZONED, CACHED, READS_FIRST},
    {"sata-drain", FRONT_DISKS, .disks = 1, ZONED, CACHED},
    {"no-cache", FRONT_DISKS, .disks = 1, ZONED},
    {"stripe", FRONT_DISKS, STRIPE_DISKS, ZONED, CACHED, READS_FIRST, .ignores_priority = true},
    {"network", FRONT_NETWORK, SPEEDS(400, 400), .latency_ns = 4000000},
    // The two drives of the paper that buffer.h and flash.h follow.
    {"write-buffer", FRONT_BUFFER, .disks = 1, SPEEDS(DISK_MEAN_MB_S, DISK_MEAN_MB_S)},
    {"ssd", FRONT_FLASH, .disks = 0},
};

static void set_speed(struct kind *kind, uint64_t mb_per_second) {
  uint64_t each = mb_per_second * MEGA / (uint64_t)(kind->disks > 0 ? kind->disks : 1);
  uint64_t usual = (uint64_t)DISK_MEAN_MB_S * MEGA;
  kind->outer_bytes_per_second = kind->inner_bytes_per_second = each;
  kind->cache_bytes = kind->cache_bytes * (each < usual ? each : usual) / usual;
}

int kind_named(const char *name, uint64_t mb_per_second, struct kind *kind) {
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
    if (strcmp(name, KINDS[i].name) == 0) {
      *kind = KINDS[i];
      kind->seek_factor = 1;
      if (mb_per_second != 0) {
        set_speed(kind, mb_per_second);
      }
      return 0;
    }
  }
  return -EINVAL;
}

void kind_vary(struct kind *kind, double speed_factor, double seek_factor, double cache_factor) {
  kind->outer_bytes_per_second = (uint64_t)((double)kind->outer_bytes_per_second * speed_factor);
  kind->inner_bytes_per_second = (uint64_t)((double)kind->inner_bytes_per_second * speed_factor);
  kind->cache_bytes = (uint64_t)((double)kind->cache_bytes * cache_factor);
  kind->latency_ns = (int64_t)((double)kind->latency_ns * seek_factor);
  kind->seek_factor *= seek_factor;
}
