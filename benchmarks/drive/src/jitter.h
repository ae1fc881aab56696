// Seeded chance, so that the drive varies in the same way in every run.
#ifndef HEADWAY_DRIVE_JITTER_H
#define HEADWAY_DRIVE_JITTER_H

#include <stdint.h>

// Spreads a number over all 64 bits.
static inline uint64_t jitter_mix(uint64_t value) {
  value = (value ^ value >> 30U) * 0xbf58476d1ce4e5b9ULL;
  value = (value ^ value >> 27U) * 0x94d049bb133111ebULL;
  return value ^ value >> 31U;
}

// A value within so many percent of `middle`, each as likely as any other. Counts the draw.
static inline int64_t jitter(uint64_t *draws, int64_t middle, int percent) {
  int64_t reach = middle * percent / 100;
  uint64_t chance = jitter_mix(++*draws * 0x9e3779b97f4a7c15ULL);
  return middle - reach + (int64_t)(chance % (uint64_t)(2 * reach + 1));
}

#endif
