// Deciding, once, whether a folder's files can be read raw, and where its filesystem is on the
// drive. Nothing is opened or sent until sysfs has shown that the commands reach the right disk.
#include <dirent.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "internal.h"

#define USE_ANOTHER_PATH "use the kernel or plain read path"

enum { SYSFS_SECTOR_BYTES = 512, LARGEST_COMMAND_BYTES = 1 << 20, SCSI_DISK = 0, SCSI_ZONED = 20 };

// The sysfs side of a filesystem's device.
struct place {
  int device;  // the partition, or the disk if there is none
  int disk;
  char device_path[HW_PATH_BYTES];
  char disk_path[HW_PATH_BYTES];
};

static const char *last_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static int find_place(dev_t device, struct place *place, struct hw_reason *why) {
  char link[HW_PATH_BYTES];
  ssize_t length = hw_sysfs_find(HW_BLOCK, device, link);
  if (length == 0) {
    length = readlink(link, place->device_path, sizeof place->device_path);
  }
  place->device = hw_sysfs_open(HW_BLOCK, device);
  place->disk = hw_sysfs_open_disk(device);
  if (length <= 0 || length == sizeof place->device_path || place->device < 0 || place->disk < 0) {
    return hw_fail(why, HW_ENOTRAW, "sysfs does not show the block device %u:%u; mount /sys",
                   major(device), minor(device));
  }
  place->device_path[length] = '\0';
  memcpy(place->disk_path, place->device_path, sizeof place->disk_path);
  char *slash = strrchr(place->disk_path, '/');
  if (slash && hw_exists(place->device, "partition")) {
    *slash = '\0';
  }
  return 0;
}

static int check_filesystem(int folder, bool *ext4, struct hw_reason *why) {
  struct statfs status;
  if (fstatfs(folder, &status) < 0) {
    return hw_fail(why, errno, "the filesystem cannot be examined: %s", strerror(errno));
  }
  *ext4 = status.f_type == EXT4_SUPER_MAGIC;
  if (!*ext4 && status.f_type != XFS_SUPER_MAGIC) {
    return hw_fail(why, HW_ENOTRAW,
                   "the filesystem (type 0x%lx) is neither ext4 nor XFS; " USE_ANOTHER_PATH,
                   (unsigned long)status.f_type);
  }
  struct fsxattr attributes = {0};
  if (!*ext4 && (ioctl(folder, FS_IOC_FSGETXATTR, &attributes) < 0 ||
                 (attributes.fsx_xflags & FS_XFLAG_RTINHERIT))) {
    return hw_fail(why, HW_ENOTRAW, "new files go to an XFS realtime device; " USE_ANOTHER_PATH);
  }
  return 0;
}

// Unlike /proc/mounts, this list also has the options that the superblock makes the default.
static int check_journal(const struct place *place, struct hw_reason *why) {
  char path[2 * HW_PATH_BYTES];
  char options[4096];
  (void)snprintf(path, sizeof path, "/proc/fs/ext4/%s/options", last_name(place->device_path));
  if (hw_read_text(AT_FDCWD, path, options, sizeof options) < 0) {
    return hw_fail(why, HW_ENOTRAW, "%s cannot be read; mount /proc, and the volume as ext4", path);
  }
  if (strstr(options, "data=journal")) {
    return hw_fail(why, HW_ENOTRAW,
                   "ext4 is mounted with data=journal; mount it with data=ordered, "
                   "or " USE_ANOTHER_PATH);
  }
  return 0;
}

static bool is_stacked(int disk) {
  if (hw_exists(disk, "dm") || hw_exists(disk, "md")) {
    return true;
  }
  int folder = openat(disk, "slaves", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) {
    return errno != ENOENT;
  }
  DIR *below = fdopendir(folder);
  if (!below) {
    close(folder);
    return true;
  }
  bool found = false;
  for (const struct dirent *entry; !found && (entry = readdir(below));) {
    found = entry->d_name[0] != '.';
  }
  closedir(below);
  return found;
}

static int check_scsi(const struct place *place, struct hw_reason *why) {
  int64_t type = hw_read_number(place->disk, "device/type");
  if (!hw_exists(place->disk, "device/scsi_disk") || (type != SCSI_DISK && type != SCSI_ZONED)) {
    return hw_fail(why, HW_ENOTRAW,
                   "%s is not a SCSI or SATA disk, so it takes no ATA commands; " USE_ANOTHER_PATH,
                   last_name(place->disk_path));
  }
  return 0;
}

