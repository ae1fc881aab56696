#include "faults.h"

#include <errno.h>
#include <string.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

static const int64_t LONGEST_NS = FAULTS_LONGEST_HOLD_SECONDS * 1000000000LL;

static int order(struct faults *faults, const char *text) {
  return faults_order(faults, text, strlen(text), 0);
}

static void a_freeze_holds_every_reply_but_not_for_ever(void **state) {
  (void)state;
  struct faults faults = {0};
  assert_false(faults_hold(&faults, false, 0));
  assert_int_equal(order(&faults, "freeze\n"), 0);
  assert_true(faults_hold(&faults, false, LONGEST_NS - 1));
  assert_true(faults_hold(&faults, true, LONGEST_NS - 1));
  assert_false(faults_hold(&faults, false, LONGEST_NS));
}

static void each_order_replaces_the_one_before(void **state) {
  (void)state;
  struct faults faults = {0};
  assert_int_equal(order(&faults, "sgio hold"), 0);
  assert_true(faults_hold(&faults, true, 0));
  assert_false(faults_hold(&faults, false, 0));
  assert_int_equal(order(&faults, "bad 4096 8192"), 0);
  assert_false(faults_hold(&faults, true, 0));
  assert_int_equal(order(&faults, "none"), 0);
  assert_false(faults_spoil(&faults, 4096, 512));
}

static void bad_sectors_spoil_only_the_commands_that_touch_them(void **state) {
  (void)state;
  struct faults faults = {0};
  assert_int_equal(order(&faults, "bad 4096 8192"), 0);
  assert_false(faults_spoil(&faults, 0, 4096));
  assert_true(faults_spoil(&faults, 0, 4608));
  assert_true(faults_spoil(&faults, 7680, 4096));
  assert_false(faults_spoil(&faults, 8192, 512));
}

static void an_abort_fails_one_read(void **state) {
  (void)state;
  struct faults faults = {0};
  assert_false(faults_abort_read(&faults));
  assert_int_equal(order(&faults, "abort"), 0);
  assert_true(faults_abort_read(&faults));
  assert_false(faults_abort_read(&faults));
}

static void a_wrong_order_changes_nothing(void **state) {
  (void)state;
  const char *const wrong[] = {"", "sgio", "bad", "bad 5", "bad 9 5", "bad 0 -1", "bad 0 9 x"};
  struct faults faults = {0};
  assert_int_equal(order(&faults, "freeze"), 0);
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    assert_int_equal(order(&faults, wrong[i]), -EINVAL);
  }
  assert_true(faults_hold(&faults, false, 0));
}

static void a_slow_drives_clock_falls_behind_and_never_goes_back(void **state) {
  (void)state;
  struct faults faults = {0};
  assert_int_equal(faults_model_ns(&faults, 1000), 1000);
  assert_int_equal(faults_order(&faults, "slow 10", 7, 1000), 0);
  assert_int_equal(faults_model_ns(&faults, 2000), 1100);
  assert_int_equal(faults_real_ns(&faults, 5), 50);
  assert_int_equal(faults_order(&faults, "slow 0", 6, 1500), -EINVAL);
  assert_int_equal(faults_order(&faults, "slow 101", 8, 1500), -EINVAL);
  assert_int_equal(faults_order(&faults, "none", 4, 2000), 0);
  assert_int_equal(faults_model_ns(&faults, 2500), 1600);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_freeze_holds_every_reply_but_not_for_ever),
      cmocka_unit_test(each_order_replaces_the_one_before),
      cmocka_unit_test(bad_sectors_spoil_only_the_commands_that_touch_them),
      cmocka_unit_test(a_slow_drives_clock_falls_behind_and_never_goes_back),
      cmocka_unit_test(an_abort_fails_one_read),
      cmocka_unit_test(a_wrong_order_changes_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
