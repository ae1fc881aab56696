// Serves the modelled drive at a FUSE mount point until that is unmounted.
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "drive.h"
#include "kinds.h"

enum { MOST_MIB = 1 << 20 };

// Returns 0 for anything but a whole number of MiB from 1 to MOST_MIB.
static uint64_t mib_to_bytes(const char *text) {
  char *end = NULL;
  unsigned long long mib = strtoull(text, &end, 10);
  return *end == '\0' && mib <= MOST_MIB ? mib << 20U : 0;
}

static const char *setting(const char *name, const char *otherwise) {
  const char *text = getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return text == NULL || *text == '\0' ? otherwise : text;
}

// The script has checked them.
static void take_options(struct drive *drive) {
  uint64_t mb_per_second = strtoull(setting("DRIVE_MB_S", "0"), NULL, 10);
  drive->model = model_new(setting("DRIVE_KIND", "sata"), drive->capacity_bytes, mb_per_second);
  const char *power_loss = setting("DRIVE_POWER_LOSS", "");
  drive->can_lose_power = *power_loss != '\0';
  drive->power.is_volatile = strcmp(power_loss, "volatile") == 0;
}

// A real drive does not wait for the host's CPU.
static void run_promptly(void) {
  prctl(PR_SET_TIMERSLACK, 1UL);
  const struct sched_param lowest = {.sched_priority = 1};
  if (sched_setscheduler(0, SCHED_FIFO, &lowest) != 0 && setpriority(PRIO_PROCESS, 0, -20) != 0) {
    (void)fputs("modelled drive: cannot raise its CPU priority; replies may be late\n", stderr);
  }
}

static int serve(struct fuse_session *session, struct drive *drive) {
  struct fuse_buf buffer = {0};
  struct pollfd kernel = {.fd = fuse_session_fd(session), .events = POLLIN};
  int received = 0;
  while (!fuse_session_exited(session) && (received >= 0 || received == -EINTR)) {
    int64_t wait_ns = drive_reply_due(drive);
    struct timespec wait = {wait_ns / SECOND_NS, wait_ns % SECOND_NS};
    if (ppoll(&kernel, 1, wait_ns < 0 ? NULL : &wait, NULL) > 0) {
      received = fuse_session_receive_buf(session, &buffer);
      if (received > 0) {
        fuse_session_process_buf(session, &buffer);
      }
    }
  }
  free(buffer.mem);
  return fuse_session_exited(session) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int mount_and_serve(char *program, const char *mount_point, struct drive *drive) {
  char *options[] = {program, "-ofsname=headway-modelled-drive", NULL};
  struct fuse_args arguments = FUSE_ARGS_INIT(2, options);
  struct fuse_session *session =
      fuse_session_new(&arguments, &drive_operations, sizeof drive_operations, drive);
  fuse_opt_free_args(&arguments);
  if (session == NULL) {
    return EXIT_FAILURE;
  }
  int status = EXIT_FAILURE;
  if (fuse_set_signal_handlers(session) == 0 && fuse_session_mount(session, mount_point) == 0) {
    run_promptly();
    status = serve(session, drive);
    fuse_session_unmount(session);
  }
  fuse_remove_signal_handlers(session);
  fuse_session_destroy(session);
  return status;
}

int main(int argc, char **argv) {
  struct drive drive = {.capacity_bytes = argc == 4 ? mib_to_bytes(argv[2]) : 0};
  uint64_t memory_bytes = argc == 4 ? mib_to_bytes(argv[3]) : 0;
  if (drive.capacity_bytes == 0 || memory_bytes == 0) {
    (void)fputs("usage: modelled-drive-fuse MOUNT_POINT SIZE_MIB MEMORY_MIB (each to 1048576)\n",
                stderr);
    return 2;
  }
  take_options(&drive);
  drive.image = image_new(drive.capacity_bytes, memory_bytes);
  int status = EXIT_FAILURE;
  if (drive.image == NULL) {
    (void)fputs("modelled drive: out of memory: lower --memory\n", stderr);
  } else if (drive.model == NULL) {
    (void)fputs("modelled drive: DRIVE_KIND or DRIVE_MB_S is wrong: run modelled-drive instead\n",
                stderr);
  } else {
    status = mount_and_serve(argv[0], argv[1], &drive);
  }
  power_flush(&drive.power, drive.power.writes);
  image_free(drive.image);
  model_free(drive.model);
  return status;
}
