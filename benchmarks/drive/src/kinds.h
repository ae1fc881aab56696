// The figures of every kind of drive. docs/drives.md says where each comes from.
#ifndef HEADWAY_DRIVE_KINDS_H
#define HEADWAY_DRIVE_KINDS_H

#include <stdbool.h>
#include <stdint.h>

enum { SECOND_NS = 1000000000, MEGA = 1000000, MIB = 1 << 20 };

// What all the hard disks have in common.
enum {
  DISK_TURNS_PER_SECOND = 120,
  DISK_ZONES = 16,
  DISK_MEAN_MB_S = 180,
  // A seek takes SETTLE + STROKE * sqrt(share of the disk crossed): 8.5 ms between random places.
  DISK_SETTLE_NS = 1000000,
  DISK_STROKE_NS = 14000000,
  // A command that needs no platter takes COMMAND, and then its bytes cross the link.
  DISK_COMMAND_NS = 50000,
  DISK_LINK_MB_S = 550,
  DISK_TAGS = 32,
  DISK_STARVATION_NS = SECOND_NS,
  DISK_CHOICES_PER_LAPSE = 4,  // One choice in so many takes no notice of priority.
  DISK_QUIET_NS = 5000000,     // How long after a read the cache waits for another.
  DISK_WRITE_OUT_BYTES = MIB,  // The most that it writes out in one piece.
  DISK_WRITE_SEGMENTS = 256,   // Scattered writes take one each, however small they are.
  DISK_READ_SEGMENTS = 16,
  DISK_READ_SEGMENT_SHARE = 8,  // Each keeps an eighth as much as the write cache holds.
  STRIPE_CHUNK_BYTES = MIB / 2,
  STRIPE_DISKS = 4,
};

// What takes a command first.
enum front { FRONT_DISKS, FRONT_BUFFER, FRONT_FLASH, FRONT_NETWORK };

struct kind {
  const char *name;
  enum front front;
  int disks;
  uint64_t outer_bytes_per_second;  // Of each disk, or the network's limit.
  uint64_t inner_bytes_per_second;
  uint64_t cache_bytes;
  // A read that finds the write cache fuller than the first waits until it is down to the second.
  unsigned reads_first_percent;
  unsigned drained_percent;
  unsigned look_ahead_tracks;
  bool ignores_priority;
  int64_t latency_ns;
  double seek_factor;  // Against the usual arm.
};

// Looks a kind up. A speed other than 0 is that of the whole drive, in every zone; a slowed drive
// has a cache that is smaller in proportion. Returns 0 or -EINVAL.
int kind_named(const char *name, uint64_t mb_per_second, struct kind *kind);

// Makes it another model of its kind. A network's latency counts as its seek.
void kind_vary(struct kind *kind, double speed_factor, double seek_factor, double cache_factor);

#endif
