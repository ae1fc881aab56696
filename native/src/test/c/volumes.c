// Real filesystems on loop devices, and files of random bytes in them.
#include <linux/blkpg.h>
#include <linux/loop.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include "support.h"

// Sparse, and above the 300 MiB that mkfs.xfs asks for.
#define FILESYSTEM_BYTES (320 * MIB)

struct volume volume;

static int descriptors[32];
static size_t descriptor_count;
static uint64_t random_state;
static bool masked;

void skip_because(const char *reason) {
  print_message("Skipped: %s\n", reason);
  skip();
}

int close_later(int fd) {
  assert_true(fd >= 0);
  assert_true(descriptor_count < sizeof descriptors / sizeof descriptors[0]);
  descriptors[descriptor_count++] = fd;
  return fd;
}

int clean_up(void **state UNUSED) {
  int result = seteuid(getuid());
  if (masked) {
    result |= umount2("/sys/dev", MNT_DETACH);
    masked = false;
  }
  hw_raw_close(volume.raw);
  while (descriptor_count > 0) {
    close(descriptors[--descriptor_count]);
  }
  unlink(volume.image);
  volume = (struct volume){.image = "drive.img"};
  faults = (struct faults){0};
  hw_cache_forget_kernel();
  reset_drive(512);
  random_state = 0x9e3779b97f4a7c15;
  return result;
}

static void require_root(void) {
  if (geteuid() != 0 || access("/dev/loop-control", W_OK) != 0) {
    skip_because("this test needs root and loop devices");
  }
}

void mask_device_numbers(void) {
  require_root();
  assert_int_equal(unshare(CLONE_NEWNS), 0);
  assert_int_equal(mount(NULL, "/sys", NULL, MS_REC | MS_PRIVATE, NULL), 0);
  assert_int_equal(mount("none", "/sys/dev", "tmpfs", MS_RDONLY, NULL), 0);
  masked = true;
  assert_int_equal(access("/sys/dev/block", F_OK), -1);
}

