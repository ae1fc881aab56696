#include "ata.h"

#include <stddef.h>
#include <string.h>

#include "kinds.h"

enum {
  PASS_THROUGH_16 = 0x85,
  PROTOCOL_PIO_IN = 4,
  PROTOCOL_FPDMA = 12,
  FROM_DEVICE = 0x08,
  LBA_MODE = 0x40,
  IDENTIFY_DEVICE = 0xec,
  READ_FPDMA_QUEUED = 0x60,
  PRIO_HIGH = 2,
};

struct ata_command ata_parse(const uint8_t cdb[ATA_CDB_BYTES]) {
  struct ata_command command = {.kind = ATA_REFUSED};
  if (cdb[0] != PASS_THROUGH_16 || !(cdb[2] & FROM_DEVICE)) {
    return command;
  }
  unsigned protocol = (cdb[1] >> 1U) & 0x0fU;
  bool extended = cdb[1] & 1U;
  if (cdb[14] == IDENTIFY_DEVICE && protocol == PROTOCOL_PIO_IN) {
    command.kind = ATA_IDENTIFY;
    command.length_bytes = ATA_SECTOR_BYTES;
  } else if (cdb[14] == READ_FPDMA_QUEUED && protocol == PROTOCOL_FPDMA && extended &&
             (cdb[13] & LBA_MODE)) {
    uint32_t sectors = (uint32_t)cdb[3] << 8U | cdb[4];
    uint64_t lba = (uint64_t)cdb[11] << 40U | (uint64_t)cdb[9] << 32U | (uint64_t)cdb[7] << 24U |
                   (uint64_t)cdb[12] << 16U | (uint64_t)cdb[10] << 8U | cdb[8];
    command.kind = ATA_QUEUED_READ;
    command.high = cdb[5] >> 6U == PRIO_HIGH;
    command.offset_bytes = lba * ATA_SECTOR_BYTES;
    command.length_bytes = (sectors == 0 ? 65536 : sectors) * ATA_SECTOR_BYTES;
  }
  return command;
}

static void put_words(uint8_t *page, size_t first, size_t count, uint64_t value) {
  for (size_t i = 0; i < 2 * count; i++) {
    page[2 * first + i] = (uint8_t)(value >> (8 * i));
  }
}

// ATA text is padded with spaces, and the two bytes of each word are swapped.
static void put_text(uint8_t *page, size_t first, size_t count, const char *text) {
  size_t length = strlen(text);
  for (size_t i = 0; i < 2 * count; i++) {
    page[2 * first + (i ^ 1U)] = i < length ? (uint8_t)text[i] : ' ';
  }
}

void ata_identify(uint64_t capacity_bytes, uint8_t page[ATA_SECTOR_BYTES]) {
  uint64_t sectors = capacity_bytes / ATA_SECTOR_BYTES;
  memset(page, 0, ATA_SECTOR_BYTES);
  put_words(page, 0, 1, 0x0040);  // A fixed ATA device.
  put_text(page, 10, 10, "MODELLED");
  put_text(page, 23, 4, "1");
  put_text(page, 27, 20, "Headway modelled drive");
  put_words(page, 49, 1, 0x0300);  // LBA and DMA.
  put_words(page, 60, 2, sectors < 0x0fffffff ? sectors : 0x0fffffff);
  put_words(page, 75, 1, DISK_TAGS - 1);
  put_words(page, 76, 1, 0x110e);  // NCQ priority, NCQ, and speeds to 6 Gb/s.
  put_words(page, 80, 1, 0x07f0);  // Standards to ACS-3.
  put_words(page, 83, 1, 0x4400);  // 48-bit addresses are supported,
  put_words(page, 86, 1, 0x0400);  // and enabled.
  put_words(page, 100, 4, sectors);
  put_words(page, 106, 1, 0x4000);  // 512-byte logical and physical sectors.
  put_words(page, 217, 1, (uint64_t)DISK_TURNS_PER_SECOND * 60);
  page[510] = 0xa5;
  uint8_t sum = 0;
  for (size_t i = 0; i < ATA_SECTOR_BYTES; i++) {
    sum += page[i];
  }
  page[511] = (uint8_t)-sum;
}
