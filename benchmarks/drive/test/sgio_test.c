#include "sgio.h"

#include <errno.h>
#include <unistd.h>

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

// A caller in this process, with a high-priority read of 8 sectors.
struct caller {
  uint8_t cdb[ATA_CDB_BYTES];
  uint8_t sense[32];
  uint8_t data[4096];
  struct sg_io_hdr header;
  struct sgio_call call;
};

static int set_up(void **state) {
  static struct caller caller;
  caller = (struct caller){
      .cdb = {0x85, 0x19, 0x0d, 0, 8, 0x80, 0, 4, 1, 5, 2, 6, 3, 0x40, 0x60, 0},
      .header = {.interface_id = 'S',
                 .dxfer_direction = SG_DXFER_FROM_DEV,
                 .cmd_len = ATA_CDB_BYTES,
                 .mx_sb_len = sizeof caller.sense,
                 .dxfer_len = sizeof caller.data,
                 .dxferp = caller.data,
                 .cmdp = caller.cdb,
                 .sbp = caller.sense},
  };
  *state = &caller;
  return 0;
}

static enum ata_kind receive(struct caller *caller) {
  assert_int_equal(sgio_receive(&caller->call, getpid(), &caller->header), 0);
  return caller->call.command.kind;
}

static void answers_a_priority_read(void **state) {
  struct caller *caller = *state;
  assert_int_equal(receive(caller), ATA_QUEUED_READ);
  assert_true(caller->call.command.high);
  assert_int_equal(caller->call.command.offset_bytes, 0x060504030201ULL * 512);
  uint8_t data[4096] = {[4095] = 7};
  assert_int_equal(sgio_answer(&caller->call, &(struct iovec){data, sizeof data}, 1), 0);
  assert_int_equal(caller->data[4095], 7);
  assert_int_equal(caller->header.status, 0);
  caller->cdb[5] = 0;
  assert_int_equal(receive(caller), ATA_QUEUED_READ);
  assert_false(caller->call.command.high);
}

static void refuses_every_other_command(void **state) {
  struct caller *caller = *state;
  for (unsigned code = 0; code <= UINT8_MAX; code++) {
    caller->cdb[14] = (uint8_t)code;
    assert_int_equal(receive(caller), code == 0x60 ? ATA_QUEUED_READ : ATA_REFUSED);
  }
  assert_int_equal(sgio_refuse(&caller->call), 0);
  assert_int_equal(caller->header.status, 2);
  assert_int_equal(caller->header.resid, 0);
  assert_int_equal(caller->sense[1], 5);
}

static void refuses_a_header_that_does_not_fit(void **state) {
  struct caller *caller = *state;
  caller->header.dxfer_len = 512;
  assert_int_equal(receive(caller), ATA_REFUSED);
  assert_int_equal(sgio_receive(&caller->call, getpid(), NULL), -EFAULT);
}

static void identifies_as_a_drive_with_priority(void **state) {
  (void)state;
  const uint8_t cdb[ATA_CDB_BYTES] = {0x85, 0x08, 0x0e, [6] = 1, [14] = 0xec};
  assert_int_equal(ata_parse(cdb).kind, ATA_IDENTIFY);
  uint8_t page[ATA_SECTOR_BYTES];
  ata_identify(1ULL << 36U, page);
  assert_true(page[153] & 0x10U);     // Word 76, bit 12.
  assert_int_equal(page[203], 0x08);  // Words 100 to 103 hold 2^27 sectors.
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(answers_a_priority_read, set_up),
      cmocka_unit_test_setup(refuses_every_other_command, set_up),
      cmocka_unit_test_setup(refuses_a_header_that_does_not_fit, set_up),
      cmocka_unit_test(identifies_as_a_drive_with_priority),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
