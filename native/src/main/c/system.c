// Small services on top of system calls and sysfs.
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"

_Static_assert(sizeof(long) == 8, "struct stat is the kernel's own only on 64-bit Linux");

int hw_fail(struct hw_reason *why, int error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(why->text, sizeof why->text, format, arguments);
  va_end(arguments);
  return -error;
}

int hw_fstat(int fd, struct stat *status) { return syscall(SYS_fstat, fd, status) ? -errno : 0; }

int hw_stat(const char *path, struct stat *status) {
  return syscall(SYS_newfstatat, AT_FDCWD, path, status, 0) ? -errno : 0;
}

int64_t hw_page_bytes(void) { return getpagesize(); }

bool hw_range_is_valid(int64_t offset, int64_t length) {
  return offset >= 0 && length >= 0 && length <= INT64_MAX - offset;
}

int hw_read_text(int folder, const char *name, char *text, size_t size) {
  int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
  if (fd < 0) {
    return -errno;
  }
  size_t used = 0;
  ssize_t count = 0;
  while (used < size && (count = read(fd, text + used, size - used)) > 0) {
    used += (size_t)count;
  }
  int result = count < 0 ? -errno : 0;
  close(fd);
  if (used == size) {
    return -EOVERFLOW;
  }
  text[used > 0 && text[used - 1] == '\n' ? used - 1 : used] = '\0';
  return result;
}

// Not strtoll, which newer headers redirect to a symbol of glibc 2.38.
int64_t hw_read_number(int folder, const char *name) {
  char text[20] = "";
  int result = hw_read_text(folder, name, text, sizeof text);
  if (result < 0) {
    return result;
  }
  int64_t value = 0;
  for (const char *digit = text; *digit; digit++) {
    if (*digit < '0' || *digit > '9' || value > INT64_MAX / 10240) {
      return -EINVAL;
    }
    value = value * 10 + (*digit - '0');
  }
  return text[0] ? value : -EINVAL;
}

bool hw_exists(int folder, const char *name) { return faccessat(folder, name, F_OK, 0) == 0; }
