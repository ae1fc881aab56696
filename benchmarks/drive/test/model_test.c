// The queue, and what holds for every kind. DriveKindsTest.java has what sets the kinds apart.
#include <errno.h>

#include "jitter.h"
#include "rig.h"

static void a_slowed_drive_has_one_speed_and_a_cache_in_proportion(void **state) {
  (void)state;
  struct rig rig = rig_new("sata", 18);
  assert_int_equal(run(&rig, 900000, 0), 50 * MS);
  rig.offset = 63 * GIB;
  run(&rig, 900000, 0);
  assert_int_equal(run(&rig, 900000, 0), 50 * MS);
  for (int i = 0; i < 100; i++) {
    run(&rig, KIB_512, MODEL_WRITE);
  }
  assert_in_range(run(&rig, 0, MODEL_FLUSH), 340 * MS, 410 * MS);
  model_free(rig.model);
}

static void idle_random_reads_take_13_ms_and_20_at_p95(void **state) {
  enum { READS = 20000 };
  struct rig *rig = *state;
  int64_t total_ns = 0;
  int over_19 = 0;
  int over_21 = 0;
  for (int i = 0; i < READS; i++) {
    rig->now_ns += 100L * MS;
    rig->offset = (jitter_mix((uint64_t)i) >> 44U) * KIB_64;
    int64_t took_ns = run(rig, KIB_64, 0);
    total_ns += took_ns;
    over_19 += took_ns > 19LL * MS;
    over_21 += took_ns > 21LL * MS;
  }
  assert_in_range(total_ns / READS, 12800000, 13200000);
  assert_true(over_19 > READS / 20 && over_21 < READS / 20);
}

static void a_stream_is_busy_for_its_transfer_time_however_much_was_read_ahead(void **state) {
  struct rig *rig = *state;
  for (int i = 0; i < 200; i++) {
    run(rig, 1200000, 0);
    rig->now_ns += i % 7L * MS;
  }
  assert_in_range(counter(rig, "busy_ns"), 999 * MS, 1050 * MS);
  assert_int_equal(counter(rig, "seeks"), 0);
}

static void high_goes_before_nearest_but_interrupts_nothing(void **state) {
  submit(*state, (struct model_command){0, 0, MIB, 0});
  submit(*state, (struct model_command){1, MIB, MIB, 0});
  submit(*state, (struct model_command){2, 63 * GIB + MIB, MIB, 0});
  submit(*state, (struct model_command){3, 63 * GIB, MIB, MODEL_HIGH});
  assert_int_equal(complete(*state), 0);
  assert_int_equal(complete(*state), 3);
  assert_int_equal(complete(*state), 2);
  assert_int_equal(complete(*state), 1);
  assert_int_equal(counter(*state, "priority_commands"), 1);
  assert_int_equal(counter(*state, "seeks"), 2);
}

static void high_takes_the_next_free_tag(void **state) {
  for (uint64_t i = 0; i < DISK_TAGS + 8; i++) {
    submit(*state, (struct model_command){i, i * MIB, MIB, 0});
  }
  submit(*state, (struct model_command){99, 60 * GIB, KIB_64, MODEL_HIGH});
  assert_int_equal(counter(*state, "tag_waits"), 9);
  assert_int_equal(complete(*state), 0);
  assert_int_equal(complete(*state), 99);
}

static void the_drive_cannot_see_a_command_without_a_tag(void **state) {
  for (uint64_t i = 0; i <= DISK_TAGS; i++) {
    submit(*state, (struct model_command){i, i == 0 ? 0 : (20 + i) * GIB, MIB, 0});
  }
  submit(*state, (struct model_command){99, MIB, MIB, 0});
  assert_int_equal(complete(*state), 0);
  assert_int_not_equal(complete(*state), 99);
}

static void a_stream_starves_a_far_read_for_one_second(void **state) {
  struct rig *rig = *state;
  submit(rig, (struct model_command){0, 0, MIB, 0});
  submit(rig, (struct model_command){0, MIB, MIB, 0});
  submit(rig, (struct model_command){1, 60 * GIB, KIB_64, 0});
  for (uint64_t i = 2; complete(rig) == 0; i++) {
    submit(rig, (struct model_command){0, i * MIB, MIB, 0});
  }
  assert_in_range(rig->now_ns, 1000LL * MS, 1030LL * MS);
}

static void bad_commands_are_refused(void **state) {
  struct model *model = ((struct rig *)*state)->model;
  const struct model_command bad[] = {{0, 64 * GIB - 512, 1024, 0},
                                      {0, UINT64_MAX, 1024, 0},
                                      {0, 0, 0, MODEL_WRITE},
                                      {0, 0, MODEL_MOST_BYTES + 1, 0},
                                      {0, 0, 512, MODEL_FLUSH}};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    assert_int_equal(model_submit(model, &bad[i], 0), -EINVAL);
  }
  struct model_command command = {0, 0, 512, 0};
  assert_int_equal(model_next(model, MODEL_NEVER, &command), -1);
  assert_int_equal(model_submit(model, &command, -1), -EINVAL);
  for (int i = 0; i < MODEL_MOST_COMMANDS; i++) {
    submit(*state, command);
  }
  assert_int_equal(model_submit(model, &command, 0), -EBUSY);
  assert_null(model_new("sata", 0, 0));
  assert_null(model_new("sas", GIB, 0));
  assert_null(model_new("sata", GIB, MODEL_MOST_MB_S + 1));
}

