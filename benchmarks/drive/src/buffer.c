#include "buffer.h"

#include "jitter.h"
#include "kinds.h"

enum { SIZES = 3 };

// The paper's measurements, at three sizes of write.
static const int64_t SIZE_BYTES[SIZES] = {4096, 16384, 65536};
static const int64_t FAST_NS[SIZES] = {35000, 66000, 180000};
static const int64_t MIDDLE_NS[SIZES] = {55000, 135000, 280000};

// On the line between two measurements, or past the last one in proportion to the size.
static int64_t time_ns(const int64_t measured_ns[SIZES], int64_t bytes) {
  for (int i = 1; i < SIZES; i++) {
    if (bytes <= SIZE_BYTES[i]) {
      return measured_ns[i - 1] + (measured_ns[i] - measured_ns[i - 1]) *
                                      (bytes - SIZE_BYTES[i - 1]) /
                                      (SIZE_BYTES[i] - SIZE_BYTES[i - 1]);
    }
  }
  return measured_ns[SIZES - 1] * bytes / SIZE_BYTES[SIZES - 1];
}

static bool continues(const struct buffer *buffer, struct buffer_run write) {
  if (buffer->run_count == 0) {
    return false;
  }
  const struct buffer_run *last = &buffer->runs[buffer->run_count - 1];
  return last->offset_bytes + last->length_bytes == write.offset_bytes;
}

// The oldest bytes of the only run have reached the platter.
static void free_half(struct buffer *buffer) {
  struct buffer_run *run = &buffer->runs[0];
  uint64_t kept = BUFFER_FAST_BYTES - BUFFER_MIDDLE_BYTES;
  if (run->length_bytes > kept) {
    *run = (struct buffer_run){run->offset_bytes + run->length_bytes - kept, kept};
  }
  buffer->room_bytes = jitter(&buffer->draws, BUFFER_MIDDLE_BYTES, BUFFER_WINDOW_JITTER_PERCENT);
  buffer->was_full = true;
}

int64_t buffer_write(struct buffer *buffer, struct buffer_run write, int64_t now_ns) {
  buffer_rest(buffer, now_ns);
  if (buffer->run_count == 0) {
    buffer->room_bytes = jitter(&buffer->draws, BUFFER_FAST_BYTES, BUFFER_WINDOW_JITTER_PERCENT);
  }
  int64_t bytes = (int64_t)write.length_bytes;
  bool sequential = continues(buffer, write);
  int runs = buffer->run_count + !sequential;
  bool full = bytes > buffer->room_bytes;
  if (runs > (full ? 1 : BUFFER_MOST_RUNS)) {
    return -1;
  }
  if (sequential) {
    buffer->runs[runs - 1].length_bytes += write.length_bytes;
  } else {
    buffer->runs[buffer->run_count++] = write;
  }
  int64_t usual_ns = BUFFER_SLOW_NS;
  if (full) {
    buffer->slow_writes++;
    free_half(buffer);
  } else {
    buffer->middle_writes += buffer->was_full;
    buffer->fast_writes += !buffer->was_full;
    buffer->room_bytes -= bytes;
    usual_ns = time_ns(buffer->was_full ? MIDDLE_NS : FAST_NS, bytes);
  }
  int64_t took_ns = jitter(&buffer->draws, usual_ns, BUFFER_TIME_JITTER_PERCENT);
  buffer->quiet_since_ns = now_ns + took_ns;
  return took_ns;
}

// The paper says that an idle drive empties its buffer, but not how soon. Here it takes what the
// platter would need: a slow write's time to reach each run, and then the transfer.
void buffer_rest(struct buffer *buffer, int64_t now_ns) {
  uint64_t needed_ns = 0;
  for (int i = 0; i < buffer->run_count; i++) {
    needed_ns += BUFFER_SLOW_NS + buffer->runs[i].length_bytes * 1000 / DISK_MEAN_MB_S;
  }
  if (now_ns - buffer->quiet_since_ns >= (int64_t)needed_ns) {
    buffer_empty(buffer);
  }
}

void buffer_empty(struct buffer *buffer) {
  buffer->run_count = 0;
  buffer->was_full = false;
}
