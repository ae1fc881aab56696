// Which bytes a hard disk has in its memory: those that it has yet to write, and those it has read.
#ifndef HEADWAY_DRIVE_CACHE_H
#define HEADWAY_DRIVE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "platter.h"

struct read_segment {
  struct range range;
  uint64_t asked_end;  // What lies past this was only read ahead.
};

// Starts as zeros, but for its size. A write is let in while there is any room, so one may overfill
// it.
struct cache {
  uint64_t write_bytes;
  struct range dirty[DISK_WRITE_SEGMENTS + 1];  // No two of them touch.
  size_t dirty_count;
  struct read_segment read[DISK_READ_SEGMENTS];
  size_t last_read;    // The segment that the platter last added to.
  size_t next_reused;  // The one that makes way for a read somewhere else.
};

// The room that writes take.
uint64_t cache_used_bytes(const struct cache *cache);

void cache_write(struct cache *cache, struct range write);

// Takes out the next piece to write to the platter: the one that is soonest reached.
struct range cache_take_nearest(struct cache *cache, const struct platter *platter, int64_t now_ns);

// The part of a read that has to come from the platter. It is empty if the cache has it all.
struct range cache_miss(const struct cache *cache, struct range read);

// Keeps what the platter has read, and makes that the last segment.
void cache_keep(struct cache *cache, struct range read);

// Notes that the host has asked for a range. Returns the part that had only been read ahead.
struct range cache_ask(struct cache *cache, struct range read);

#endif
