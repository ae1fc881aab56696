// The commands' bytes, and the reading of their replies.
#include "support.h"

static struct hw_reason why;

static void cdb_is_the_one_that_libata_was_seen_to_take(void **state UNUSED) {
  const uint8_t expected[] = {0x85, 0x19, 0x0d, 0x00, 0x08, 0x80, 0x00, 0x00,
                              0xd8, 0x00, 0x88, 0x00, 0x00, 0x40, 0x60, 0x00};
  uint8_t cdb[HW_ATA_CDB_BYTES];
  hw_ata_read_cdb(cdb, 0x88d8, 8, 512);
  assert_memory_equal(cdb, expected, sizeof expected);
}

static void cdb_holds_48_bits_and_counts_4kn_sectors(void **state UNUSED) {
  const uint8_t expected[] = {0x85, 0x19, 0x1d, 0x01, 0x02, 0x80, 0x00, 0xa3,
                              0xa0, 0xa4, 0xa1, 0xa5, 0xa2, 0x40, 0x60, 0x00};
  uint8_t cdb[HW_ATA_CDB_BYTES];
  hw_ata_read_cdb(cdb, 0xa5a4a3a2a1a0, 0x102, 4096);
  assert_memory_equal(cdb, expected, sizeof expected);
}

static void sectors_that_no_command_can_address_are_not_sent(void **state UNUSED) {
  uint8_t buffer[1024];
  assert_int_equal(hw_ata_read(-1, (1ULL << 48) - 1, 2, 512, buffer, &why), -EINVAL);
  assert_int_equal(hw_ata_read(-1, 0, 0, 512, buffer, &why), -EINVAL);
}

static int check_sense(const uint8_t *sense, uint8_t length) {
  uint8_t *exact = malloc(length);
  assert_non_null(exact);
  memcpy(exact, sense, length);
  struct sg_io_hdr reply = {.sbp = exact, .sb_len_wr = length, .mx_sb_len = length};
  int result = hw_ata_check(&reply, &why);
  free(exact);
  return result;
}

static void both_sense_formats_are_read(void **state UNUSED) {
  const uint8_t fixed[18] = {[0] = 0xf0, [2] = 0x03, [7] = 10, [12] = 0x11, [13] = 0x04};
  assert_int_equal(check_sense(fixed, sizeof fixed), -EIO);
  assert_mentions(why.text, "key 0x3, code 0x11/0x04");
  const uint8_t descriptor[22] = {0x72, 0x0b, 0x47, 0x01};
  assert_int_equal(check_sense(descriptor, sizeof descriptor), -EIO);
  assert_mentions(why.text, "key 0xb, code 0x47/0x01");
}

static void any_sense_data_is_a_failure(void **state UNUSED) {
  for (int round = 0; round < 2000; round++) {
    uint8_t sense[32] = {(uint8_t)(0x6e + random_below(8))};
    for (size_t i = 1; i < sizeof sense; i++) {
      sense[i] = (uint8_t)random_below(256);
    }
    assert_int_equal(check_sense(sense, (uint8_t)(1 + random_below(sizeof sense))), -EIO);
  }
}

static void each_status_field_alone_is_a_failure(void **state UNUSED) {
  const struct sg_io_hdr failures[] = {
      {.status = 0x08},        {.host_status = 3}, {.driver_status = 6},
      {.info = SG_INFO_CHECK}, {.resid = 512},
  };
  for (size_t i = 0; i < sizeof failures / sizeof failures[0]; i++) {
    assert_int_equal(hw_ata_check(&failures[i], &why), -EIO);
  }
  assert_int_equal(hw_ata_check(&(struct sg_io_hdr){.info = SG_INFO_DIRECT_IO}, &why), 0);
}

static struct hw_identity parse(const uint8_t *page) {
  struct hw_identity identity = {0};
  assert_int_equal(hw_ata_parse_identity(page, &identity, &why), 0);
  return identity;
}

static void identify_needs_only_the_priority_bit(void **state UNUSED) {
  uint8_t page[HW_ATA_IDENTIFY_BYTES] = {0};
  set_word(page, 76, 0x1000);
  assert_true(parse(page).ncq_priority);
  assert_int_equal(parse(page).sector_bytes, 0);
  set_word(page, 76, 0x0100);
  assert_false(parse(page).ncq_priority);
  set_word(page, 76, 0xffff);
  assert_false(parse(page).ncq_priority);
}

static void identify_gives_the_logical_sector_and_the_size(void **state UNUSED) {
  uint8_t page[HW_ATA_IDENTIFY_BYTES] = {0};
  set_word(page, 100, 0x0001);
  set_word(page, 102, 0x0009);
  set_word(page, 117, 2048);
  set_word(page, 106, 0x6003);
  assert_int_equal(parse(page).sector_bytes, 512);
  assert_int_equal(parse(page).sectors, 0x900000001);
  set_word(page, 106, 0x5000);
  assert_int_equal(parse(page).sector_bytes, 4096);
  set_word(page, 106, 0xffff);
  assert_int_equal(parse(page).sector_bytes, 0);
}

static void identify_with_a_wrong_checksum_is_a_failure(void **state UNUSED) {
  uint8_t page[HW_ATA_IDENTIFY_BYTES] = {[153] = 0x10, [510] = 0xa5, [511] = 0x4b};
  assert_true(parse(page).ncq_priority);
  page[0] = 1;
  assert_int_equal(hw_ata_parse_identity(page, &(struct hw_identity){0}, &why), -EIO);
}

int run_ata_tests(void) {
  const struct CMUnitTest tests[] = {
      TEST(cdb_is_the_one_that_libata_was_seen_to_take),
      TEST(cdb_holds_48_bits_and_counts_4kn_sectors),
      TEST(sectors_that_no_command_can_address_are_not_sent),
      TEST(both_sense_formats_are_read),
      TEST(any_sense_data_is_a_failure),
      TEST(each_status_field_alone_is_a_failure),
      TEST(identify_needs_only_the_priority_bit),
      TEST(identify_gives_the_logical_sector_and_the_size),
      TEST(identify_with_a_wrong_checksum_is_a_failure),
  };
  return cmocka_run_group_tests_name("ata", tests, NULL, NULL);
}
