#include "model.h"

#include <errno.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

static const uint64_t GIB = 1ULL << 30U;
enum { KIB_64 = 65536, MIB = 1 << 20, MS = 1000000 };

static int set_up(void **state) {
  *state = model_new(64 * GIB);
  return *state == NULL;
}

static int tear_down(void **state) {
  model_free(*state);
  return 0;
}

static void submit(struct model *model, struct model_command command, int64_t now_ns) {
  assert_int_equal(model_submit(model, &command, now_ns), 0);
}

static uint64_t complete(struct model *model) {
  struct model_command done;
  assert_int_equal(model_complete(model, &done), 0);
  return done.id;
}

static void a_slower_drive_transfers_at_its_own_speed(void **state) {
  assert_int_equal(model_set_speed(*state, 0), -EINVAL);
  assert_int_equal(model_set_speed(*state, 20000000), 0);
  submit(*state, (struct model_command){0, 0, 1000000, 0}, 0);
  assert_int_equal(model_due_ns(*state), 50 * MS);
}

static void idle_random_reads_take_13_ms_and_20_at_p95(void **state) {
  enum { READS = 20000 };
  uint64_t random = 1;
  int64_t total_ns = 0;
  int over_19 = 0;
  int over_21 = 0;
  for (int64_t i = 0; i < READS; i++) {
    random = random * 6364136223846793005ULL + 1442695040888963407ULL;
    submit(*state, (struct model_command){0, (random >> 44U) * KIB_64, KIB_64, 0}, i * 100 * MS);
    int64_t took_ns = model_due_ns(*state) - i * 100 * MS;
    complete(*state);
    total_ns += took_ns;
    over_19 += took_ns > 19LL * MS;
    over_21 += took_ns > 21LL * MS;
  }
  assert_in_range(total_ns / READS, 12800000, 13200000);
  assert_true(over_19 > READS / 20 && over_21 < READS / 20);
}

static void a_late_continuation_loses_no_turn(void **state) {
  int64_t now = 0;
  for (uint64_t i = 0; i < 100; i++) {
    submit(*state, (struct model_command){i, i * 1800000, 1800000, MODEL_WRITE}, now);
    assert_int_equal(model_due_ns(*state), now + 10LL * MS);
    now += 11LL * MS;
    complete(*state);
  }
  const struct model_counters *counters = model_counters(*state);
  assert_int_equal(counters->written_bytes, MODEL_BYTES_PER_SECOND);
  assert_int_equal(counters->busy_ns, 1000LL * MS);
  assert_int_equal(counters->seeks + counters->read_bytes, 0);
}

static void reading_a_sector_again_takes_one_turn(void **state) {
  submit(*state, (struct model_command){0, GIB, 512, 0}, 0);
  submit(*state, (struct model_command){1, GIB, 512, 0}, 0);
  int64_t first_ns = model_due_ns(*state);
  complete(*state);
  assert_int_equal(model_due_ns(*state) - first_ns, 1000 * MS / MODEL_TURNS_PER_SECOND);
}

static void high_goes_before_nearest_but_interrupts_nothing(void **state) {
  submit(*state, (struct model_command){0, 0, MIB, 0}, 0);
  int64_t due_ns = model_due_ns(*state);
  submit(*state, (struct model_command){1, MIB, MIB, 0}, 1);
  submit(*state, (struct model_command){2, 63 * GIB + MIB, MIB, 0}, 2);
  submit(*state, (struct model_command){3, 63 * GIB, MIB, MODEL_HIGH}, 3);
  assert_int_equal(model_due_ns(*state), due_ns);
  assert_int_equal(complete(*state), 0);
  assert_int_equal(complete(*state), 3);
  assert_int_equal(complete(*state), 2);
  assert_int_equal(complete(*state), 1);
  assert_int_equal(model_counters(*state)->priority_commands, 1);
  assert_int_equal(model_counters(*state)->seeks, 2);
}

static void high_takes_the_next_free_tag(void **state) {
  for (uint64_t i = 0; i < MODEL_TAGS + 8; i++) {
    submit(*state, (struct model_command){i, i * MIB, MIB, 0}, 0);
  }
  submit(*state, (struct model_command){99, 60 * GIB, KIB_64, MODEL_HIGH}, 1);
  assert_int_equal(model_counters(*state)->tag_waits, 9);
  assert_int_equal(complete(*state), 0);
  assert_int_equal(complete(*state), 99);
}

static void the_drive_cannot_see_a_command_without_a_tag(void **state) {
  for (uint64_t i = 0; i <= MODEL_TAGS; i++) {
    submit(*state, (struct model_command){i, i == 0 ? 0 : (20 + i) * GIB, MIB, 0}, 0);
  }
  submit(*state, (struct model_command){99, MIB, MIB, 0}, 0);
  assert_int_equal(complete(*state), 0);
  assert_int_not_equal(complete(*state), 99);
}

static void a_stream_starves_a_far_read_for_one_second(void **state) {
  submit(*state, (struct model_command){0, 0, MIB, 0}, 0);
  submit(*state, (struct model_command){1, 60 * GIB, KIB_64, 0}, 0);
  int64_t now = 0;
  uint64_t done = 0;
  for (uint64_t i = 1; done == 0 && i < 1000; i++) {
    submit(*state, (struct model_command){0, i * MIB, MIB, 0}, now);
    now = model_due_ns(*state);
    done = complete(*state);
  }
  assert_in_range(now, 1000LL * MS, 1030LL * MS);
}

static void a_late_caller_does_not_let_a_command_start_before_it_arrived(void **state) {
  submit(*state, (struct model_command){0, 0, MIB, 0}, 0);
  submit(*state, (struct model_command){1, 9 * GIB, MIB, 0}, 0);
  submit(*state, (struct model_command){2, MIB, MIB, MODEL_HIGH}, 500LL * MS);
  assert_int_equal(complete(*state), 0);
  assert_int_equal(complete(*state), 1);
  assert_true(model_due_ns(*state) > 500LL * MS);
}

static void bad_commands_are_refused(void **state) {
  struct model_command command = {0, 64 * GIB - 512, 1024, 0};
  assert_int_equal(model_complete(*state, &command), -ENOENT);
  assert_int_equal(model_submit(*state, &command, 0), -EINVAL);
  command.offset_bytes = UINT64_MAX;
  assert_int_equal(model_submit(*state, &command, 0), -EINVAL);
  command.offset_bytes = 0;
  for (int i = 0; i < MODEL_MOST_COMMANDS; i++) {
    submit(*state, command, 0);
  }
  assert_int_equal(model_submit(*state, &command, 0), -EBUSY);
  assert_null(model_new(0));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_slower_drive_transfers_at_its_own_speed),
      TEST(idle_random_reads_take_13_ms_and_20_at_p95),
      TEST(a_late_continuation_loses_no_turn),
      TEST(reading_a_sector_again_takes_one_turn),
      TEST(high_goes_before_nearest_but_interrupts_nothing),
      TEST(high_takes_the_next_free_tag),
      TEST(the_drive_cannot_see_a_command_without_a_tag),
      TEST(a_stream_starves_a_far_read_for_one_second),
      TEST(a_late_caller_does_not_let_a_command_start_before_it_arrived),
      TEST(bad_commands_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
