// Descriptors of our own, ordinary reads, and direct writes.
#include <fcntl.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "internal.h"

int hw_keep_if_regular(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  if (result == 0 && !S_ISREG(status.st_mode)) {
    result = S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL;
  }
  if (result < 0) {
    close(fd);
    return result;
  }
  return fd;
}

int hw_file_open(const char *path) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
  int fd = open(path, flags | O_NOATIME);
  if (fd < 0 && errno == EPERM) {
    fd = open(path, flags);
  }
  if (fd < 0) {
    return -errno;
  }
  fd = hw_keep_if_regular(fd);
  if (fd >= 0) {
    (void)posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
  }
  return fd;
}

int hw_file_reopen(int fd) {
  if (fd < 0) {
    return -EBADF;
  }
  char path[32];
  (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
  return hw_file_open(path);
}

int hw_file_dup(int fd) {
  int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  return copy < 0 ? -errno : hw_keep_if_regular(copy);
}

int64_t hw_file_size(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  return result < 0 ? result : status.st_size;
}

int64_t hw_file_position(int fd) {
  off_t offset = lseek(fd, 0, SEEK_CUR);
  return offset < 0 ? -errno : offset;
}

int64_t hw_file_device(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  return result < 0 ? result : (int64_t)major(status.st_dev) << 32 | minor(status.st_dev);
}

int64_t hw_file_modified(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  if (result < 0) {
    return result;
  }
  // A time before 1970 or after 2262 wraps round, and must not look like an error.
  uint64_t nanos = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
  return (int64_t)(nanos & INT64_MAX);
}

int64_t hw_file_links(int fd) {
  struct stat status;
  int result = hw_fstat(fd, &status);
  return result < 0 ? result : (int64_t)status.st_nlink;
}

int hw_file_read(int fd, int64_t offset, void *into, size_t length) {
  if (!hw_range_is_valid(offset, (int64_t)length)) {
    return -EINVAL;
  }
  for (size_t done = 0; done < length;) {
    ssize_t count = pread(fd, (char *)into + done, length - done, offset + (int64_t)done);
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

int hw_file_sync(int fd) { return fdatasync(fd) < 0 ? -errno : 0; }

int hw_direct_open(const char *path) {
  const int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
  int fd = open(path, flags | O_DIRECT);
  if (fd < 0 && errno == EINVAL) {
    fd = open(path, flags | O_DSYNC);
  }
  return fd < 0 ? -errno : hw_keep_if_regular(fd);
}

int hw_direct_write(int fd, int64_t offset, const void *from, size_t length) {
  if (!hw_range_is_valid(offset, (int64_t)length)) {
    return -EINVAL;
  }
  for (size_t done = 0; done < length;) {
    ssize_t count = pwrite(fd, (const char *)from + done, length - done, offset + (int64_t)done);
    if (count == 0) {
      return -EIO;
    }
    if (count > 0) {
      done += (size_t)count;
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}
