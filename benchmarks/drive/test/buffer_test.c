#include "buffer.h"

#include "rig.h"

// Writes until one is slow, and returns how many came before it.
static int stage(struct rig *rig, int usual_us) {
  for (int writes = 0;; writes++) {
    int64_t took_ns = run(rig, KIB_64, MODEL_WRITE);
    if (took_ns > MS) {
      assert_in_range(took_ns, 10800 * US, 13200 * US);
      return writes;
    }
    assert_in_range(took_ns, usual_us * 900, usual_us * 1100);
  }
}

static void writes_are_fast_and_then_slow_and_middle_in_turn(void **state) {
  assert_in_range(stage(*state, 180), 253, 259);
  for (int i = 0; i < 10; i++) {
    assert_in_range(stage(*state, 280), 126, 130);
  }
  assert_int_equal(counter(*state, "slow_writes"), 11);
}

static void a_flush_a_read_or_a_rest_empties_the_buffer(void **state) {
  struct rig *rig = *state;
  stage(rig, 180);
  assert_in_range(run(rig, 0, MODEL_FLUSH), 46 * MS, 60 * MS);
  assert_int_equal(run(rig, 0, MODEL_FLUSH), DISK_COMMAND_NS);
  assert_int_equal(counter(rig, "written_bytes"), rig->offset);
  assert_in_range(stage(rig, 180), 253, 259);
  assert_in_range(run(rig, 4096, 0), 46 * MS, 70 * MS);
  assert_in_range(stage(rig, 180), 253, 259);
  rig->now_ns += 50L * MS;
  assert_in_range(stage(rig, 280), 126, 130);
  rig->now_ns += 60L * MS;
  assert_in_range(stage(rig, 180), 253, 259);
}

static void scattered_writes_pay_for_their_seeks(void **state) {
  struct rig *rig = *state;
  for (int i = 0; i < BUFFER_MOST_RUNS; i++) {
    assert_in_range(run(rig, 4096, MODEL_WRITE), 31 * US, 39 * US);
    rig->offset += GIB;
  }
  assert_true(run(rig, 4096, MODEL_WRITE) + run(rig, 0, MODEL_FLUSH) > 100L * MS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(writes_are_fast_and_then_slow_and_middle_in_turn, "write-buffer"),
      TEST(a_flush_a_read_or_a_rest_empties_the_buffer, "write-buffer"),
      TEST(scattered_writes_pay_for_their_seeks, "write-buffer"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
