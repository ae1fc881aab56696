// Raw reads give the bytes that pread gives, or fail and give none.
#include "support.h"

// Cutting every other piece out of a file leaves no two pieces side by side on the disk.
static int fragmented_file(int64_t pieces, int64_t piece_bytes) {
  int fd = create_file("fragmented");
  assert_int_equal(fallocate(fd, 0, 0, 2 * pieces * piece_bytes), 0);
  write_random(fd, 0, 2 * pieces * piece_bytes);
  assert_int_equal(fsync(fd), 0);
  for (int64_t i = 0; i < pieces; i++) {
    assert_int_equal(fallocate(fd, FALLOC_FL_COLLAPSE_RANGE, i * piece_bytes, piece_bytes), 0);
  }
  sync_and_evict(fd);
  return fd;
}

static void compare_random_ranges(int fd) {
  int64_t size = hw_file_size(fd);
  for (int round = 0; round < 60; round++) {
    int64_t offset = random_below(size);
    int64_t longest = (int64_t)1 << random_below(22);
    assert_reads_right(fd, offset,
                       1 + random_below(longest < size - offset ? longest : size - offset));
  }
  assert_reads_right(fd, 0, size);
  assert_int_equal(assert_reads_right(fd, size - 1, 1), 1);
}

static void compare_with_pread(struct layout layout, int64_t block_bytes) {
  open_volume(layout);
  for (char name[] = "a"; name[0] < 'e'; name[0]++) {
    compare_random_ranges(synced_file(name, 1 + random_below(KIB << 4 * (name[0] - 'a'))));
  }
  int fragmented = fragmented_file(40, 3 * block_bytes);
  compare_random_ranges(fragmented);
  assert_int_equal(assert_reads_right(fragmented, 0, 120 * block_bytes), 40);
  assert_int_equal(drive.identifies, 1);
}

static void ext4_on_a_whole_disk(void **state UNUSED) {
  compare_with_pread((struct layout){.mkfs = EXT4}, 4096);
}

static void ext4_with_1k_blocks_on_a_partition_at_sector_63(void **state UNUSED) {
  compare_with_pread(
      (struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b1024"), .partition_start = 63 * 512L},
      1024);
}

static void ext4_on_a_4kn_partition(void **state UNUSED) {
  compare_with_pread((struct layout){.mkfs = EXT4, .sector_bytes = 4096, .partition_start = MIB},
                     4096);
}

static void xfs_on_a_512e_partition_past_2_tib(void **state UNUSED) {
  compare_with_pread((struct layout){.mkfs = COMMAND("mkfs.xfs", "-q", "-ssize=4096"),
                                     .partition_start = 3 * MIB * MIB},
                     4096);
}

static void xfs_on_a_4kn_partition(void **state UNUSED) {
  compare_with_pread((struct layout){.mkfs = XFS, .sector_bytes = 4096, .partition_start = 3 * MIB},
                     4096);
}

static void ext4_on_a_loop_device_with_an_offset(void **state UNUSED) {
  compare_with_pread((struct layout){.mkfs = EXT4, .loop_offset = 5 * MIB, .partition_start = MIB},
                     4096);
}

static void a_partition_is_found_without_sys_dev_block(void **state UNUSED) {
  mask_device_numbers();
  compare_with_pread((struct layout){.mkfs = EXT4, .partition_start = 3 * MIB}, 4096);
}

static void ext4_without_extents(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b4096", "-O^extent,^64bit")});
  compare_random_ranges(synced_file("file", 5 * MIB + 1));
}

static void commands_stay_within_the_queue_limits(void **state UNUSED) {
  open_volume((struct layout){.mkfs = XFS});
  struct stat status;
  assert_int_equal(fstat(volume.loop, &status), 0);
  int disk = close_later(hw_sysfs_open_disk(status.st_rdev));
  int fd = synced_file("file", HW_RAW_MAX_BYTES + 1);
  int commands = assert_reads_right(fd, 0, HW_RAW_MAX_BYTES);
  assert_true(drive.largest_read <= hw_read_number(disk, "queue/max_segments") * getpagesize());
  assert_true(drive.largest_read <= hw_read_number(disk, "queue/max_hw_sectors_kb") * KIB);
  assert_int_equal(commands, HW_RAW_MAX_BYTES / drive.largest_read);
  assert_int_equal(assert_reads_right(fd, 511, 64 * KIB), 1);
  assert_not_raw(fd, 0, HW_RAW_MAX_BYTES + 1, "longer than");
}

static void too_many_extents_are_refused(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = fragmented_file(HW_RAW_MAX_EXTENTS + 1, 4 * KIB);
  assert_int_equal(assert_reads_right(fd, 0, 4 * KIB * HW_RAW_MAX_EXTENTS), HW_RAW_MAX_EXTENTS);
  assert_not_raw(fd, 0, 4 * KIB * HW_RAW_MAX_EXTENTS + 1, "more than 256 extents");
}

static void a_raw_read_leaves_the_page_cache_alone(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", MIB);
  uint8_t buffer[100];
  assert_int_equal(hw_raw_read(volume.raw, fd, 0, buffer, sizeof buffer, &volume.why), 1);
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), 0);
  assert_int_equal(hw_raw_read(volume.raw, fd, MIB, buffer, 0, &volume.why), 0);
  assert_int_equal(hw_raw_read(volume.raw, fd, -1, buffer, 1, &volume.why), -EINVAL);
  assert_int_equal(hw_raw_read(volume.raw, fd, INT64_MAX, buffer, 1, &volume.why), -EINVAL);
}

static void assert_command_fails(int fd, const char *reason) {
  static uint8_t buffer[2 * MIB];
  static const uint8_t zeros[sizeof buffer];
  assert_int_equal(hw_raw_read(volume.raw, fd, 0, buffer, sizeof buffer, &volume.why), -EIO);
  assert_mentions(volume.why.text, reason);
  assert_true(memcmp(buffer, zeros, sizeof buffer) == 0);
}

static void a_command_that_fails_while_the_ioctl_returns_0_gives_no_bytes(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", 2 * MIB);
  faults = (struct faults){.failing_read = 2};
  assert_command_fails(fd, "sense key 0x3");
  assert_int_equal(drive.reads, 2);
  faults = (struct faults){.moves_nothing = true};
  assert_command_fails(fd, "did not fill the buffer");
  faults = (struct faults){.sg_io_error = HW_ENOTRAW};
  assert_command_fails(fd, "SG_IO failed");
}

int run_bytes_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(ext4_on_a_whole_disk),
      TEST(ext4_with_1k_blocks_on_a_partition_at_sector_63),
      TEST(ext4_on_a_4kn_partition),
      TEST(xfs_on_a_512e_partition_past_2_tib),
      TEST(xfs_on_a_4kn_partition),
      TEST(ext4_on_a_loop_device_with_an_offset),
      TEST(a_partition_is_found_without_sys_dev_block),
      TEST(ext4_without_extents),
      TEST(commands_stay_within_the_queue_limits),
      TEST(too_many_extents_are_refused),
      TEST(a_raw_read_leaves_the_page_cache_alone),
      TEST(a_command_that_fails_while_the_ioctl_returns_0_gives_no_bytes),
  };
  return cmocka_run_group_tests_name("bytes", tests, NULL, NULL);
}
