// The page cache's probe, staging and writeback, and I/O priority.
#include <linux/loop.h>

#include "support.h"

#define PAGE ((int64_t)getpagesize())

static int cold_file(const char *const *mkfs, int64_t bytes) {
  mount_volume((struct layout){.mkfs = mkfs});
  return close_later(hw_file_reopen(synced_file("file", bytes)));
}

// Counts pages under I/O too, so a read that was only just started cannot hide.
static int64_t pages_present(int fd, int64_t offset, int64_t length) {
  uint64_t counts[5] = {0};
  if (syscall(451, fd, (int64_t[]){offset, length}, counts, 0) != 0) {
    skip_because("this test needs cachestat");
  }
  return (int64_t)counts[0];
}

static int await(int fd, int64_t offset, int64_t length) {
  return hw_cache_await_read(fd, offset, length, hw_cache_read_limit(fd));
}

static void check_prefixes(void) {
  enum { PAGES = 64 };
  const int64_t size = PAGES * PAGE - 100;
  int fd = cold_file(EXT4, size);
  bool cached[PAGES];
  for (int64_t page = 0; page < PAGES; page++) {
    cached[page] = page == PAGES - 1 || random_below(5) > 0;
    assert_int_equal(await(fd, page * PAGE, cached[page]), 0);
  }
  for (int round = 0; round < 500; round++) {
    int64_t offset = random_below(size + PAGE);
    int64_t length = random_below(8 * PAGE);
    int64_t expected = 0;
    while (expected < length && (offset + expected >= size || cached[(offset + expected) / PAGE])) {
      expected++;
    }
    assert_int_equal(hw_cache_prefix(fd, offset, length), expected);
  }
  assert_int_equal(hw_cache_prefix(fd, size - 1, INT64_MAX - size), INT64_MAX - size);
  assert_int_equal(hw_cache_prefix(fd, -1, 1), -EINVAL);
  assert_int_equal(hw_cache_prefix(fd, 1, INT64_MAX), -EINVAL);
}

static void the_probe_gives_the_cached_prefix(void **state UNUSED) { check_prefixes(); }

static void the_probe_gives_the_cached_prefix_without_cachestat(void **state UNUSED) {
  faults.cachestat_error = ENOSYS;
  check_prefixes();
}

// Of a second probe of a cached range, after the first has learnt what the kernel offers.
static void count_calls_of_a_probe(int cachestat_error) {
  int fd = cold_file(EXT4, MIB);
  assert_int_equal(await(fd, 0, MIB), 0);
  assert_true(cachestat_error || pages_present(fd, 0, MIB) == MIB / PAGE);
  faults.cachestat_error = cachestat_error;
  assert_int_equal(hw_cache_prefix(fd, 0, 1), 1);
  calls = (struct calls){0};
  assert_int_equal(hw_cache_prefix(fd, 100, 64 * KIB), 64 * KIB);
}

static void a_cached_range_takes_one_cachestat(void **state UNUSED) {
  count_calls_of_a_probe(0);
  assert_int_equal(calls.cachestat, 1);
  assert_int_equal(calls.fstat + calls.mincore, 0);
}

static void a_cached_range_takes_one_mincore_on_an_old_kernel(void **state UNUSED) {
  count_calls_of_a_probe(ENOSYS);
  assert_int_equal(calls.mincore, 1);
  assert_int_equal(calls.fstat + calls.cachestat, 0);
}

static void a_cached_range_takes_one_mincore_behind_a_containers_filter(void **state UNUSED) {
  count_calls_of_a_probe(EPERM);
  assert_int_equal(calls.mincore, 1);
  assert_int_equal(calls.fstat + calls.cachestat, 0);
}

static void one_refused_file_does_not_cost_the_others_cachestat(void **state UNUSED) {
  int fd = cold_file(EXT4, MIB);
  assert_int_equal(pages_present(fd, 0, MIB), 0);
  assert_int_equal(hw_cache_prefix(-1, 0, MIB), -EBADF);
  assert_int_equal(seteuid(65534), 0);
  assert_true(hw_cache_prefix(fd, 0, MIB) <= 0);
  assert_int_equal(seteuid(0), 0);
  calls = (struct calls){0};
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), 0);
  assert_int_equal(calls.mincore, 0);
}

