// What the library's files share. None of it is exported.
#ifndef HEADWAY_INTERNAL_H
#define HEADWAY_INTERNAL_H

#include <linux/magic.h>
#include <scsi/sg.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "headway.h"

#ifndef XFS_SUPER_MAGIC
#define XFS_SUPER_MAGIC 0x58465342
#endif

// system.c

#define HW_PATH_BYTES 512

// Fills in the reason and returns -error.
int hw_fail(struct hw_reason *why, int error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Through the system call: glibc's own fstat would tie the library to glibc 2.33.
int hw_fstat(int fd, struct stat *status);
int hw_stat(const char *path, struct stat *status);

int64_t hw_page_bytes(void);
bool hw_range_is_valid(int64_t offset, int64_t length);

// Reads a small file, such as a sysfs attribute, without its last newline.
int hw_read_text(int folder, const char *name, char *text, size_t size);
int64_t hw_read_number(int folder, const char *name);
bool hw_exists(int folder, const char *name);

// file.c

// Returns fd if it is a regular file's. Otherwise it closes it.
int hw_keep_if_regular(int fd);

// sysfs.c

enum hw_device_kind { HW_BLOCK, HW_SCSI_GENERIC };

// Fills in the path of a link to the device's folder, of up to HW_PATH_BYTES.
int hw_sysfs_find(enum hw_device_kind kind, dev_t device, char *link);

// Open the sysfs folder of a device, and of the whole disk that a block device is or is part of.
int hw_sysfs_open(enum hw_device_kind kind, dev_t device);
int hw_sysfs_open_disk(dev_t device);

// cache.c

// Has the probe find out anew what the kernel offers, as in a new process.
void hw_cache_forget_kernel(void);

// 1 if the disk holds the newest bytes of the range, 0 if it may not.
int hw_cache_is_clean(int fd, int64_t offset, int64_t length);

// ata.c

#define HW_ATA_CDB_BYTES 16
#define HW_ATA_IDENTIFY_BYTES 512

struct hw_identity {
  bool ncq_priority;
  uint32_t sector_bytes;  // 0 if the drive does not say
  uint64_t sectors;       // 0 if the drive does not say
};

void hw_ata_read_cdb(uint8_t *cdb, uint64_t lba, uint16_t sectors, uint32_t sector_bytes);
int hw_ata_check(const struct sg_io_hdr *reply, struct hw_reason *why);
int hw_ata_parse_identity(const uint8_t *page, struct hw_identity *identity, struct hw_reason *why);
int hw_ata_identify(int device, struct hw_identity *identity, struct hw_reason *why);
int hw_ata_read(int device, uint64_t lba, uint16_t sectors, uint32_t sector_bytes, uint8_t *into,
                struct hw_reason *why);

// extents.c

// Where a range of a file lies on the filesystem's device, in the file's order.
struct hw_mapping {
  size_t count;
  struct hw_run {
    uint64_t offset;
    uint64_t length;
  } runs[HW_RAW_MAX_EXTENTS];
};

int hw_extents_check_file(int fd, struct hw_reason *why);
int hw_extents_map(int fd, uint64_t offset, uint64_t length, struct hw_mapping *mapping,
                   struct hw_reason *why);

// volume.c

struct hw_raw {
  int device;              // takes the commands
  dev_t filesystem;        // st_dev of the files that may be read
  uint64_t start_bytes;    // of the filesystem's device, from the start of the drive
  uint64_t size_bytes;     // of the filesystem's device
  uint32_t sector_bytes;   // the drive's logical sector
  uint32_t command_bytes;  // the most that one command reads
};

#endif
