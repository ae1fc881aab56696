// `headway container PID FILE`, which a container's launch script calls: goes into the background,
// and has that process's family give way while the NodeManager holds a lock on the file. The kernel
// ends the lock with the NodeManager, however that ends.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "supervisor.h"

static bool is_locked(const char *path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) {
    return false;
  }
  // Only a lock for writing would be in this one's way, and only the file's owner can take that.
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
  const bool locked = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
  close(file);
  return locked;
}

int watch_container(char **words) {
  const pid_t root = words[0] && words[1] && !words[2] ? process_id(words[0]) : 0;
  if (root <= 1) {
    (void)fputs("headway: container takes a process's id and a file\n", stderr);
    return USAGE;
  }
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGTERM);
  sigset_t blocked;
  sigfillset(&blocked);
  // YARN also sends SIGQUIT to a container's whole group, for its threads' stacks.
  sigprocmask(SIG_BLOCK, &blocked, NULL);
  const pid_t child = fork();
  if (child != 0) {
    return child < 0;
  }
  // It stays in the container's process group, for YARN to end, and keeps no folder in use.
  if (chdir("/") != 0) {
    return 1;
  }
  struct supervision all = supervision_of(root, true);
  while (await_signal(&endings, NULL) < 0 && !process_has_ended(root)) {
    supervision_tick(&all, is_locked(words[1]));
  }
  supervision_end(&all);
  return 0;
}