static void a_mincore_that_lies_is_never_trusted(void **state UNUSED) {
  int fd = cold_file(EXT4, MIB);
  faults.cachestat_error = ENOSYS;
  assert_int_equal(seteuid(65534), 0);
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), -EPERM);
  assert_int_equal(hw_cache_prefix(fd, 0, INT64_MAX), -EPERM);
  assert_int_equal(hw_cache_prefix(fd, 0, 1), -EPERM);
}

static void the_probe_starts_no_io(void **state UNUSED) {
  int fd = cold_file(EXT4, MIB);
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), 0);
  assert_int_equal(pages_present(fd, 0, MIB), 0);
}

static void the_probe_fails_where_mincore_lies(void **state UNUSED) {
  int fd = cold_file(EXT4, MIB);
  assert_int_equal(seteuid(65534), 0);
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), -EPERM);
  close_later(hw_file_reopen(fd));  // Such a user may still open the file, without O_NOATIME.
}

static void any_user_can_peek_and_a_miss_reads_one_page_at_most(void **state UNUSED) {
  const int64_t size = 200 * PAGE - 100;
  int fd = cold_file(EXT4, size);
  assert_int_equal(await(fd, 0, 20 * PAGE) | await(fd, 21 * PAGE, 9 * PAGE), 0);
  assert_int_equal(await(fd, 100 * PAGE, 100 * PAGE), 0);
  assert_int_equal(posix_fadvise(fd, 0, 0, POSIX_FADV_NORMAL), 0);

  assert_int_equal(seteuid(65534), 0);
  assert_int_equal(hw_cache_stop_readahead(fd), 0);
  // This miss also settles the account of what the thread read above.
  assert_int_equal(hw_cache_peek(fd, 25 * PAGE, 175 * PAGE), 0);
  assert_int_equal(hw_cache_peek(fd, 1, 20 * PAGE - 1), 1);
  assert_int_equal(hw_cache_peek(fd, 100 * PAGE, INT64_MAX - 100 * PAGE), 1);
  assert_int_equal(hw_cache_peek(fd, 50 * PAGE, 0), 1);
  assert_int_equal(hw_cache_peek(fd, -1, 1), -EINVAL);
  assert_int_equal(seteuid(0), 0);
  assert_in_range(pages_present(fd, 30 * PAGE, 70 * PAGE), 0, 1);
  assert_int_equal(hw_cache_peek(fd, 18 * PAGE, 4 * PAGE), 0);
}

static void the_probe_sees_through_overlayfs(void **state UNUSED) {
  assert_int_equal(mkdir("top", 0700) | mkdir("bottom", 0700), 0);
  int below = close_later(open("bottom/file", O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  write_random(below, 0, MIB);
  mount_detached("overlay", "overlay", "lowerdir=top:bottom");
  int root = close_later(open(volume.folder, O_RDONLY | O_CLOEXEC));
  int fd = close_later(openat(root, "file", O_RDONLY | O_CLOEXEC));
  assert_int_equal(hw_cache_prefix(fd, 0, MIB), MIB);
}

static void starting_a_read_submits_all_of_a_long_range_and_no_more(void **state UNUSED) {
  int fd = cold_file(XFS, 48 * MIB);
  int64_t limit = hw_cache_read_limit(fd);
  int64_t length = 2 * limit + 3 * PAGE;
  assert_int_equal(hw_cache_start_read(fd, MIB + 1, length, limit), 0);
  assert_int_equal(pages_present(fd, MIB, length + 1), length / PAGE + 1);
  assert_int_equal(pages_present(fd, 0, 48 * MIB), length / PAGE + 1);
}

static void check_awaiting(const char *const *mkfs) {
  int fd = cold_file(mkfs, 32 * MIB);
  assert_int_equal(await(fd, 0, 0), 0);
  assert_int_equal(await(fd, 0, 20 * MIB), 0);
  // An ordinary reader of the staged range would set off any readahead marker in it.
  int ordinary = create_file("file");
  static uint8_t buffer[64 * KIB];
  for (int64_t at = 0; at < 20 * MIB; at += (int64_t)sizeof buffer) {
    assert_int_equal(pread(ordinary, buffer, sizeof buffer, at), sizeof buffer);
  }
  assert_int_equal(pages_present(fd, 20 * MIB, 12 * MIB), 0);
  assert_int_equal(await(fd, 24 * MIB, 100 * MIB), 0);
  faults.cachestat_error = ENOSYS;  // mincore counts only what is up to date.
  assert_int_equal(hw_cache_prefix(fd, 24 * MIB, 8 * MIB), 8 * MIB);
  assert_int_equal(hw_cache_prefix(fd, 0, 32 * MIB), 20 * MIB);
}

static void awaiting_reads_the_range_and_leaves_no_marker_on_ext4(void **state UNUSED) {
  check_awaiting(EXT4);
}

static void awaiting_reads_the_range_and_leaves_no_marker_on_xfs(void **state UNUSED) {
  check_awaiting(XFS);
}

static void awaiting_works_without_sendfile(void **state UNUSED) {
  faults.no_sendfile = true;
  check_awaiting(EXT4);
}

static void writeback_cleans_its_range_only(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = XFS});
  int writer = create_file("file");
  write_random(writer, 0, 16 * MIB);
  int fd = close_later(hw_file_reopen(writer));
  assert_int_equal(hw_cache_await_writeback(fd, 0, 0), 0);
  assert_int_equal(hw_cache_is_clean(fd, 0, 4 * MIB), 0);
  assert_int_equal(hw_cache_await_writeback(fd, 0, 4 * MIB), 0);
  assert_int_equal(pages_present(fd, 0, 16 * MIB), 16 * MIB / PAGE);
  assert_int_equal(hw_cache_is_clean(fd, 0, 4 * MIB), 1);

  assert_int_equal(hw_cache_start_writeback(fd, 4 * MIB, 4 * MIB), 0);
  // This flag waits for writes under way, and starts none.
  assert_int_equal(sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE), 0);
  assert_int_equal(hw_cache_is_clean(fd, 4 * MIB, 4 * MIB), 1);
  assert_int_equal(hw_cache_is_clean(fd, 12 * MIB, 4 * MIB), 0);
}

