// The faults that a test can order from the drive. None changes the model: a held reply is one that
// it has already served, and a slow drive is one whose clock runs slow.
#ifndef HEADWAY_DRIVE_FAULTS_H
#define HEADWAY_DRIVE_FAULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What becomes of reads through SG_IO.
enum faults_sgio { FAULTS_WORK, FAULTS_HOLD, FAULTS_FAIL, FAULTS_TIME_OUT, FAULTS_WRONG };

// A hold ends by itself, so that no process can stay stuck on the drive.
enum { FAULTS_LONGEST_HOLD_SECONDS = 120, FAULTS_MOST_SLOWDOWN = 100 };

// All zero is a healthy drive.
struct faults {
  bool is_frozen;
  bool aborts_next_read;
  enum faults_sgio sgio;
  int64_t held_until_ns;
  uint64_t bad_start_bytes;
  uint64_t bad_end_bytes;
  int64_t slowdown;  // How many times as long everything takes, or 0.
  int64_t ordered_ns;
  int64_t lost_ns;  // How far the model's clock was behind then.
};

// Takes one of: `freeze`, `sgio hold`, `sgio fail`, `sgio timeout`, `sgio wrong`, `bad START END`
// in bytes, `abort`, `slow TIMES` and `none`. Each replaces the one before. Returns 0 or -EINVAL.
int faults_order(struct faults *faults, const char *bytes, size_t size, int64_t now_ns);

// The time by the model's clock.
int64_t faults_model_ns(const struct faults *faults, int64_t now_ns);

// How long a stretch of the model's time lasts.
int64_t faults_real_ns(const struct faults *faults, int64_t model_ns);

// Whether a reply has to wait.
bool faults_hold(const struct faults *faults, bool is_sgio, int64_t now_ns);

// Whether a command touches bad sectors.
bool faults_spoil(const struct faults *faults, uint64_t offset_bytes, uint64_t length_bytes);

// Whether an ordinary read fails, as one does that its duration limit ends. Only one does.
bool faults_abort_read(struct faults *faults);

#endif
