// The page cache: looking into it, filling it and writing it out.
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "internal.h"

// cachestat(2) came with Linux 6.5, after many distributions' headers.
#ifndef SYS_cachestat
#define SYS_cachestat 451
#endif

struct page_counts {
  uint64_t cached;
  uint64_t dirty;
  uint64_t writeback;
  uint64_t evicted;
  uint64_t recently_evicted;
};

enum { WINDOW_PAGES = 4096, DEFAULT_READ_LIMIT = 128 << 10 };

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

// What the probe has learnt of the kernel, and so need not ask for each read.
static atomic_bool lacks_cachestat;
static atomic_bool trusts_mincore;

void hw_cache_forget_kernel(void) {
  lacks_cachestat = false;
  trusts_mincore = false;
}

bool hw_cache_probes_by_mapping(void) { return lacks_cachestat; }

// Returns -ENOSYS also where a container's filter refuses the call, with whatever error.
static int count_pages(int fd, int64_t offset, int64_t length, struct page_counts *counts) {
  if (lacks_cachestat) {
    return -ENOSYS;
  }
  const uint64_t range[2] = {(uint64_t)offset, (uint64_t)length};
  if (syscall(SYS_cachestat, fd, range, counts, 0) == 0) {
    return 0;
  }
  const int error = errno;
  // Only the call itself would mind a bad descriptor.
  if (syscall(SYS_cachestat, -1, range, counts, 0) != 0 && errno == EBADF) {
    return -error;
  }
  lacks_cachestat = true;
  return -ENOSYS;
}

// On a stacked filesystem such as overlayfs, cachestat always counts an empty cache.
static bool holds_its_own_pages(int fd) {
  struct statfs status;
  return fstatfs(fd, &status) == 0 &&
         (status.f_type == EXT4_SUPER_MAGIC || status.f_type == XFS_SUPER_MAGIC);
}

// Where the range ends, cut to the file's size; never before its offset.
static int64_t end_in_file(int fd, int64_t offset, int64_t length) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  int64_t size = hw_file_size(fd);
  if (size < 0) {
    return size;
  }
  return size < offset ? offset : smaller(offset + length, size);
}

// The first page of [first, end) whose residence is `wanted`, or end.
static int64_t find_page(int fd, int64_t first, int64_t end, bool wanted) {
  const int64_t page = hw_page_bytes();
  unsigned char resident[WINDOW_PAGES];
  for (int64_t at = first; at < end; at += WINDOW_PAGES) {
    int64_t pages = smaller(WINDOW_PAGES, end - at);
    size_t bytes = (size_t)(pages * page);
    // PROT_NONE, so that not even mlockall makes the mapping read anything.
    void *window = mmap(NULL, bytes, PROT_NONE, MAP_SHARED, fd, at * page);
    if (window == MAP_FAILED) {
      return -errno;
    }
    int result = mincore(window, bytes, resident) ? -errno : 0;
    munmap(window, bytes);
    if (result < 0) {
      return result;
    }
    for (int64_t i = 0; i < pages; i++) {
      if ((resident[i] & 1) == wanted) {
        return at + i;
      }
    }
  }
  return end;
}

// To a caller who neither owns nor may write the file, mincore calls every page resident. Asking
// about a page far past the end finds that out, whatever the kernel's rule is. One true answer
// stands for all files, since a process reads the blocks of one user. At worst, a read of somebody
// else's file is taken for cached, and so goes to the disk unscheduled.
static int check_mincore(int fd) {
  if (trusts_mincore) {
    return 0;
  }
  int64_t size = hw_file_size(fd);
  if (size < 0) {
    return (int)size;
  }
  int64_t far = size / hw_page_bytes() + (1 << 20);
  int64_t absent = find_page(fd, far, far + 1, false);
  if (absent != far) {
    return absent < 0 ? (int)absent : -EPERM;
  }
  trusts_mincore = true;
  return 0;
}

// How many pages a range touches that is not empty.
static int64_t pages_of(int64_t offset, int64_t length) {
  return (offset + length - 1) / hw_page_bytes() + 1 - offset / hw_page_bytes();
}

// A cached range takes mmap, mincore and munmap. Only a miss needs the file's size.
static int64_t prefix_by_mincore(int fd, int64_t offset, int64_t length) {
  const int64_t page = hw_page_bytes();
  int64_t end_page = offset / page + pages_of(offset, length);
  int64_t absent = find_page(fd, offset / page, end_page, false);
  if (absent < 0) {
    return absent;
  }
  if (absent == end_page) {
    int result = check_mincore(fd);
    return result < 0 ? result : length;
  }
  int64_t size = hw_file_size(fd);
  if (size < 0) {
    return size;
  }
  int64_t missing = absent * page < offset ? offset : absent * page;
  return missing < size ? missing - offset : length;
}

// For a range that is not empty, and lies within the file.
static int64_t prefix_in_file(int fd, int64_t offset, int64_t length) {
  struct page_counts counts;
  if (count_pages(fd, offset, length, &counts) == 0) {
    if (counts.cached == (uint64_t)pages_of(offset, length)) {
      return length;
    }
    if (counts.cached == 0 && holds_its_own_pages(fd)) {
      return 0;
    }
  }
  return prefix_by_mincore(fd, offset, length);
}