static void awaiting_writeback_leaves_the_error_for_the_writer(void **state UNUSED) {
  mount_volume((struct layout){.mkfs = COMMAND("mkfs.ext4", "-q", "-b4096", "-O^has_journal")});
  int writer = synced_file("file", MIB);
  int fd = close_later(hw_file_reopen(writer));
  write_random(writer, 0, MIB);
  // The loop device shrinks under the filesystem, so that writes fail.
  int image = close_later(open(volume.image, O_WRONLY | O_CLOEXEC));
  assert_int_equal(ftruncate(image, 4 * KIB), 0);
  assert_int_equal(ioctl(volume.loop, LOOP_SET_CAPACITY, NULL), 0);
  assert_int_equal(hw_cache_await_writeback(fd, 0, MIB), -EIO);
  assert_int_equal(sync_file_range(writer, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE), -1);
  assert_int_equal(errno, EIO);
}

static void a_hint_is_dropped_on_a_kernel_that_knows_none(void **state UNUSED) {
  const int best_effort = 2 << 13 | 5;
  int before = hw_ioprio_get();
  faults.no_priority_hints = true;
  assert_int_equal(hw_ioprio_set(best_effort | 3 << 3), 0);
  assert_int_equal(hw_ioprio_get(), best_effort);
  assert_int_equal(hw_ioprio_set(1 << 16), -EINVAL);
  assert_int_equal(hw_ioprio_set(before), 0);
}

int run_cache_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_probe_gives_the_cached_prefix),
      TEST(the_probe_gives_the_cached_prefix_without_cachestat),
      TEST(a_cached_range_takes_one_cachestat),
      TEST(a_cached_range_takes_one_mincore_on_an_old_kernel),
      TEST(a_cached_range_takes_one_mincore_behind_a_containers_filter),
      TEST(one_refused_file_does_not_cost_the_others_cachestat),
      TEST(a_mincore_that_lies_is_never_trusted),
      TEST(the_probe_starts_no_io),
      TEST(the_probe_fails_where_mincore_lies),
      TEST(any_user_can_peek_and_a_miss_reads_one_page_at_most),
      TEST(the_probe_sees_through_overlayfs),
      TEST(starting_a_read_submits_all_of_a_long_range_and_no_more),
      TEST(awaiting_reads_the_range_and_leaves_no_marker_on_ext4),
      TEST(awaiting_reads_the_range_and_leaves_no_marker_on_xfs),
      TEST(awaiting_works_without_sendfile),
      TEST(writeback_cleans_its_range_only),
      TEST(awaiting_writeback_leaves_the_error_for_the_writer),
      TEST(a_hint_is_dropped_on_a_kernel_that_knows_none),
  };
  return cmocka_run_group_tests_name("cache", tests, NULL, NULL);
}
