#include "faults.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *text;
  struct faults faults;
} ORDERS[] = {
    {"none", {.sgio = FAULTS_WORK}},        {"freeze", {.is_frozen = true}},
    {"abort", {.aborts_next_read = true}},  {"sgio hold", {.sgio = FAULTS_HOLD}},
    {"sgio fail", {.sgio = FAULTS_FAIL}},   {"sgio timeout", {.sgio = FAULTS_TIME_OUT}},
    {"sgio wrong", {.sgio = FAULTS_WRONG}},
};

static int order_bad_range(struct faults *faults, const char *numbers) {
  char *rest = NULL;
  struct faults bad = {.bad_start_bytes = strtoull(numbers, &rest, 10)};
  bad.bad_end_bytes = strtoull(rest, &rest, 10);
  if (strchr(numbers, '-') != NULL || *rest != '\0' || bad.bad_end_bytes <= bad.bad_start_bytes) {
    return -EINVAL;
  }
  *faults = bad;
  return 0;
}

static int order_slowdown(struct faults *faults, const char *number) {
  char *rest = NULL;
  struct faults slow = {.slowdown = strtoll(number, &rest, 10)};
  if (*rest != '\0' || slow.slowdown < 1 || slow.slowdown > FAULTS_MOST_SLOWDOWN) {
    return -EINVAL;
  }
  *faults = slow;
  return 0;
}

static int replace(struct faults *faults, const char *bytes, size_t size, int64_t now_ns) {
  char text[64] = {0};
  memcpy(text, bytes, size < sizeof text ? size : 0);
  text[strcspn(text, "\n")] = '\0';
  for (size_t i = 0; i < sizeof ORDERS / sizeof *ORDERS; i++) {
    if (strcmp(text, ORDERS[i].text) == 0) {
      *faults = ORDERS[i].faults;
      faults->held_until_ns = now_ns + FAULTS_LONGEST_HOLD_SECONDS * 1000000000LL;
      return 0;
    }
  }
  if (strncmp(text, "slow ", 5) == 0) {
    return order_slowdown(faults, text + 5);
  }
  return strncmp(text, "bad ", 4) == 0 ? order_bad_range(faults, text + 4) : -EINVAL;
}

int faults_order(struct faults *faults, const char *bytes, size_t size, int64_t now_ns) {
  int64_t lost_ns = now_ns - faults_model_ns(faults, now_ns);
  int error = replace(faults, bytes, size, now_ns);
  if (error == 0) {
    faults->ordered_ns = now_ns;
    faults->lost_ns = lost_ns;
  }
  return error;
}

int64_t faults_model_ns(const struct faults *faults, int64_t now_ns) {
  int64_t since_ns = (now_ns - faults->ordered_ns) / faults_real_ns(faults, 1);
  return faults->ordered_ns - faults->lost_ns + since_ns;
}

int64_t faults_real_ns(const struct faults *faults, int64_t model_ns) {
  return faults->slowdown > 0 ? model_ns * faults->slowdown : model_ns;
}

bool faults_hold(const struct faults *faults, bool is_sgio, int64_t now_ns) {
  return (faults->is_frozen || (is_sgio && faults->sgio == FAULTS_HOLD)) &&
         now_ns < faults->held_until_ns;
}

bool faults_spoil(const struct faults *faults, uint64_t offset_bytes, uint64_t length_bytes) {
  return length_bytes > 0 && offset_bytes < faults->bad_end_bytes &&
         offset_bytes + length_bytes > faults->bad_start_bytes;
}

bool faults_abort_read(struct faults *faults) {
  bool aborts = faults->aborts_next_read;
  faults->aborts_next_read = false;
  return aborts;
}
