// The two ATA commands that the drive answers through ATA PASS-THROUGH(16).
#ifndef HEADWAY_DRIVE_ATA_H
#define HEADWAY_DRIVE_ATA_H

#include <stdbool.h>
#include <stdint.h>

enum { ATA_CDB_BYTES = 16, ATA_SECTOR_BYTES = 512 };

enum ata_kind { ATA_REFUSED, ATA_IDENTIFY, ATA_QUEUED_READ };

struct ata_command {
  enum ata_kind kind;
  bool high;
  uint64_t offset_bytes;
  uint32_t length_bytes;
};

struct ata_command ata_parse(const uint8_t cdb[ATA_CDB_BYTES]);

// The answer to IDENTIFY DEVICE.
void ata_identify(uint64_t capacity_bytes, uint8_t page[ATA_SECTOR_BYTES]);

#endif
