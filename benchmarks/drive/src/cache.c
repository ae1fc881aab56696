#include "cache.h"

uint64_t cache_used_bytes(const struct cache *cache) {
  uint64_t segment_bytes = (cache->write_bytes + DISK_WRITE_SEGMENTS - 1) / DISK_WRITE_SEGMENTS;
  uint64_t used = 0;
  for (size_t i = 0; i < cache->dirty_count; i++) {
    used += most(cache->dirty[i].end - cache->dirty[i].start, segment_bytes);
  }
  return used;
}

void cache_write(struct cache *cache, struct range write) {
  for (size_t i = cache->dirty_count; i-- > 0;) {
    struct range old = cache->dirty[i];
    if (old.start <= write.end && write.start <= old.end) {
      write = (struct range){least(old.start, write.start), most(old.end, write.end)};
      cache->dirty[i] = cache->dirty[--cache->dirty_count];
    }
  }
  cache->dirty[cache->dirty_count++] = write;
}

struct range cache_take_nearest(struct cache *cache, const struct platter *platter,
                                int64_t now_ns) {
  struct range *best = cache->dirty;
  int64_t best_ns = INT64_MAX;
  for (size_t i = 0; i < cache->dirty_count && best_ns > 0; i++) {
    int64_t reach_ns = platter_reach_ns(platter, cache->dirty[i].start, now_ns);
    if (reach_ns < best_ns) {
      best = &cache->dirty[i];
      best_ns = reach_ns;
    }
  }
  struct range piece = {best->start, least(best->end, best->start + DISK_WRITE_OUT_BYTES)};
  best->start = piece.end;
  if (best->start == best->end) {
    *best = cache->dirty[--cache->dirty_count];
  }
  return piece;
}

// The read segment that reaches furthest from an offset, or DISK_READ_SEGMENTS if none touches it.
static size_t segment_at(const struct cache *cache, uint64_t offset) {
  size_t best = DISK_READ_SEGMENTS;
  uint64_t best_end = most(offset, 1) - 1;
  for (size_t i = 0; i < DISK_READ_SEGMENTS; i++) {
    if (cache->read[i].range.start <= offset && cache->read[i].range.end > best_end) {
      best = i;
      best_end = cache->read[i].range.end;
    }
  }
  return best;
}

struct range cache_miss(const struct cache *cache, struct range read) {
  for (size_t i = 0; i < cache->dirty_count; i++) {
    if (cache->dirty[i].start <= read.start && read.end <= cache->dirty[i].end) {
      return (struct range){read.end, read.end};
    }
  }
  size_t i = segment_at(cache, read.start);
  read.start = i == DISK_READ_SEGMENTS ? read.start : least(cache->read[i].range.end, read.end);
  return read;
}

// A segment forgets what lies far behind the host's last read.
static void ask_until(const struct cache *cache, struct read_segment *segment, uint64_t end) {
  segment->asked_end = end;
  segment->range.start =
      end - least(end - segment->range.start, cache->write_bytes / DISK_READ_SEGMENT_SHARE);
}

void cache_keep(struct cache *cache, struct range read) {
  cache->last_read = segment_at(cache, read.start);
  if (cache->last_read == DISK_READ_SEGMENTS) {
    cache->last_read = cache->next_reused++ % DISK_READ_SEGMENTS;
    cache->read[cache->last_read].range = read;
  }
  struct read_segment *segment = &cache->read[cache->last_read];
  segment->range.end = read.end;
  ask_until(cache, segment, read.end);
}

struct range cache_ask(struct cache *cache, struct range read) {
  size_t i = segment_at(cache, read.start);
  if (i == DISK_READ_SEGMENTS) {
    return (struct range){0, 0};
  }
  struct read_segment *segment = &cache->read[i];
  uint64_t end = most(segment->asked_end, least(read.end, segment->range.end));
  struct range ahead = {segment->asked_end, end};
  ask_until(cache, segment, end);
  return ahead;
}
