#include "rig.h"

static void the_ssd_pauses_and_keeps_up_1500_mb_a_second(void **state) {
  struct rig *rig = *state;
  uint64_t pauses = 0;
  for (int i = 0; i < 20000; i++) {
    int64_t took_ns = run(rig, KIB_512, MODEL_WRITE);
    pauses += took_ns > MS;
    assert_true(took_ns > MS ? took_ns < 10L * MS : labs(took_ns - 260L * US) <= 26L * US);
  }
  assert_int_equal(pauses, counter(rig, "gc_pauses"));
  assert_in_range(rig->offset * 1000 / (uint64_t)rig->now_ns, 1490, 1510);
}

static void the_ssds_commands_queue(void **state) {
  struct rig *rig = *state;
  for (uint64_t i = 1; i <= 8; i++) {
    submit(rig, (struct model_command){i, 0, KIB_512, 0});
  }
  for (uint64_t i = 1; i <= 8; i++) {
    assert_int_equal(complete(rig), i);
    assert_in_range(rig->now_ns, i * 234 * US, i * 286 * US);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_ssd_pauses_and_keeps_up_1500_mb_a_second, "ssd"),
      TEST(the_ssds_commands_queue, "ssd"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
