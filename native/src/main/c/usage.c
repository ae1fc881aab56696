// What a file takes of its disk, and what this process has asked of all disks.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"

enum { BLOCK_BYTES = 512 };

int hw_usage_of_entry(const char *path, struct hw_usage *usage) {
  struct stat status;
  if (syscall(SYS_newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW)) {
    return -errno;
  }
  *usage = (struct hw_usage){.bytes = status.st_blocks * BLOCK_BYTES,
                             .links = (int64_t)status.st_nlink,
                             .device = (int64_t)status.st_dev,
                             .inode = (int64_t)status.st_ino};
  return S_ISDIR(status.st_mode);
}

int64_t hw_usage_of_process(bool written) {
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage)) {
    return -errno;
  }
  return (written ? usage.ru_oublock : usage.ru_inblock) * BLOCK_BYTES;
}
