// Files and ranges whose raw bytes could be wrong are refused.
#include <linux/fs.h>
#include <linux/fsverity.h>
#include <sys/mman.h>

#include "support.h"

#define BYTES (64 * KIB)

// What the hooks below work on.
static int victim;
static uint32_t extent_flag;

static void check_dirty_pages(struct layout layout) {
  open_volume(layout);
  int fd = synced_file("file", 16 * MIB);
  write_random(fd, 5000, 1);
  assert_not_raw(fd, 0, BYTES, "dirty");
  assert_int_equal(drive.reads, 0);
  assert_reads_right(fd, 8 * MIB, BYTES);
  assert_int_equal(fsync(fd), 0);
  assert_reads_right(fd, 0, BYTES);

  char *mapped = mmap(NULL, BYTES, PROT_WRITE, MAP_SHARED, fd, 0);
  assert_true(mapped != MAP_FAILED);
  mapped[9000]++;
  assert_not_raw(fd, 0, BYTES, "dirty");
  munmap(mapped, BYTES);
}

static void dirty_pages_on_ext4(void **state UNUSED) {
  check_dirty_pages((struct layout){.mkfs = EXT4});
}

static void dirty_pages_on_xfs(void **state UNUSED) {
  check_dirty_pages((struct layout){.mkfs = XFS});
}

static void any_resident_page_without_cachestat(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  faults.cachestat_error = ENOSYS;
  int fd = synced_file("file", BYTES);
  write_random(fd, BYTES - 1, 1);
  assert_not_raw(fd, 0, BYTES, "dirty");
  assert_int_equal(fsync(fd), 0);
  assert_not_raw(fd, 0, BYTES, "dirty");
  sync_and_evict(fd);
  assert_reads_right(fd, 0, BYTES);
}

static void a_dirty_block_that_mincore_cannot_see_is_written_first(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b1024")});
  faults.cachestat_error = ENOSYS;
  int fd = synced_file("file", BYTES);
  write_random(fd, KIB, KIB);
  assert_int_equal(hw_cache_prefix(fd, 0, BYTES), 0);
  assert_reads_right(fd, 0, BYTES);
}

static void a_caller_from_whom_the_cache_is_hidden(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = close_later(hw_file_reopen(synced_file("file", BYTES)));
  faults.cachestat_error = EPERM;
  assert_int_equal(seteuid(65534), 0);
  assert_not_raw(fd, 0, BYTES, "dirty");
}

static void truncate_and_reuse(void) {
  assert_int_equal(ftruncate(victim, 0), 0);
  assert_int_equal(fsync(victim), 0);
  synced_file("another", BYTES);
}

static void punch_hole(void) {
  assert_int_equal(fallocate(victim, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, 4 * KIB), 0);
}

static void overwrite(void) { write_random(victim, 0, 1); }

static void overwrite_and_sync(void) {
  overwrite();
  sync_and_evict(victim);
}

// What e4defrag does. It changes neither the file's size nor its times.
static void defragment(void) {
  int donor = create_file("donor");
  assert_int_equal(fallocate(donor, 0, 0, BYTES), 0);
  struct {
    uint32_t reserved, donor;
    uint64_t start, donor_start, blocks, moved;
  } move = {.donor = (uint32_t)donor, .blocks = BYTES / 4096};
  assert_int_equal(ioctl(victim, _IOWR('f', 15, move), &move), 0);
  sync_and_evict(victim);
}

static void check_race(void (*change)(void), const char *reason) {
  open_volume((struct layout){.mkfs = EXT4});
  victim = synced_file("file", BYTES);
  // An old file, so that a change shows even within one tick of the kernel's clock.
  assert_int_equal(futimens(victim, (struct timespec[]){{1, 0}, {1, 0}}), 0);
  drive.before_read = change;
  assert_not_raw(victim, 0, BYTES, reason);
  assert_int_equal(drive.reads, 1);
}

static void truncation_during_the_read(void **state UNUSED) {
  check_race(truncate_and_reuse, "extents changed");
}

