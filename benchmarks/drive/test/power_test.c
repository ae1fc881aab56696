#include "power.h"

#include <errno.h>
#include <string.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

enum { SECTORS = 256, BYTES = SECTORS * POWER_SECTOR_BYTES, ROOM_BYTES = 4 * BYTES };

static int set_up(void **state) {
  *state = image_new(BYTES, ROOM_BYTES);
  return *state == NULL;
}

static int tear_down(void **state) {
  image_free(*state);
  return 0;
}

static int fill(struct power *power, struct image *image, uint8_t value) {
  static uint8_t bytes[BYTES];
  memset(bytes, value, BYTES);
  return power_write(power, image, 0, bytes, BYTES);
}

static int sectors_of(const struct image *image, uint8_t value) {
  uint8_t sector[POWER_SECTOR_BYTES];
  memset(sector, value, sizeof sector);
  int count = 0;
  for (uint64_t at = 0; at < BYTES; at += sizeof sector) {
    struct iovec part;
    assert_int_equal(image_view(image, at, sizeof sector, &part, 1), 1);
    count += memcmp(part.iov_base, sector, sizeof sector) == 0;
  }
  return count;
}

static void flush_1_write_2_and_3_and_cut(struct image *image, bool is_volatile, uint64_t seed) {
  struct power power = {.is_volatile = is_volatile};
  assert_int_equal(fill(&power, image, 1), 0);
  power_flush(&power, power.writes);
  assert_int_equal(fill(&power, image, 2), 0);
  assert_int_equal(fill(&power, image, 3), 0);
  assert_int_equal(power_cut(&power, image, seed), 0);
  assert_int_equal(fill(&power, image, 4), -EIO);
}

static void a_cut_leaves_what_was_flushed(void **state) {
  flush_1_write_2_and_3_and_cut(*state, true, 0);
  assert_int_equal(sectors_of(*state, 1), SECTORS);
}

static void a_flush_does_not_cover_a_write_that_came_while_it_ran(void **state) {
  struct power power = {.is_volatile = true};
  assert_int_equal(fill(&power, *state, 1), 0);
  uint64_t writes_before = power.writes;
  assert_int_equal(fill(&power, *state, 2), 0);
  power_flush(&power, writes_before);
  assert_int_equal(power_cut(&power, *state, 0), 0);
  assert_int_equal(sectors_of(*state, 1), SECTORS);
}

static void a_seeded_cut_tears_writes(void **state) {
  for (uint64_t seed = 1; seed <= 4; seed++) {
    flush_1_write_2_and_3_and_cut(*state, true, seed);
    assert_in_range(sectors_of(*state, 1), SECTORS / 8, SECTORS * 7 / 8);
    assert_int_equal(sectors_of(*state, 1) + sectors_of(*state, 3), SECTORS);
  }
}

static void a_power_safe_drive_loses_nothing(void **state) {
  flush_1_write_2_and_3_and_cut(*state, false, 0);
  assert_int_equal(sectors_of(*state, 3), SECTORS);
}

static void writes_that_left_the_cache_last(void **state) {
  struct power power = {.is_volatile = true};
  assert_int_equal(fill(&power, *state, 1), 0);
  for (int i = 0; i < POWER_CACHE_BYTES / BYTES; i++) {
    assert_int_equal(fill(&power, *state, 2), 0);
  }
  assert_int_equal(power_cut(&power, *state, 0), 0);
  assert_int_equal(sectors_of(*state, 1), SECTORS);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_cut_leaves_what_was_flushed),
      TEST(a_flush_does_not_cover_a_write_that_came_while_it_ran),
      TEST(a_seeded_cut_tears_writes),
      TEST(a_power_safe_drive_loses_nothing),
      TEST(writes_that_left_the_cache_last),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
