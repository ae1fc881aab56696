// Reads that the filesystem makes past the page cache.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

// Suits any drive's sectors.
enum { ALIGNMENT = 4096 };

// O_DIRECT belongs to an open file, so setting it on fd would change the reads of all who share it.
static int reopen_direct(int fd) {
  int own = hw_file_reopen(fd);
  if (own < 0) {
    return own;
  }
  int flags = fcntl(own, F_GETFL);
  if (flags < 0 || fcntl(own, F_SETFL, (flags & ~O_NONBLOCK) | O_DIRECT) < 0) {
    int error = errno;
    close(own);
    return -error;
  }
  return own;
}

// Reads at least `needed` bytes, in whole blocks of a buffer that has room for them.
static int read_blocks(int fd, int64_t offset, char *blocks, size_t needed, size_t room) {
  for (size_t done = 0; done < needed;) {
    // Only the end of the file ends a read within a block.
    ssize_t count =
        done % ALIGNMENT ? 0 : pread(fd, blocks + done, room - done, offset + (int64_t)done);
    if (count == 0) {
      return -ENODATA;
    }
    if (count > 0) {
      done += (size_t)count;
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

int hw_direct_read(int fd, int64_t offset, void *into, size_t length) {
  if (!hw_range_is_valid(offset, (int64_t)length)) {
    return -EINVAL;
  }
  if (length == 0) {
    return 0;
  }
  const size_t lead = (size_t)(offset % ALIGNMENT);
  const size_t room = (lead + length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  char *blocks = aligned_alloc(ALIGNMENT, room);
  if (!blocks) {
    return -ENOMEM;
  }
  int own = reopen_direct(fd);
  int result = own;
  if (own >= 0) {
    result = read_blocks(own, offset - (int64_t)lead, blocks, lead + length, room);
    close(own);
  }
  if (result == 0) {
    memcpy(into, blocks + lead, length);
  }
  free(blocks);
  return result;
}
