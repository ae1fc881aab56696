// Looking into the page cache for a caller from whom the kernel hides mincore and cachestat.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "internal.h"

// A look at a page costs as much as copying three, so a range is sampled. Pages that are read
// together leave the cache together. Both ends may be shared with a neighbouring range, which is
// why two of the samples lie between them.
enum { FEWEST_STEPS = 3, MOST_STEPS = 31, PAGES_PER_STEP = 16 };

static int64_t steps_over(int64_t pages) {
  int64_t steps = pages / PAGES_PER_STEP;
  if (steps < FEWEST_STEPS) {
    return pages < FEWEST_STEPS ? pages : FEWEST_STEPS;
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

static long blocks_read_by_this_thread(void) {
  struct rusage usage;
  return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_inblock : 0;
}

// A page may arrive before the call that missed it returns. That is a miss too, or a whole cold
// range could be read here, page by page.
static int had_page(int fd, int64_t offset) {
  long before = blocks_read_by_this_thread();
  int result = has_page(fd, offset);
  return result == 1 ? blocks_read_by_this_thread() == before : result;
}

int hw_cache_peek(int fd, int64_t offset, int64_t length) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  if (length == 0) {
    return 1;
  }
  int error = posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
  if (error) {
    return -error;
  }
  const int64_t page = hw_page_bytes();
  const int64_t first = offset / page;
  const int64_t span = (offset + length - 1) / page - first;
  const int64_t steps = steps_over(span);
  int result = had_page(fd, first * page);
  for (int64_t step = 1; result == 1 && step <= steps; step++) {
    result = has_page(fd, (first + span * step / steps) * page);
  }
  return result;
}
