// The calling thread's I/O priority, and how much it has read.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "headway.h"

enum { WHO_THREAD = 1, CLASS_SHIFT = 13, HINT_MASK = 0x3ff << 3, LARGEST = 0xffff };

int hw_ioprio_get(void) { return hw_ioprio_of(0); }

int hw_ioprio_of(int pid) {
  long value = syscall(SYS_ioprio_get, WHO_THREAD, pid);
  if (value < 0) {
    return -errno;
  }
  // Older kernels report "no class" with a level, which they then refuse to set.
  return value >> CLASS_SHIFT ? (int)value : 0;
}

static int set(int value) { return syscall(SYS_ioprio_set, WHO_THREAD, 0, value) ? -errno : 0; }

int hw_ioprio_set(int value) {
  if (value < 0 || value > LARGEST) {
    return -EINVAL;
  }
  int result = set(value);
  return result == -EINVAL && (value & HINT_MASK) ? set(value & ~HINT_MASK) : result;
}

int64_t hw_thread_read_bytes(void) {
  struct rusage usage;
  return getrusage(RUSAGE_THREAD, &usage) ? -errno : usage.ru_inblock * 512;
}
