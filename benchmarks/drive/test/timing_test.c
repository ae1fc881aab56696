#include "timing.h"

#include <stdlib.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

enum { KIB_64 = 65536, KIB_512 = 524288, US = 1000, MS = 1000000 };

struct rig {
  struct timing timing;
  int64_t now_ns;
  uint64_t offset;
};

static int set_up(void **state) {
  struct rig *rig = calloc(1, sizeof *rig);
  *state = rig;
  if (rig != NULL) {
    rig->timing.kind = TIMING_BUFFERED;
    rig->timing.platter = model_new(64ULL << 30U);
  }
  return rig == NULL;
}

static int tear_down(void **state) {
  model_free(((struct rig *)*state)->timing.platter);
  free(*state);
  return 0;
}

// Gives the drive the next command in sequence, and returns how long it took.
static int64_t run(struct rig *rig, uint32_t bytes, uint32_t flags) {
  struct model_command command = {7, rig->offset, bytes, flags};
  int64_t start_ns = rig->now_ns;
  rig->offset += bytes;
  assert_int_equal(timing_submit(&rig->timing, &command, start_ns), 0);
  do {
    rig->now_ns = timing_due_ns(&rig->timing);
    assert_true(rig->now_ns >= start_ns);
  } while (timing_complete(&rig->timing, &command) != 0);
  assert_int_equal(command.id, 7);
  return rig->now_ns - start_ns;
}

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
}

static void a_flush_a_read_or_a_rest_empties_the_buffer(void **state) {
  struct rig *rig = *state;
  stage(rig, 180);
  assert_in_range(run(rig, 0, TIMING_FLUSH), 46 * MS, 60 * MS);
  assert_int_equal(run(rig, 0, TIMING_FLUSH), 0);
  assert_int_equal(timing_counters(&rig->timing).written_bytes, rig->offset);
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
    rig->offset += 1U << 30U;
  }
  assert_true(run(rig, 4096, MODEL_WRITE) + run(rig, 0, TIMING_FLUSH) > 100L * MS);
}

static void without_the_buffer_a_write_takes_the_platters_time(void **state) {
  struct rig *rig = *state;
  rig->timing.kind = TIMING_PLATTER;
  assert_int_equal(run(rig, 180000, MODEL_WRITE), MS);
  assert_int_equal(run(rig, 0, TIMING_FLUSH), 0);
}

static void the_ssd_pauses_and_keeps_up_1500_mb_a_second(void **state) {
  struct rig *rig = *state;
  rig->timing.kind = TIMING_SSD;
  uint64_t pauses = 0;
  for (int i = 0; i < 20000; i++) {
    int64_t took_ns = run(rig, KIB_512, MODEL_WRITE);
    pauses += took_ns > MS;
    assert_true(took_ns > MS ? took_ns < 10L * MS : labs(took_ns - 260L * US) <= 26L * US);
  }
  assert_int_equal(pauses, rig->timing.flash.pauses);
  assert_in_range(rig->offset * 1000 / (uint64_t)rig->now_ns, 1490, 1510);
}

static void the_ssds_commands_queue(void **state) {
  struct timing *timing = &((struct rig *)*state)->timing;
  timing->kind = TIMING_SSD;
  for (uint64_t i = 1; i <= 8; i++) {
    assert_int_equal(timing_submit(timing, &(struct model_command){i, 0, KIB_512, 0}, 0), 0);
  }
  for (uint64_t i = 1; i <= 8; i++) {
    struct model_command done;
    assert_in_range(timing_due_ns(timing), i * 234 * US, i * 286 * US);
    assert_int_equal(timing_complete(timing, &done), 0);
    assert_int_equal(done.id, i);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(writes_are_fast_and_then_slow_and_middle_in_turn),
      TEST(a_flush_a_read_or_a_rest_empties_the_buffer),
      TEST(scattered_writes_pay_for_their_seeks),
      TEST(without_the_buffer_a_write_takes_the_platters_time),
      TEST(the_ssd_pauses_and_keeps_up_1500_mb_a_second),
      TEST(the_ssds_commands_queue),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
