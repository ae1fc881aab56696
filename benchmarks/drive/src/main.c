// Serves the modelled drive at a FUSE mount point until that is unmounted.
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "drive.h"

enum { MOST_MIB = 1 << 20, MOST_MB_S = 9999, MEGA = 1000000, SECOND_NS = 1000000000 };

// Returns 0 for anything but a whole number of MiB from 1 to MOST_MIB.
static uint64_t mib_to_bytes(const char *text) {
  char *end = NULL;
  unsigned long long mib = strtoull(text, &end, 10);
  return *end == '\0' && mib <= MOST_MIB ? mib << 20U : 0;
}

static bool take_speed(struct model *model) {
  const char *text = getenv("DRIVE_MB_S");  // NOLINT(concurrency-mt-unsafe): there is one thread.
  if (text == NULL || *text == '\0') {
    return true;
  }
  char *end = NULL;
  unsigned long long mb_s = strtoull(text, &end, 10);
  return *end == '\0' && mb_s <= MOST_MB_S && model_set_speed(model, mb_s * MEGA) == 0;
}

static bool is_set(const char *name, const char *value) {
  const char *text = getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return text != NULL && strcmp(text, value) == 0;
}

static void take_options(struct drive *drive) {
  if (is_set("DRIVE_KIND", "buffered")) {
    drive->timing.kind = TIMING_BUFFERED;
  } else if (is_set("DRIVE_KIND", "ssd")) {
    drive->timing.kind = TIMING_SSD;
  }
  drive->power.is_volatile = is_set("DRIVE_POWER_LOSS", "volatile");
  drive->can_lose_power = drive->power.is_volatile || is_set("DRIVE_POWER_LOSS", "safe");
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
  drive.timing.platter = model_new(drive.capacity_bytes);
  drive.image = image_new(drive.capacity_bytes, memory_bytes);
  int status = EXIT_FAILURE;
  if (drive.timing.platter == NULL || drive.image == NULL) {
    (void)fputs("modelled drive: out of memory: lower --memory\n", stderr);
  } else if (!take_speed(drive.timing.platter)) {
    (void)fputs("modelled drive: DRIVE_MB_S has to be a whole number from 1 to 9999\n", stderr);
  } else {
    status = mount_and_serve(argv[0], argv[1], &drive);
  }
  power_flush(&drive.power);
  image_free(drive.image);
  model_free(drive.timing.platter);
  return status;
}
