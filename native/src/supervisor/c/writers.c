// The flusher takes no writer's class, and sends half a minute's pages to the drive at once. So a
// writer's new pages are sent at each tick, in pieces that the drive's cache takes behind its
// reads. That does not slow the writer, and so changes nothing if it is faster than the disk.
#include <stdio.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"
#include "supervisor.h"

enum { PIECE = 1 << 20 };

struct writer {
  pid_t process;
  int64_t new_bytes;
};

// Only what lies just behind the position, so that a file that is written at random is left alone.
static void write_file_out(pid_t descriptor, void *context) {
  const struct writer *writer = context;
  char name[32];
  (void)snprintf(name, sizeof name, "fdinfo/%d", descriptor);
  const int64_t end = proc_number(writer->process, name, "pos:\t") / PIECE * PIECE;
  const int64_t start = end - writer->new_bytes - PIECE;
  char path[64];
  (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", writer->process, descriptor);
  struct stat status;
  // A filesystem with no device's number is in memory or on the network, or is btrfs.
  if (end > 0 && hw_stat(path, &status) == 0 && S_ISREG(status.st_mode) && major(status.st_dev)) {
    const int file = hw_file_open(path);
    if (file >= 0) {
      const int64_t offset = start < 0 ? 0 : start;
      (void)hw_cache_start_writeback(file, offset, end - offset);
      close(file);
    }
  }
}

void writers_begin(struct writers *all) {
  if (all->sender && waitpid(all->sender, NULL, WNOHANG) != 0) {
    all->sender = 0;
  }
}

void writers_see(struct writers *all, pid_t process) {
  const int64_t written = proc_number(process, "io", "\nwrite_bytes: ");
  const struct note *before = roster_recall(&all->sent, process);
  const int64_t sent = before ? before->value : 0;
  const bool due = !all->sender && written - sent >= PIECE;
  if (due) {
    roster_note(&all->due, process, written - sent);
  }
  roster_note(&all->sent, process, due ? written : sent);
}

// In a process of its own, since a busy disk or a dead server can hold it up for long.
void writers_send(struct writers *all) {
  roster_turn(&all->sent);
  roster_turn(&all->due);
  const struct notes *due = &all->due.last;
  if (due->count == 0) {
    return;
  }
  const pid_t sender = fork();
  if (sender == 0) {
    for (size_t i = 0; i < due->count; i++) {
      struct writer writer = {.process = due->all[i].id, .new_bytes = due->all[i].value};
      descriptors_each(writer.process, write_file_out, &writer);
    }
    _exit(0);
  }
  all->sender = sender < 0 ? 0 : sender;
}
