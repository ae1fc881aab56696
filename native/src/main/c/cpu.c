// How the kernel gives the calling thread its CPU time.
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "headway.h"

// The first version of the kernel's struct sched_attr, which glibc declares only from 2.41.
struct cpu_attributes {
  uint32_t size;
  uint32_t policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t slice_ns;
  uint64_t deadline_ns;
  uint64_t period_ns;
};

// From Linux 6.12, a waking thread takes the core from one whose slice is longer than its own.
enum { BATCH_SLICE_NS = 10000000, DEFAULT_SLICE_NS = 0 };

static int change(uint32_t from, uint32_t to, uint64_t slice_ns) {
  struct cpu_attributes attributes = {0};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0)) {
    return -errno;
  }
  if (attributes.policy != from) {
    return 0;
  }
  attributes.policy = to;
  attributes.slice_ns = slice_ns;
  return syscall(SYS_sched_setattr, 0, &attributes, 0) ? -errno : 1;
}

int hw_cpu_enter_batch(void) { return change(SCHED_OTHER, SCHED_BATCH, BATCH_SLICE_NS); }

int hw_cpu_leave_batch(void) { return change(SCHED_BATCH, SCHED_OTHER, DEFAULT_SLICE_NS); }