// libata puts its port, "ata" and a number, into the device's path. The vendor "ATA" proves
// nothing: mpt3sas reports it too, and blocks the whole disk for each passthrough command.
static int check_controller(const struct place *place, struct hw_reason *why) {
  const char *port = place->disk_path;
  while ((port = strstr(port, "/ata")) && (port[4] < '0' || port[4] > '9')) {
    port++;
  }
  if (!port) {
    return hw_fail(why, HW_ENOTRAW,
                   "the controller of %s is not driven by libata, and may not queue passthrough "
                   "commands; " USE_ANOTHER_PATH,
                   last_name(place->disk_path));
  }
  if (hw_read_number(place->disk, "device/queue_depth") < 2) {
    return hw_fail(why, HW_ENOTRAW, "NCQ is off on %s; raise device/queue_depth in sysfs",
                   last_name(place->disk_path));
  }
  return 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Whether a block or SCSI generic node leads to the same SCSI device as the filesystem.
static bool leads_to_disk(const struct stat *node, const struct place *place) {
  int folder = S_ISBLK(node->st_mode) ? hw_sysfs_open_disk(node->st_rdev)
                                      : hw_sysfs_open(HW_SCSI_GENERIC, node->st_rdev);
  if (folder < 0) {
    return false;
  }
  int theirs = openat(folder, "device", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  int ours = openat(place->disk, "device", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  struct stat a;
  struct stat b;
  bool same = hw_fstat(theirs, &a) == 0 && hw_fstat(ours, &b) == 0 && same_file(&a, &b);
  close(theirs);
  close(ours);
  close(folder);
  return same;
}

static int check_drive(const struct place *place, bool force, struct hw_reason *why) {
  int result = check_scsi(place, why);
  return result < 0 || force ? result : check_controller(place, why);
}

static int check_node(const struct stat *node, const struct place *place, bool force,
                      struct hw_reason *why) {
  int result = check_drive(place, force, why);
  if (result == 0 &&
      !((S_ISBLK(node->st_mode) || S_ISCHR(node->st_mode)) && leads_to_disk(node, place))) {
    return hw_fail(why, HW_ENOTRAW, "the raw device is not %s, which holds the folder; name that",
                   last_name(place->disk_path));
  }
  return result;
}

// A regular file stands for a drive only on the operator's word; sysfs vouches for any other.
static int open_device(const struct place *place, const char *raw_device, bool force,
                       struct stat *node, struct hw_reason *why) {
  char own[2 * HW_PATH_BYTES];
  (void)snprintf(own, sizeof own, "/dev/%s", last_name(place->disk_path));
  const char *path = raw_device ? raw_device : own;
  const char *label = raw_device ? "the raw device" : own;
  int result = raw_device ? 0 : check_drive(place, force, why);
  if (result < 0) {
    return result;
  }
  result = hw_stat(path, node);
  if (result < 0) {
    return hw_fail(why, -result, "%s cannot be found: %s", label, strerror(-result));
  }
  result = raw_device && S_ISREG(node->st_mode) ? 0 : check_node(node, place, force, why);
  if (result < 0) {
    return result;
  }
  int device = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (device < 0) {
    return hw_fail(why, errno, "%s cannot be opened (%s); give this user read access to it", label,
                   strerror(errno));
  }
  struct stat opened;
  if (hw_fstat(device, &opened) < 0 || !same_file(node, &opened)) {
    close(device);
    return hw_fail(why, HW_ENOTRAW, "%s was replaced while it was opened; try again", label);
  }
  return device;
}

// A loop device may start inside the file that takes the commands, as a partition does.
static int64_t loop_offset(const struct place *place, const struct stat *node) {
  char path[4096];
  struct stat backing;
  if (hw_read_text(place->disk, "loop/backing_file", path, sizeof path) < 0 ||
      hw_stat(path, &backing) < 0 || !same_file(node, &backing)) {
    return 0;
  }
  return hw_read_number(place->disk, "loop/offset");
}

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static int measure(const struct place *place, const struct stat *node,
                   const struct hw_identity *identity, struct hw_raw *raw, struct hw_reason *why) {
  int64_t start =
      hw_exists(place->device, "partition") ? hw_read_number(place->device, "start") : 0;
  int64_t shift = loop_offset(place, node);
  int64_t size = hw_read_number(place->device, "size");
  int64_t sector = hw_read_number(place->disk, "queue/logical_block_size");
  int64_t largest = smaller(hw_read_number(place->disk, "queue/max_hw_sectors_kb") * 1024,
                            hw_read_number(place->disk, "queue/max_segments") * hw_page_bytes());
  if (start < 0 || shift < 0 || size <= 0 || sector <= 0 || largest <= 0) {
    return hw_fail(why, HW_ENOTRAW, "sysfs does not give the geometry of %s; " USE_ANOTHER_PATH,
                   last_name(place->device_path));
  }
  if (identity->sector_bytes && identity->sector_bytes != sector) {
    if (!S_ISREG(node->st_mode)) {
      return hw_fail(
          why, HW_ENOTRAW,
          "the drive has sectors of %u bytes, but the kernel sees %ld; " USE_ANOTHER_PATH,
          identity->sector_bytes, sector);
    }
    sector = identity->sector_bytes;
  }
  start = start * SYSFS_SECTOR_BYTES + shift;
  size *= SYSFS_SECTOR_BYTES;
  largest = smaller(largest, LARGEST_COMMAND_BYTES);
  if (sector < 512 || sector > largest || (sector & (sector - 1)) || start % sector) {
    return hw_fail(why, HW_ENOTRAW,
                   "the filesystem does not fit sectors of %ld bytes; " USE_ANOTHER_PATH, sector);
  }
  if (identity->sectors && (uint64_t)((start + size) / sector) > identity->sectors) {
    return hw_fail(why, HW_ENOTRAW,
                   "the drive is smaller than %s, so it is not the one that holds it; name that",
                   last_name(place->device_path));
  }
  raw->start_bytes = (uint64_t)start;
  raw->size_bytes = (uint64_t)size;
  raw->sector_bytes = (uint32_t)sector;
  raw->command_bytes = (uint32_t)(largest - largest % sector);
  return 0;
}

static int attach(const struct place *place, const char *raw_device, bool force, struct hw_raw *raw,
                  struct hw_reason *why) {
  // dm-linear passes SG_IO down without moving the LBA, so not even the operator's word helps.
  if (is_stacked(place->disk)) {
    return hw_fail(why, HW_ENOTRAW,
                   "%s is stacked on other devices (LVM, RAID or encryption), so its offsets are "
                   "not the drive's; " USE_ANOTHER_PATH,
                   last_name(place->disk_path));
  }
  struct stat node = {0};
  raw->device = open_device(place, raw_device, force, &node, why);
  if (raw->device < 0) {
    return raw->device;
  }
  struct hw_identity identity = {0};
  int result = hw_ata_identify(raw->device, &identity, why);
  if (result == -EIO) {
    struct hw_reason cause = *why;
    return hw_fail(why, EIO, "the drive does not answer ATA IDENTIFY (%s); " USE_ANOTHER_PATH,
                   cause.text);
  }
  if (result < 0) {
    return result;
  }
  if (!identity.ncq_priority && !force) {
    return hw_fail(why, HW_ENOTRAW, "the drive does not support NCQ priority; use the plain path");
  }
  return measure(place, &node, &identity, raw, why);
}

static void leave_place(const struct place *place) {
  if (place->device >= 0) {
    close(place->device);
  }
  if (place->disk >= 0) {
    close(place->disk);
  }
}

// Whether the filesystem that holds fd stores files' bytes in place on its device. The caller
// leaves the place, whatever the result.
static int check_in_place(int fd, dev_t *filesystem, struct place *place, struct hw_reason *why) {
  *place = (struct place){.device = -1, .disk = -1};
  bool ext4 = false;
  int result = check_filesystem(fd, &ext4, why);
  if (result < 0) {
    return result;
  }
  struct stat status;
  result = hw_fstat(fd, &status);
  if (result < 0) {
    return hw_fail(why, -result, "the folder cannot be examined: %s", strerror(-result));
  }
  *filesystem = status.st_dev;
  result = find_place(status.st_dev, place, why);
  return result == 0 && ext4 ? check_journal(place, why) : result;
}

static int examine(int folder, const char *raw_device, bool force, struct hw_raw *raw,
                   struct hw_reason *why) {
  struct place place;
  int result = check_in_place(folder, &raw->filesystem, &place, why);
  if (result == 0) {
    result = attach(&place, raw_device, force, raw, why);
  }
  leave_place(&place);
  return result;
}

int hw_plain_filesystem(int fd, struct hw_reason *why) {
  struct place place;
  dev_t filesystem = 0;
  int result = check_in_place(fd, &filesystem, &place, why);
  // A thin volume or a cache below keeps its own map of blocks, which only a flush makes durable.
  if (result == 0 && is_stacked(place.disk)) {
    result = hw_fail(why, HW_ENOTRAW, "%s is stacked on other devices (LVM, RAID or encryption)",
                     last_name(place.disk_path));
  }
  leave_place(&place);
  return result;
}

int hw_raw_open(const char *folder, const char *raw_device, bool force, struct hw_raw **raw,
                struct hw_reason *why) {
  *raw = NULL;
  int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) {
    return hw_fail(why, errno, "the folder cannot be opened: %s", strerror(errno));
  }
  struct hw_raw *made = malloc(sizeof *made);
  if (!made) {
    close(fd);
    return hw_fail(why, ENOMEM, "there is no memory");
  }
  *made = (struct hw_raw){.device = -1};
  int result = examine(fd, raw_device, force, made, why);
  close(fd);
  if (result < 0) {
    hw_raw_close(made);
    return result;
  }
  *raw = made;
  return 0;
}

void hw_raw_close(struct hw_raw *raw) {
  if (raw && raw->device >= 0) {
    close(raw->device);
  }
  free(raw);
}