static void a_varied_drive_is_slower_in_proportion(void **state) {
  struct rig *usual = *state;
  struct rig slow = rig_new("no-cache", 0);
  assert_int_equal(model_vary(slow.model, 0, 1, 1), -EINVAL);
  assert_int_equal(model_vary(slow.model, 0.5, 2, 1), 0);
  run(usual, MIB, 0);
  run(&slow, MIB, 0);
  assert_in_range(run(&slow, MIB, 0) * 100 / run(usual, MIB, 0), 199, 201);
  slow.offset = 63 * GIB;
  assert_in_range(run(&slow, KIB_64, 0), 29 * MS, 40 * MS);
  assert_int_equal(model_vary(slow.model, 1, 1, 1), -EINVAL);
  model_free(slow.model);
}

enum { COMMANDS = 600 };

struct history {
  struct model_command commands[COMMANDS];
  int64_t sent_ns[COMMANDS];
  int64_t end_ns[COMMANDS];
};

// Four streams that now and then jump or step back, with a mix and a pace that the seed chooses.
static void make_up(struct history *history, uint64_t seed) {
  uint64_t draws = seed << 32U;
  uint64_t streams[4] = {0, GIB, 63 * GIB, 63 * GIB + MIB};
  int64_t gap_ns = 10L * US << seed % 12;
  for (uint64_t i = 0; i < COMMANDS; i++) {
    uint64_t chance = jitter_mix(++draws);
    uint64_t *at = &streams[chance % 4];
    uint32_t bytes = (uint32_t)(512 + (chance >> 32U) % (1024U << (chance >> 2U) % 12));
    uint32_t flags = (chance >> 8U) % 8 < seed % 9 ? MODEL_WRITE : 0;
    flags |= flags == 0 && (chance >> 12U) % 5 == 0 ? MODEL_HIGH : 0;
    *at = (chance >> 16U) % 7 < seed % 7 ? jitter_mix(chance) % (63 * GIB) : *at;
    history->commands[i] = seed % 2 == 0 && (chance >> 20U) % 50 == 0
                               ? (struct model_command){i, 0, 0, MODEL_FLUSH}
                               : (struct model_command){i, *at, bytes, flags};
    *at += (chance >> 28U) % 8 == 0 ? bytes / 2 : bytes;
    history->sent_ns[i] = (i == 0 ? 0 : history->sent_ns[i - 1]) + jitter(&draws, gap_ns, 100);
  }
}

static void take_ends(struct rig *rig, struct history *history, int64_t until_ns) {
  struct model_command done;
  for (int64_t end_ns; (end_ns = model_next(rig->model, until_ns, &done)) >= 0;) {
    assert_int_equal(history->end_ns[done.id], 0);
    assert_true(end_ns > history->sent_ns[done.id] && end_ns <= until_ns);
    history->end_ns[done.id] = end_ns;
  }
}

static void play(const char *kind, uint64_t seed, bool is_prompt, struct history *history) {
  struct rig rig = rig_new(kind, seed % 5 == 0 ? 1 + seed % 3 * 10 : 0);
  *history = (struct history){0};
  make_up(history, seed);
  uint64_t bytes = 0;
  for (size_t i = 0; i < COMMANDS; i++) {
    rig.now_ns = history->sent_ns[i];
    take_ends(&rig, history, is_prompt ? rig.now_ns : 0);
    submit(&rig, history->commands[i]);
    bytes += history->commands[i].length_bytes;
  }
  take_ends(&rig, history, MODEL_NEVER);
  assert_int_equal(counter(&rig, "commands"), COMMANDS);
  assert_int_equal(counter(&rig, "read_bytes") + counter(&rig, "written_bytes"), bytes);
  assert_int_equal(counter(&rig, "cached_bytes"), 0);
  model_free(rig.model);
}

static void any_work_ends_once_in_the_same_time_and_no_flush_passes_a_write(void **state) {
  (void)state;
  const char *kinds[] = {"sata",    "sata-drain",   "no-cache", "stripe",
                         "network", "write-buffer", "ssd"};
  static struct history prompt;
  static struct history late;
  for (uint64_t seed = 0; seed < 24; seed++) {
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
      play(kinds[kind], seed, true, &prompt);
      play(kinds[kind], seed, false, &late);
      assert_memory_equal(prompt.end_ns, late.end_ns, sizeof late.end_ns);
      int64_t written_ns = 0;
      for (size_t i = 0; i < COMMANDS; i++) {
        uint32_t flags = prompt.commands[i].flags;
        assert_true(flags != MODEL_FLUSH || prompt.end_ns[i] >= written_ns);
        if (flags == MODEL_WRITE && prompt.end_ns[i] > written_ns) {
          written_ns = prompt.end_ns[i];
        }
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_slowed_drive_has_one_speed_and_a_cache_in_proportion),
      TEST(idle_random_reads_take_13_ms_and_20_at_p95, "sata"),
      TEST(a_stream_is_busy_for_its_transfer_time_however_much_was_read_ahead, "sata"),
      TEST(high_goes_before_nearest_but_interrupts_nothing, "sata"),
      TEST(high_takes_the_next_free_tag, "sata"),
      TEST(the_drive_cannot_see_a_command_without_a_tag, "sata"),
      TEST(a_stream_starves_a_far_read_for_one_second, "sata"),
      TEST(bad_commands_are_refused, "sata"),
      TEST(a_varied_drive_is_slower_in_proportion, "no-cache"),
      cmocka_unit_test(any_work_ends_once_in_the_same_time_and_no_flush_passes_a_write),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
