// The supervisor's floor, on a count of ticks.
#include "../../supervisor/c/supervisor.h"
#include "support.h"

enum { SECOND = 1000 / TICK_MILLIS, HOUR = 3600 * SECOND };

// The share of an hour that is lifted, if a request in class IDLE waits so many ticks.
static int lifted_percent(int wait) {
  struct floor floor = {0};
  int lifted = 0;
  for (int tick = 0, waiting = wait; tick < HOUR; tick++) {
    const bool was_lifted = floor.lifted;
    const bool held = waiting > 0;
    lifted += was_lifted && !held;
    const bool stays = floor_tick(&floor, held);
    waiting = held ? waiting - 1 : (int)!stays * wait;
  }
  return 100 * lifted / HOUR;
}

static void a_family_that_is_held_up_is_lifted_about_a_fifth_of_the_time(void **state) {
  (void)state;
  for (int wait = SECOND; wait <= 10 * SECOND; wait++) {
    assert_in_range(lifted_percent(wait), 16, 20);
  }
}

static void one_that_moves_is_never_lifted(void **state) {
  (void)state;
  assert_int_equal(lifted_percent(0), 0);
}

static void a_long_stall_earns_only_a_short_run(void **state) {
  (void)state;
  struct floor floor = {0};
  for (int tick = 0; tick < HOUR; tick++) {
    (void)floor_tick(&floor, true);
  }
  int run = 1;
  while (floor_tick(&floor, false)) {
    run++;
  }
  assert_int_equal(run, 3 * SECOND);
}

int run_floor_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_family_that_is_held_up_is_lifted_about_a_fifth_of_the_time),
      TEST(one_that_moves_is_never_lifted),
      TEST(a_long_stall_earns_only_a_short_run),
  };
  return cmocka_run_group_tests_name("floor", tests, NULL, NULL);
}
