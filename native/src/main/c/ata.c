// The only two commands that the library can send, both as ATA PASS-THROUGH(16) through SG_IO:
// IDENTIFY DEVICE and READ FPDMA QUEUED.
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>

#include "internal.h"

enum {
  PASS_THROUGH_16 = 0x85,
  PROTOCOL_PIO_IN = 4 << 1,
  PROTOCOL_NCQ = 12 << 1,
  EXTENDED = 0x01,
  LENGTH_IN_FEATURES = 0x01,
  LENGTH_IN_COUNT = 0x02,
  LENGTH_IN_BLOCKS = 0x04,
  FROM_DEVICE = 0x08,
  BLOCKS_ARE_LOGICAL_SECTORS = 0x10,
  PRIO_HIGH = 2 << 6,
  DEVICE_LBA = 0x40,
  READ_FPDMA_QUEUED = 0x60,
  IDENTIFY_DEVICE = 0xec,
  // The kernel's own for disks. A shorter one resets the link, and a few resets turn NCQ off.
  TIMEOUT_MS = 30000,
};

void hw_ata_read_cdb(uint8_t *cdb, uint64_t lba, uint16_t sectors, uint32_t sector_bytes) {
  const uint8_t bytes[HW_ATA_CDB_BYTES] = {
      PASS_THROUGH_16,
      PROTOCOL_NCQ | EXTENDED,
      FROM_DEVICE | LENGTH_IN_BLOCKS | LENGTH_IN_FEATURES |
          (sector_bytes == 512 ? 0 : BLOCKS_ARE_LOGICAL_SECTORS),
      (uint8_t)(sectors >> 8),
      (uint8_t)sectors,
      PRIO_HIGH,
      0,  // The kernel fills in the tag.
      (uint8_t)(lba >> 24),
      (uint8_t)lba,
      (uint8_t)(lba >> 32),
      (uint8_t)(lba >> 8),
      (uint8_t)(lba >> 40),
      (uint8_t)(lba >> 16),
      DEVICE_LBA,
      READ_FPDMA_QUEUED,
      0,
  };
  memcpy(cdb, bytes, sizeof bytes);
}

static int describe_sense(const uint8_t *sense, size_t length, struct hw_reason *why) {
  int format = sense[0] & 0x7e;
  bool descriptor = format == 0x72 && length >= 4;
  if (!descriptor && (format != 0x70 || length < 14)) {
    return hw_fail(why, EIO, "the command failed with sense data of an unknown form");
  }
  return hw_fail(
      why, EIO, "the command failed with sense key 0x%x, code 0x%02x/0x%02x; see the kernel's log",
      sense[descriptor ? 1 : 2] & 0xfU, sense[descriptor ? 2 : 12], sense[descriptor ? 3 : 13]);
}

// The ioctl succeeds whenever the command was delivered, so every field of the reply counts.
int hw_ata_check(const struct sg_io_hdr *reply, struct hw_reason *why) {
  if (reply->sb_len_wr > 0) {
    size_t length = reply->sb_len_wr < reply->mx_sb_len ? reply->sb_len_wr : reply->mx_sb_len;
    return describe_sense(reply->sbp, length, why);
  }
  if (reply->status || reply->host_status || reply->driver_status ||
      (reply->info & SG_INFO_OK_MASK) != SG_INFO_OK) {
    return hw_fail(why, EIO,
                   "the command failed with status 0x%x, host status 0x%x, driver status 0x%x; "
                   "see the kernel's log",
                   reply->status, reply->host_status, reply->driver_status);
  }
  if (reply->resid != 0) {
    return hw_fail(why, EIO, "the command left %d of %u bytes unread", reply->resid,
                   reply->dxfer_len);
  }
  return 0;
}

static int explain_ioctl(int error, struct hw_reason *why) {
  if (error == EPERM || error == EACCES) {
    return hw_fail(why, EPERM,
                   "SG_IO is not permitted; give the process CAP_SYS_RAWIO, for example with "
                   "systemd's AmbientCapabilities");
  }
  if (error == ENOTTY || error == ENOSYS) {
    return hw_fail(why, ENOTTY, "the device does not answer SG_IO; name one that does");
  }
  return hw_fail(why, EIO, "SG_IO failed: %s", strerror(error));
}