int64_t hw_cache_prefix(int fd, int64_t offset, int64_t length) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  if (length == 0) {
    return 0;
  }
  // The usual case is a short range that is all cached, which either way tells in its first look.
  struct page_counts counts;
  int result = count_pages(fd, offset, length, &counts);
  if (result == 0 && counts.cached == (uint64_t)pages_of(offset, length)) {
    return length;
  }
  if (result == -ENOSYS && pages_of(offset, length) <= WINDOW_PAGES) {
    return prefix_by_mincore(fd, offset, length);
  }
  // mincore has the same rule, and would lie.
  if (result == -EPERM) {
    return result;
  }
  int64_t end = end_in_file(fd, offset, length);
  if (end <= offset) {
    return end < 0 ? end : length;
  }
  int64_t prefix = prefix_in_file(fd, offset, end - offset);
  return prefix == end - offset ? length : prefix;
}

int hw_cache_is_clean(int fd, int64_t offset, int64_t length) {
  struct page_counts counts;
  if (count_pages(fd, offset, length, &counts) == 0) {
    return counts.dirty == 0 && counts.writeback == 0;
  }
  // Any resident page may be dirty. A mincore that lies says "resident", the safe answer here.
  const int64_t page = hw_page_bytes();
  int64_t end_page = (offset + length - 1) / page + 1;
  int64_t resident = find_page(fd, offset / page, end_page, true);
  if (resident != end_page) {
    return resident < 0 ? (int)resident : 0;
  }
  // mincore misses a page of which only some blocks were written, as it is not up to date. Writing
  // the range out covers that, and costs no I/O otherwise.
  int result = hw_cache_await_writeback(fd, offset, length);
  return result < 0 ? result : 1;
}

int64_t hw_cache_read_limit(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  if (result < 0) {
    return result;
  }
  int disk = hw_sysfs_open_disk(status.st_dev);
  if (disk < 0) {
    return DEFAULT_READ_LIMIT;
  }
  int64_t readahead = hw_read_number(disk, "queue/read_ahead_kb");
  int64_t request = hw_read_number(disk, "queue/max_sectors_kb");
  close(disk);
  int64_t limit = (readahead > request ? readahead : request) * 1024;
  return limit > 0 ? limit : DEFAULT_READ_LIMIT;
}

static int advise_read(int fd, int64_t offset, int64_t end, int64_t limit) {
  const int64_t page = hw_page_bytes();
  int64_t step = limit < page ? page : limit - limit % page;
  for (int64_t at = offset - offset % page; at < end;) {
    int64_t bytes = smaller(step, end - at);
    int error = posix_fadvise(fd, at, bytes, POSIX_FADV_WILLNEED);
    if (error) {
      return -error;
    }
    at += bytes;
  }
  return 0;
}

int hw_cache_start_read(int fd, int64_t offset, int64_t length, int64_t limit) {
  int64_t end = end_in_file(fd, offset, length);
  if (end <= offset) {
    return end < 0 ? (int)end : 0;
  }
  return advise_read(fd, offset, end, limit);
}

// One descriptor of /dev/null, kept for the life of the process.
static int null_device(void) {
  static atomic_int shared = -1;
  int known = atomic_load(&shared);
  if (known >= 0) {
    return known;
  }
  int opened = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (opened < 0 || atomic_compare_exchange_strong(&shared, &known, opened)) {
    return opened;
  }
  close(opened);
  return known;
}

// Waits for the next pages of a range; copies them only where sendfile does not work.
static ssize_t consume(int fd, int64_t offset, int64_t length) {
  off_t position = offset;
  ssize_t count = sendfile(null_device(), fd, &position, (size_t)smaller(length, 1 << 30));
  if (count < 0 && (errno == EINVAL || errno == ENOSYS || errno == EBADF)) {
    char discarded[16 << 10];
    count = pread(fd, discarded, (size_t)smaller(length, sizeof discarded), offset);
  }
  return count < 0 ? -errno : count;
}

int hw_cache_await_read(int fd, int64_t offset, int64_t length, int64_t limit) {
  int64_t end = end_in_file(fd, offset, length);
  if (end <= offset) {
    return end < 0 ? (int)end : 0;
  }
  // Left to itself, sendfile would read what is missing in pieces of 16 pages, one after another.
  int result = advise_read(fd, offset, end, limit);
  for (int64_t at = offset; result == 0 && at < end;) {
    ssize_t count = consume(fd, at, end - at);
    if (count == 0) {
      break;
    }
    if (count > 0) {
      at += count;
    } else if (count != -EINTR) {
      result = (int)count;
    }
  }
  return result;
}

static int sync_range(int fd, int64_t offset, int64_t length, unsigned flags) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  return length > 0 && sync_file_range(fd, offset, length, flags) ? -errno : 0;
}

int hw_cache_start_writeback(int fd, int64_t offset, int64_t length) {
  return sync_range(fd, offset, length, SYNC_FILE_RANGE_WRITE);
}

int hw_cache_await_writeback(int fd, int64_t offset, int64_t length) {
  return sync_range(
      fd, offset, length,
      SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
}

int hw_cache_evict(int fd, int64_t offset, int64_t length) {
  if (!hw_range_is_valid(offset, length)) {
    return -EINVAL;
  }
  return length > 0 ? -posix_fadvise(fd, offset, length, POSIX_FADV_DONTNEED) : 0;
}
