// Looking into the page cache for a caller from whom the kernel hides mincore and cachestat.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <time.h>

#include "internal.h"

// A look at a page costs as much as copying three, so a range is sampled. Pages that are read
// together leave the cache together. The first and the last page are left out: a neighbouring range
// may have brought them in, and if one of them alone is missing, the look itself would read it.
enum { MOST_UNSAMPLED_PAGES = 4, FEWEST_STEPS = 2, MOST_STEPS = 31, PAGES_PER_STEP = 16 };

// No drive delivers a page this quickly, and a look at a cached one seldom takes longer.
enum { QUICK_NANOS = 3000 };

static int64_t steps_over(int64_t pages) {
  int64_t steps = pages / PAGES_PER_STEP;
  if (steps < FEWEST_STEPS) {
    return FEWEST_STEPS;
  }
  return steps < MOST_STEPS ? steps : MOST_STEPS;
}

// 1 if the page is cached or lies past the end of the file, and 0 if not.
static int has_page(int fd, int64_t offset) {
  char byte = 0;
  const struct iovec into = {.iov_base = &byte, .iov_len = 1};
  ssize_t count = preadv2(fd, &into, 1, offset, RWF_NOWAIT);
  if (count != 0) {
    return count > 0 ? 1 : errno == EAGAIN ? 0 : -errno;
  }
  // Linux 5.9 and 5.10 may also return 0 for a miss.
  int64_t size = hw_file_size(fd);
  return size < 0 ? (int)size : offset >= size;
}

static int64_t now_nanos(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

// Whether this thread has started a read from a drive since it last asked.
static bool has_read_a_drive(void) {
  static _Thread_local long known_blocks;
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) != 0 || usage.ru_inblock == known_blocks) {
    return false;
  }
  known_blocks = usage.ru_inblock;
  return true;
}

// A page may arrive before the call that missed it returns. That is a miss too, or a whole cold
// range could be read here, page by page. The clock costs no system call, so it is asked first.
static int had_page(int fd, int64_t offset, int64_t *clock_nanos) {
  const int64_t began = *clock_nanos;
  int result = has_page(fd, offset);
  *clock_nanos = now_nanos();
  if (result < 0 || (result == 1 && *clock_nanos - began < QUICK_NANOS)) {
    return result;
  }
  return has_read_a_drive() ? 0 : result;
}

int hw_cache_stop_readahead(int fd) { return -posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM); }

int hw_cache_peek(int fd, int64_t offset, int64_t length) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  if (length == 0) {
    return 1;
  }
  const int64_t page = hw_page_bytes();
  int64_t first = offset / page;
  int64_t span = (offset + length - 1) / page - first;
  int64_t steps = span;
  if (span >= MOST_UNSAMPLED_PAGES) {
    first++;
    span -= 2;
    steps = steps_over(span);
  }
  int64_t clock_nanos = now_nanos();
  int result = had_page(fd, first * page, &clock_nanos);
  for (int64_t step = 1; result == 1 && step <= steps; step++) {
    result = had_page(fd, (first + span * step / steps) * page, &clock_nanos);
  }
  return result;
}
