// A model on a fake clock, for the tests of its parts.
#ifndef HEADWAY_DRIVE_TEST_RIG_H
#define HEADWAY_DRIVE_TEST_RIG_H

#include <stdlib.h>
#include <string.h>

#include "kinds.h"
#include "model.h"

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

static const uint64_t GIB = 1ULL << 30U;
enum { KIB_64 = 65536, KIB_512 = 524288, US = 1000, MS = 1000000 };

struct rig {
  struct model *model;
  int64_t now_ns;
  uint64_t offset;
};

static inline struct rig rig_new(const char *kind, uint64_t mb_per_second) {
  struct rig rig = {.model = model_new(kind, 64 * GIB, mb_per_second)};
  assert_non_null(rig.model);
  return rig;
}

static inline void submit(struct rig *rig, struct model_command command) {
  assert_int_equal(model_submit(rig->model, &command, rig->now_ns), 0);
}

// Moves the clock to the next command's end, and returns its id.
static inline uint64_t complete(struct rig *rig) {
  struct model_command done = {0};
  int64_t end_ns = model_next(rig->model, MODEL_NEVER, &done);
  assert_true(end_ns >= rig->now_ns);
  rig->now_ns = end_ns;
  return done.id;
}

// Gives the drive the next command in sequence, and returns how long it took.
static inline int64_t run(struct rig *rig, uint32_t bytes, uint32_t flags) {
  int64_t start_ns = rig->now_ns;
  submit(rig, (struct model_command){7, rig->offset, bytes, flags});
  rig->offset += bytes;
  assert_int_equal(complete(rig), 7);
  return rig->now_ns - start_ns;
}

static inline uint64_t counter(const struct rig *rig, const char *name) {
  char text[1024] = {0};
  model_counters(rig->model, text, sizeof text);
  const char *line = strstr(text, name);
  assert_non_null(line);
  return line == NULL ? 0 : strtoull(line + strlen(name), NULL, 10);
}

static inline int set_up(void **state) {
  static struct rig rig;
  rig = rig_new(*state, 0);
  *state = &rig;
  return 0;
}

static inline int tear_down(void **state) {
  model_free(((struct rig *)*state)->model);
  return 0;
}

#define TEST(name, kind) cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, kind)

#endif
