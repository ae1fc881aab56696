// What a power cut takes back: the writes since the last flush, as far as a cache can hold them.
#ifndef HEADWAY_DRIVE_POWER_H
#define HEADWAY_DRIVE_POWER_H

#include <stdbool.h>
#include <stdint.h>

#include "image.h"

enum { POWER_CACHE_BYTES = 64 << 20, POWER_SECTOR_BYTES = 512 };

struct overwritten;

// Starts as zeros, but for the first field.
struct power {
  bool is_volatile;  // Else the drive is power-safe, and a cut takes nothing back.
  bool is_off;
  struct overwritten *oldest;
  struct overwritten *newest;
  uint64_t unflushed_bytes;
  uint64_t writes;  // So far.
};

// As image_write, but -EIO without power.
int power_write(struct power *power, struct image *image, uint64_t offset, const uint8_t *bytes,
                uint64_t length);

// Makes the first so many writes last, and frees what was kept to undo them. A flush covers those
// that came before it, and none that came while it ran.
void power_flush(struct power *power, uint64_t writes);

// Turns the drive off. With seed 0 every unflushed write is lost. Any other seed chooses about half
// of their sectors, which tears writes and breaks their order. Returns 0 or -ENOSPC.
int power_cut(struct power *power, struct image *image, uint64_t seed);

#endif
