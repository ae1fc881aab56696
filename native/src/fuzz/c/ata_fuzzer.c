// A libFuzzer target for what a drive sends back: sense data and the IDENTIFY page.
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static void require(bool holds) {
  if (!holds) {
    abort();
  }
}

// The buffer is exactly as long as the reply says, so that ASan sees any read past it.
static void check_sense(const uint8_t *bytes, size_t size) {
  uint8_t length = size - 1 < UINT8_MAX ? (uint8_t)(size - 1) : UINT8_MAX;
  uint8_t *sense = malloc(length);
  require(sense != NULL);
  memcpy(sense, bytes + 1, length);
  struct sg_io_hdr reply = {.sbp = sense, .mx_sb_len = length, .sb_len_wr = bytes[0]};
  struct hw_reason why = {0};
  int result = hw_ata_check(&reply, &why);
  require(reply.sb_len_wr == 0 ? result == 0 : result < 0 && why.text[0] != '\0');
  free(sense);
}

static void check_identity(const uint8_t *page) {
  struct hw_identity identity;
  struct hw_reason why = {0};
  require(hw_ata_parse_identity(page, &identity, &why) == 0 || why.text[0] != '\0');
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (size > 1) {
    check_sense(bytes, size);
  }
  if (size >= HW_ATA_IDENTIFY_BYTES) {
    check_identity(bytes + size - HW_ATA_IDENTIFY_BYTES);
  }
  return 0;
}
