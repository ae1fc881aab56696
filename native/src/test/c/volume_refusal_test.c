// Volumes whose raw bytes could be wrong are refused. Those that need SCSI, the device mapper or md
// are in the QEMU test.
#include <linux/fs.h>

#include "support.h"

static void assert_refused(const char *raw_device, bool force, const char *reason) {
  struct hw_raw *raw = NULL;
  assert_true(hw_raw_open(volume.folder, raw_device, force, &raw, &volume.why) < 0);
  assert_null(raw);
  assert_mentions(volume.why.text, reason);
}

static void assert_refused_unasked(const char *raw_device, const char *reason) {
  assert_refused(raw_device, true, reason);
  assert_int_equal(drive.identifies + drive.reads, 0);
}

static void btrfs(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = COMMAND("mkfs.btrfs", "-q")});
  assert_refused_unasked(volume.image, "neither ext4 nor XFS");
}

static void overlayfs(void **state UNUSED) {
  assert_int_equal(mkdir("lower", 0700) | mkdir("upper", 0700), 0);
  mount_detached("overlay", "overlay", "lowerdir=upper:lower");
  assert_refused_unasked(volume.image, "neither ext4 nor XFS");
}

static void data_journal_as_a_mount_option(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4, .options = "data=journal", .partition_start = MIB});
  assert_refused_unasked(volume.image, "data=journal");
}

static void data_journal_as_the_superblocks_default(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4, .tune = COMMAND("tune2fs", "-ojournal_data")});
  assert_refused_unasked(volume.image, "data=journal");
}

static void xfs_realtime(void **state UNUSED) {
  char node[32];
  attach_loop("realtime.img", (struct layout){0}, node, sizeof node);
  assert_int_equal(unlink("realtime.img"), 0);
  char option[48];
  (void)snprintf(option, sizeof option, "rtdev=%s", node);
  open_volume((struct layout){.mkfs = COMMAND("mkfs.xfs", "-q", "-r", option), .options = option});
  int fd = create_file("file");
  assert_int_equal(ioctl(fd, FS_IOC_FSSETXATTR, &(struct fsxattr){.fsx_xflags = FS_XFLAG_REALTIME}),
                   0);
  assert_not_raw(synced_file("file", MIB), 0, MIB, "realtime");
  int root = close_later(open(volume.folder, O_RDONLY | O_CLOEXEC));
  assert_int_equal(
      ioctl(root, FS_IOC_FSSETXATTR, &(struct fsxattr){.fsx_xflags = FS_XFLAG_RTINHERIT}), 0);
  assert_refused(volume.image, true, "realtime");
}

static void a_disk_that_is_not_scsi_gets_no_command(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4});
  assert_refused_unasked(NULL, "not a SCSI or SATA disk");
  char node[32];
  (void)snprintf(node, sizeof node, "/proc/self/fd/%d", volume.loop);
  assert_refused_unasked(node, "not a SCSI or SATA disk");
  assert_refused_unasked("missing", "cannot be found");
}

static void a_drive_without_priority_unless_forced(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4});
  memset(drive.identity, 0, sizeof drive.identity);
  assert_refused(volume.image, false, "does not support NCQ priority");
  assert_int_equal(hw_raw_open(volume.folder, volume.image, true, &volume.raw, &volume.why), 0);
  assert_reads_right(synced_file("file", MIB), 1, 5000);
}

static void a_drive_that_does_not_fit_the_filesystem(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4, .partition_start = 63 * 512L});
  set_word(drive.identity, 100, 1000);
  assert_refused(volume.image, true, "smaller than");
  reset_drive(4096);
  assert_refused(volume.image, true, "sectors of 4096 bytes");
  reset_drive(520);
  assert_refused(volume.image, true, "sectors of 520 bytes");
}

static void a_device_that_takes_no_command(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = EXT4});
  faults = (struct faults){.sg_io_error = EPERM};
  assert_refused(volume.image, true, "CAP_SYS_RAWIO");
  faults = (struct faults){.sg_io_error = ENOTTY};
  assert_refused(volume.image, true, "does not answer SG_IO");
  faults = (struct faults){.moves_nothing = true};
  assert_refused(volume.image, true, "did not fill the buffer");
}

int run_volume_refusal_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(btrfs),
      TEST(overlayfs),
      TEST(data_journal_as_a_mount_option),
      TEST(data_journal_as_the_superblocks_default),
      TEST(xfs_realtime),
      TEST(a_disk_that_is_not_scsi_gets_no_command),
      TEST(a_drive_without_priority_unless_forced),
      TEST(a_drive_that_does_not_fit_the_filesystem),
      TEST(a_device_that_takes_no_command),
  };
  return cmocka_run_group_tests_name("volume refusals", tests, NULL, NULL);
}