static void hole_punching_during_the_read(void **state UNUSED) {
  check_race(punch_hole, "extents changed");
}

static void defragmentation_during_the_read(void **state UNUSED) {
  check_race(defragment, "extents changed");
}

static void a_write_during_the_read(void **state UNUSED) {
  check_race(overwrite, "pages or extents");
}

static void a_synced_write_during_the_read(void **state UNUSED) {
  check_race(overwrite_and_sync, "the file changed");
}

static void holes_and_the_end_of_the_file(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  victim = synced_file("file", BYTES);
  assert_not_raw(victim, BYTES - 1, 2, "past the end");
  punch_hole();
  assert_int_equal(ftruncate(victim, 2 * BYTES), 0);
  assert_not_raw(victim, 0, BYTES, "hole");
  assert_not_raw(victim, BYTES - 1, 2, "hole");
  assert_not_raw(victim, BYTES, 1, "hole");
  assert_reads_right(victim, 4 * KIB, BYTES - 4 * KIB);
}

static void unwritten_and_delayed_extents(void **state UNUSED) {
  open_volume((struct layout){.mkfs = XFS});
  int fd = create_file("unwritten");
  assert_int_equal(fallocate(fd, 0, 0, BYTES), 0);
  assert_not_raw(fd, 0, BYTES, "unwritten");
  write_random(fd, 0, BYTES);
  assert_not_raw(fd, 0, BYTES, "dirty");
  fd = create_file("delayed");
  write_random(fd, 0, BYTES);
  assert_not_raw(fd, 0, BYTES, "dirty");
  static struct hw_mapping mapping;
  assert_int_equal(hw_extents_map(fd, 0, BYTES, &mapping, &volume.why), -HW_ENOTRAW);
  assert_mentions(volume.why.text, "not allocated");
}

static void add_flag(struct fiemap *map) { map->fm_extents[0].fe_flags |= extent_flag; }

static void every_extent_flag_but_last_and_merged(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", BYTES);
  faults.edit_extents = add_flag;
  for (extent_flag = 1; extent_flag; extent_flag <<= 1) {
    if (extent_flag & (FIEMAP_EXTENT_LAST | FIEMAP_EXTENT_MERGED)) {
      assert_reads_right(fd, 0, BYTES);
    } else {
      assert_not_raw(fd, 0, BYTES, "an extent");
    }
  }
}

static void misalign(struct fiemap *map) { map->fm_extents[0].fe_physical += 100; }

static void move_outside(struct fiemap *map) { map->fm_extents[0].fe_physical += 320 * MIB; }

static void extents_off_the_sectors_or_the_device(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", BYTES);
  faults.edit_extents = misalign;
  assert_not_raw(fd, 0, BYTES, "not aligned");
  faults.edit_extents = move_outside;
  assert_not_raw(fd, 0, BYTES, "outside");
  assert_int_equal(drive.reads, 0);
}

static void inline_data(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-Oinline_data")});
  assert_not_raw(synced_file("file", 40), 0, 40, "inline");
}

static void xfs_reflinks_clean_or_dirty(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.xfs", "-q", "-mreflink=1")});
  int clone = create_file("clone");
  assert_int_equal(ioctl(clone, FICLONE, (long)synced_file("file", BYTES)), 0);
  assert_not_raw(clone, 0, BYTES, "shared");
  write_random(clone, 0, BYTES);
  assert_not_raw(clone, 0, BYTES, "dirty");
  sync_and_evict(clone);
  assert_reads_right(clone, 0, BYTES);
}

static void skip_if_unsupported(int result) {
  if (result < 0 && (errno == EOPNOTSUPP || errno == ENOTTY || errno == EPERM)) {
    print_message("%s\n", strerror(errno));
    skip_because("this kernel lacks the feature, or the process a capability");
  }
  assert_int_equal(result, 0);
}

