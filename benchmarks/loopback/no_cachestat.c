// Part of the library that is preloaded into the local cluster. A JVM that is given
// -agentlib:headway_no_cachestat gets ENOSYS for cachestat from the kernel, as before Linux 6.5, or
// does not start.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// The same on every processor.
enum { CACHESTAT = 451 };

// NOLINTNEXTLINE(readability-identifier-naming): the JVM sets the name.
int Agent_OnLoad_headway_no_cachestat(void *vm, const char *options, void *reserved) {
  (void)vm;
  (void)options;
  (void)reserved;
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CACHESTAT, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog filter = {.len = sizeof steps / sizeof steps[0], .filter = steps};
  // Without the second flag, some kernels would slow the process down to guard against Spectre.
  const unsigned flags = SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter) != 0) {
    perror("cachestat cannot be refused by seccomp");
    return -1;
  }
  return 0;
}