static int send_command(int device, const uint8_t *cdb, uint8_t *into, uint32_t length,
                        struct hw_reason *why) {
  // A transport may report success and move nothing. Then this mark, which no file can foresee, is
  // still at the end of the buffer.
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const uint64_t mark[2] = {~(uint64_t)now.tv_nsec, (uint64_t)now.tv_sec ^ (uintptr_t)into};
  uint8_t *tail = into + length - sizeof mark;
  memcpy(tail, mark, sizeof mark);

  uint8_t command[HW_ATA_CDB_BYTES];
  memcpy(command, cdb, sizeof command);
  uint8_t sense[64] = {0};
  struct sg_io_hdr request = {
      .interface_id = 'S',
      .dxfer_direction = SG_DXFER_FROM_DEV,
      .cmd_len = sizeof command,
      .cmdp = command,
      .dxfer_len = length,
      .dxferp = into,
      .mx_sb_len = sizeof sense,
      .sbp = sense,
      .timeout = TIMEOUT_MS,
  };
  if (ioctl(device, SG_IO, &request) < 0) {
    return explain_ioctl(errno, why);
  }
  int result = hw_ata_check(&request, why);
  if (result == 0 && memcmp(tail, mark, sizeof mark) == 0) {
    return hw_fail(why, EIO, "the command reported success but did not fill the buffer");
  }
  return result;
}

static uint64_t words(const uint8_t *page, size_t first, size_t count) {
  uint64_t value = 0;
  for (size_t i = 2 * (first + count); i > 2 * first; i--) {
    value = value << 8 | page[i - 1];
  }
  return value;
}

int hw_ata_parse_identity(const uint8_t *page, struct hw_identity *identity,
                          struct hw_reason *why) {
  unsigned sum = 0;
  for (size_t i = 0; i < HW_ATA_IDENTIFY_BYTES; i++) {
    sum += page[i];
  }
  bool has_checksum = page[510] == 0xa5;
  if (has_checksum && sum % 256 != 0) {
    return hw_fail(why, EIO, "the drive's IDENTIFY data has a wrong checksum");
  }
  uint64_t sata = words(page, 76, 1);
  uint64_t geometry = words(page, 106, 1);
  identity->ncq_priority = sata != 0xffff && (sata & 1U << 12);
  identity->sectors = words(page, 100, 4);
  identity->sector_bytes = 0;
  if (geometry >> 14 == 1) {
    identity->sector_bytes = geometry & 1U << 12 ? (uint32_t)(2 * words(page, 117, 2)) : 512;
  }
  return 0;
}

int hw_ata_identify(int device, struct hw_identity *identity, struct hw_reason *why) {
  static const uint8_t cdb[HW_ATA_CDB_BYTES] = {
      [0] = PASS_THROUGH_16,
      [1] = PROTOCOL_PIO_IN,
      [2] = FROM_DEVICE | LENGTH_IN_BLOCKS | LENGTH_IN_COUNT,
      [6] = 1,
      [14] = IDENTIFY_DEVICE,
  };
  _Alignas(HW_ATA_IDENTIFY_BYTES) uint8_t page[HW_ATA_IDENTIFY_BYTES] = {0};
  int result = send_command(device, cdb, page, sizeof page, why);
  return result < 0 ? result : hw_ata_parse_identity(page, identity, why);
}

int hw_ata_read(int device, uint64_t lba, uint16_t sectors, uint32_t sector_bytes, uint8_t *into,
                struct hw_reason *why) {
  // A count of 0 would mean 65,536 sectors.
  if (sectors == 0 || lba > (1ULL << 48) - sectors) {
    return hw_fail(why, EINVAL, "the sectors are outside what a command can address");
  }
  uint8_t cdb[HW_ATA_CDB_BYTES];
  hw_ata_read_cdb(cdb, lba, sectors, sector_bytes);
  return send_command(device, cdb, into, sectors * sector_bytes, why);
}