static void fscrypt(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b4096", "-Oencrypt")});
  int root = close_later(open(volume.folder, O_RDONLY | O_CLOEXEC));
  assert_int_equal(mkdirat(root, "secret", 0700), 0);
  int folder = close_later(openat(root, "secret", O_RDONLY | O_CLOEXEC));
  union {
    struct fscrypt_add_key_arg key;
    uint8_t room[sizeof(struct fscrypt_add_key_arg) + 64];
  } added = {.room = {0}};
  added.key.key_spec.type = FSCRYPT_KEY_SPEC_TYPE_IDENTIFIER;
  added.key.raw_size = 64;
  skip_if_unsupported(ioctl(root, FS_IOC_ADD_ENCRYPTION_KEY, &added));
  struct fscrypt_policy_v2 policy = {.version = FSCRYPT_POLICY_V2,
                                     .contents_encryption_mode = FSCRYPT_MODE_AES_256_XTS,
                                     .filenames_encryption_mode = FSCRYPT_MODE_AES_256_CTS};
  memcpy(policy.master_key_identifier, added.key.key_spec.u.identifier,
         sizeof policy.master_key_identifier);
  assert_int_equal(ioctl(folder, FS_IOC_SET_ENCRYPTION_POLICY, &policy), 0);
  assert_not_raw(synced_file("secret/file", BYTES), 0, BYTES, "encrypted");
}

static void fs_verity(void **state UNUSED) {
  open_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b4096", "-Overity")});
  int writable = synced_file("file", BYTES);
  int fd = close_later(hw_file_reopen(writable));
  assert_int_equal(dup2(fd, writable), writable);  // The file may have no writer.
  struct fsverity_enable_arg request = {
      .version = 1, .hash_algorithm = FS_VERITY_HASH_ALG_SHA256, .block_size = 4096};
  skip_if_unsupported(ioctl(fd, FS_IOC_ENABLE_VERITY, &request));
  assert_not_raw(fd, 0, BYTES, "verity");
}

static void a_file_with_journalled_data(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", BYTES);
  long flags = 0;
  assert_int_equal(ioctl(fd, FS_IOC_GETFLAGS, &flags), 0);
  flags |= FS_JOURNAL_DATA_FL;
  skip_if_unsupported(ioctl(fd, FS_IOC_SETFLAGS, &flags));
  assert_not_raw(fd, 0, BYTES, "journalled");
}

static void dax_and_compressed_files(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  int fd = synced_file("file", BYTES);
  faults = (struct faults){.dax = true};
  assert_not_raw(fd, 0, BYTES, "DAX");
  faults = (struct faults){.file_flags = FS_COMPR_FL};
  assert_not_raw(fd, 0, BYTES, "compressed");
}

static void another_device_and_what_is_no_file(void **state UNUSED) {
  open_volume((struct layout){.mkfs = EXT4});
  assert_not_raw(close_later(hw_file_open(volume.image)), 0, 1, "another device");
  assert_not_raw(close_later(open(volume.folder, O_RDONLY | O_CLOEXEC)), 0, 1, "not a regular");
}

int run_file_refusal_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(dirty_pages_on_ext4),
      TEST(dirty_pages_on_xfs),
      TEST(any_resident_page_without_cachestat),
      TEST(a_dirty_block_that_mincore_cannot_see_is_written_first),
      TEST(a_caller_from_whom_the_cache_is_hidden),
      TEST(truncation_during_the_read),
      TEST(hole_punching_during_the_read),
      TEST(defragmentation_during_the_read),
      TEST(a_write_during_the_read),
      TEST(a_synced_write_during_the_read),
      TEST(holes_and_the_end_of_the_file),
      TEST(unwritten_and_delayed_extents),
      TEST(every_extent_flag_but_last_and_merged),
      TEST(extents_off_the_sectors_or_the_device),
      TEST(inline_data),
      TEST(xfs_reflinks_clean_or_dirty),
      TEST(fscrypt),
      TEST(fs_verity),
      TEST(a_file_with_journalled_data),
      TEST(dax_and_compressed_files),
      TEST(another_device_and_what_is_no_file),
  };
  return cmocka_run_group_tests_name("file refusals", tests, NULL, NULL);
}