int attach_loop(const char *image, struct layout layout, char *node, size_t size) {
  require_root();
  int backing = close_later(open(image, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  assert_int_equal(
      ftruncate(backing, layout.loop_offset + layout.partition_start + FILESYSTEM_BYTES), 0);
  struct loop_config config = {
      .fd = (uint32_t)backing,
      .block_size = layout.sector_bytes,
      .info = {.lo_offset = (uint64_t)layout.loop_offset,
               .lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_PARTSCAN},
  };
  int control = close_later(open("/dev/loop-control", O_RDWR | O_CLOEXEC));
  for (;;) {
    (void)snprintf(node, size, "/dev/loop%d", ioctl(control, LOOP_CTL_GET_FREE, NULL));
    int loop = close_later(open(node, O_RDWR | O_CLOEXEC));
    if (ioctl(loop, LOOP_CONFIGURE, &config) == 0) {
      return loop;
    }
    assert_int_equal(errno, EBUSY);  // Another process took it first.
  }
}

static void run_on(const char *const *command, const char *node) {
  const char *arguments[16] = {0};
  size_t count = 0;
  for (; command[count]; count++) {
    arguments[count] = command[count];
  }
  arguments[count] = node;
  pid_t child = 0;
  if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) != 0) {
    fail_msg("%s is missing; install e2fsprogs, xfsprogs and btrfs-progs", arguments[0]);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

void mount_detached(const char *source, const char *type, const char *options) {
  require_root();
  assert_true(mkdir("mount", 0700) == 0 || errno == EEXIST);
  if (mount(source, "mount", type, 0, options) != 0) {
    bool realtime = options && strstr(options, "rtdev");
    if (errno == ENODEV || realtime) {
      skip_because("this kernel lacks the filesystem or its option");
    }
    fail_msg("%s cannot be mounted: %s", type, strerror(errno));
  }
  int root = open("mount", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  assert_int_equal(umount2("mount", MNT_DETACH), 0);
  (void)snprintf(volume.folder, sizeof volume.folder, "/proc/self/fd/%d", close_later(root));
}

void mount_volume(struct layout layout) {
  char node[32];
  volume.loop = attach_loop(volume.image, layout, node, sizeof node);
  if (layout.partition_start) {
    struct blkpg_partition partition = {
        .start = layout.partition_start, .length = FILESYSTEM_BYTES, .pno = 1};
    struct blkpg_ioctl_arg request = {
        .op = BLKPG_ADD_PARTITION, .datalen = sizeof partition, .data = &partition};
    assert_int_equal(ioctl(volume.loop, BLKPG, &request), 0);
    memcpy(node + strlen(node), "p1", sizeof "p1");
    if (access(node, F_OK) != 0) {
      skip_because("new partitions do not appear in this /dev");
    }
  }
  run_on(layout.mkfs, node);
  if (layout.tune) {
    run_on(layout.tune, node);
  }
  mount_detached(node, layout.mkfs[0] + strlen("mkfs."), layout.options);
  reset_drive(layout.sector_bytes ? layout.sector_bytes : 512);
}

void open_volume(struct layout layout) {
  mount_volume(layout);
  if (hw_raw_open(volume.folder, volume.image, false, &volume.raw, &volume.why) < 0) {
    fail_msg("%s", volume.why.text);
  }
}

// xorshift64, with the same seed for every test.
static uint64_t next_random(void) {
  random_state ^= random_state << 13;
  random_state ^= random_state >> 7;
  random_state ^= random_state << 17;
  return random_state;
}

int64_t random_below(int64_t bound) { return (int64_t)(next_random() % (uint64_t)bound); }

int create_file(const char *name) {
  char path[128];
  (void)snprintf(path, sizeof path, "%s/%s", volume.folder, name);
  return close_later(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644));
}

void write_random(int fd, int64_t offset, int64_t bytes) {
  size_t count = (size_t)bytes / 8 + 1;
  uint64_t *data = test_malloc(count * 8);
  for (size_t i = 0; i < count; i++) {
    data[i] = next_random();
  }
  assert_int_equal(pwrite(fd, data, (size_t)bytes, offset), bytes);
  test_free(data);
}

void sync_and_evict(int fd) {
  assert_int_equal(fsync(fd), 0);
  assert_int_equal(hw_cache_evict(fd, 0, INT64_MAX), 0);
}

int synced_file(const char *name, int64_t bytes) {
  int fd = create_file(name);
  write_random(fd, 0, bytes);
  sync_and_evict(fd);
  return fd;
}

int assert_reads_right(int fd, int64_t offset, int64_t length) {
  uint8_t *raw = test_malloc((size_t)length);
  uint8_t *ordinary = test_malloc((size_t)length);
  int before = drive.reads;
  int commands = hw_raw_read(volume.raw, fd, offset, raw, (size_t)length, &volume.why);
  if (commands < 0) {
    fail_msg("%ld bytes at %ld: %s", length, offset, volume.why.text);
  }
  assert_int_equal(commands, drive.reads - before);
  assert_int_equal(pread(fd, ordinary, (size_t)length, offset), length);
  if (memcmp(raw, ordinary, (size_t)length) != 0) {
    fail_msg("%ld bytes at %ld differ from pread's", length, offset);
  }
  test_free(raw);
  test_free(ordinary);
  return commands;
}

void assert_mentions(const char *text, const char *part) {
  if (!strstr(text, part)) {
    fail_msg("\"%s\" does not mention \"%s\"", text, part);
  }
}

void assert_not_raw(int fd, int64_t offset, int64_t length, const char *reason) {
  uint8_t *buffer = test_calloc(2, (size_t)length);
  assert_int_equal(hw_raw_read(volume.raw, fd, offset, buffer, (size_t)length, &volume.why),
                   -HW_ENOTRAW);
  assert_mentions(volume.why.text, reason);
  assert_true(memcmp(buffer, buffer + length, (size_t)length) == 0);
  test_free(buffer);
}
