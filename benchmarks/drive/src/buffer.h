// A hard disk's write buffer, with the figures that Wang et al. (ACM TOS 18(1), 2022) give for
// their 10 TB drive. Writes into an empty buffer are fast. The one that finds it full is slow, and
// frees half of it. From then on, writes of middle speed and slow ones take turns.
#ifndef HEADWAY_DRIVE_BUFFER_H
#define HEADWAY_DRIVE_BUFFER_H

#include <stdbool.h>
#include <stdint.h>

enum {
  BUFFER_FAST_BYTES = 16 << 20,
  BUFFER_MIDDLE_BYTES = 8 << 20,
  BUFFER_SLOW_NS = 12000000,
  BUFFER_MOST_RUNS = 32,
  BUFFER_TIME_JITTER_PERCENT = 10,
  BUFFER_WINDOW_JITTER_PERCENT = 1,
};

// Bytes that follow each other on the platter.
struct buffer_run {
  uint64_t offset_bytes;
  uint64_t length_bytes;
};

// All zeros is an empty buffer.
struct buffer {
  struct buffer_run runs[BUFFER_MOST_RUNS];
  int run_count;
  int64_t room_bytes;  // Until the next slow write.
  bool was_full;
  int64_t quiet_since_ns;
  uint64_t draws;
  uint64_t fast_writes;
  uint64_t middle_writes;
  uint64_t slow_writes;
};

// Takes a write that starts at now_ns, and returns how long it lasts. Returns -1 if the buffer is
// full of scattered writes: then the caller writes its runs to the platter, and this write too.
int64_t buffer_write(struct buffer *buffer, struct buffer_run write, int64_t now_ns);

// Empties the buffer if the pause until now_ns was long enough to write all of it out.
void buffer_rest(struct buffer *buffer, int64_t now_ns);

// Forgets the runs, which the caller has given to the platter.
void buffer_empty(struct buffer *buffer);

#endif
