#include "image.h"

#include <errno.h>
#include <string.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

static const uint64_t PAGE = IMAGE_PAGE_BYTES;
enum { PAGES = 16, BYTES = PAGES * IMAGE_PAGE_BYTES };

static uint32_t next(uint64_t *random) {
  *random = *random * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(*random >> 33U);
}

static void assert_holds(const struct image *image, uint64_t offset, const uint8_t *expected) {
  struct iovec parts[PAGES];
  int used = image_view(image, offset, BYTES - offset, parts, PAGES);
  for (int i = 0; i < used; i++) {
    assert_int_equal(memcmp(parts[i].iov_base, expected + offset, parts[i].iov_len), 0);
    offset += parts[i].iov_len;
  }
  assert_int_equal(offset, BYTES);
}

// Few distinct bytes, so that pages are shared, split and freed all the time.
static void behaves_as_an_array(void **state) {
  (void)state;
  static uint8_t expected[BYTES];
  struct image *image = image_new(BYTES, BYTES + PAGE);
  uint64_t random = 1;
  for (int i = 0; i < 5000; i++) {
    uint32_t offset = next(&random) % BYTES;
    uint32_t length = next(&random) % (BYTES - offset + 1);
    int value = (int)(next(&random) % 4);
    memset(expected + offset, value, length);
    assert_int_equal(image_write(image, offset, value ? expected + offset : NULL, length), 0);
    assert_holds(image, next(&random) % BYTES, expected);
  }
  assert_int_equal(image_write(image, 0, NULL, BYTES), 0);
  assert_int_equal(image_stored_bytes(image), 0);
  image_free(image);
}

static void stores_equal_pages_once_and_refuses_past_its_limits(void **state) {
  (void)state;
  struct image *image = image_new(BYTES, PAGE);
  uint8_t page[IMAGE_PAGE_BYTES] = {1};
  for (uint64_t i = 0; i < PAGES; i++) {
    assert_int_equal(image_write(image, i * PAGE, page, PAGE), 0);
  }
  assert_int_equal(image_stored_bytes(image), PAGE);
  assert_int_equal(image_write(image, BYTES - 1, page, 2), -EINVAL);
  page[1] = 2;
  assert_int_equal(image_write(image, 0, page, PAGE), -ENOSPC);
  struct iovec part;
  assert_int_equal(image_view(image, 1, PAGE, &part, 1), -EINVAL);
  assert_int_equal(image_view(image, BYTES, 1, &part, 1), -EINVAL);
  image_free(image);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(behaves_as_an_array),
      cmocka_unit_test(stores_equal_pages_once_and_refuses_past_its_limits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
