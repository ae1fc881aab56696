// The drive as a FUSE filesystem of four files: `disk`, whose replies come when the model says,
// `counters`, `power`, which takes `off SEED` and `on`, and `faults`.
#include <errno.h>
#include <fcntl.h>
#include <scsi/sg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "drive.h"

enum { DISK_INODE = 2, COUNTERS_INODE = 3, POWER_INODE = 4, FAULTS_INODE = 5 };
enum { FILES = 4, CACHE_SECONDS = 86400 };

// In order of inode.
static const char *const NAMES[FILES] = {"disk", "counters", "power", "faults"};

static bool takes_orders(fuse_ino_t inode) { return inode == POWER_INODE || inode == FAULTS_INODE; }

static struct stat attributes(fuse_req_t request, fuse_ino_t inode) {
  const struct drive *drive = fuse_req_userdata(request);
  struct stat status = {.st_ino = inode, .st_nlink = 1, .st_uid = getuid(), .st_gid = getgid()};
  if (inode == DISK_INODE) {
    status.st_mode = S_IFREG | 0600;
    status.st_size = (off_t)drive->capacity_bytes;
  } else if (takes_orders(inode)) {
    status.st_mode = S_IFREG | 0200;
  } else {
    status.st_mode = inode == COUNTERS_INODE ? S_IFREG | 0444 : S_IFDIR | 0555;
  }
  return status;
}

static void on_init(void *drive, struct fuse_conn_info *connection) {
  (void)drive;
  connection->max_write = DRIVE_MOST_BYTES;
  connection->max_background = MODEL_MOST_COMMANDS / 2;
  connection->congestion_threshold = MODEL_MOST_COMMANDS / 2;
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name) {
  fuse_ino_t index = 0;
  while (index < FILES && strcmp(name, NAMES[index]) != 0) {
    index++;
  }
  if (parent != FUSE_ROOT_ID || index == FILES) {
    fuse_reply_err(request, ENOENT);
    return;
  }
  struct fuse_entry_param entry = {.attr_timeout = CACHE_SECONDS, .entry_timeout = CACHE_SECONDS};
  entry.ino = DISK_INODE + index;
  entry.attr = attributes(request, entry.ino);
  fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t inode, struct fuse_file_info *file) {
  (void)file;
  struct stat status = attributes(request, inode);
  fuse_reply_attr(request, &status, CACHE_SECONDS);
}

static void on_readdir(fuse_req_t request, fuse_ino_t inode, size_t size, off_t offset,
                       struct fuse_file_info *file) {
  (void)inode;
  (void)file;
  char entry[128];
  size_t length = 0;
  if (offset >= 0 && offset < FILES) {
    struct stat status = attributes(request, DISK_INODE + (fuse_ino_t)offset);
    length = fuse_add_direntry(request, entry, sizeof entry, NAMES[offset], &status, offset + 1);
  }
  fuse_reply_buf(request, entry, length <= size ? length : 0);
}

static void on_open(fuse_req_t request, fuse_ino_t inode, struct fuse_file_info *file) {
  if (inode != DISK_INODE &&
      (file->flags & O_ACCMODE) != (takes_orders(inode) ? O_WRONLY : O_RDONLY)) {
    fuse_reply_err(request, EACCES);
    return;
  }
  file->direct_io = 1;
  fuse_reply_open(request, file);
}

// Every line has a fixed width, so a reader that comes back for more meets the end of the file.
static void read_counters(fuse_req_t request, size_t size, size_t offset) {
  const struct drive *drive = fuse_req_userdata(request);
  const struct model_counter counters[] = {
      {"sgio_reads", drive->sgio_reads},
      {"sgio_read_bytes", drive->sgio_read_bytes},
      {"refused_commands", drive->refused_commands},
      {"failed_writes", drive->failed_writes},
      {"late_replies", drive->late_replies},
      {"late_ns", drive->late_ns},
      {"stored_bytes", image_stored_bytes(drive->image)},
      {"held_replies", drive->held_replies},
      {NULL, 0},
  };
  char text[1024];
  size_t length = model_counters(drive->model, text, sizeof text);
  length += model_print(counters, text + length, sizeof text - length);
  size_t start = offset < length ? offset : length;
  fuse_reply_buf(request, text + start, size < length - start ? size : length - start);
}

static void on_read(fuse_req_t request, fuse_ino_t inode, size_t size, off_t offset,
                    struct fuse_file_info *file) {
  (void)file;
  const struct drive *drive = fuse_req_userdata(request);
  uint64_t start = (uint64_t)offset;
  if (inode == COUNTERS_INODE) {
    read_counters(request, size, start);
  } else if (start >= drive->capacity_bytes) {
    fuse_reply_buf(request, NULL, 0);
  } else {
    uint64_t rest = drive->capacity_bytes - start;
    struct model_command command = {0, start, (uint32_t)(size < rest ? size : rest), 0};
    int error = drive_submit(request, command);
    if (error != 0) {
      fuse_reply_err(request, -error);
    }
  }
}

static int switch_power(struct drive *drive, const char *bytes, size_t size) {
  char text[32] = {0};
  if (!drive->can_lose_power) {
    return -EOPNOTSUPP;
  }
  memcpy(text, bytes, size < sizeof text ? size : 0);
  text[strcspn(text, "\n")] = '\0';
  if (strcmp(text, "on") == 0) {
    drive->power.is_off = false;
    return 0;
  }
  char *end = NULL;
  uint64_t seed = strtoull(text + 3, &end, 10);
  if (strncmp(text, "off", 3) != 0 || *end != '\0') {
    return -EINVAL;
  }
  return power_cut(&drive->power, drive->image, seed);
}

static void on_write(fuse_req_t request, fuse_ino_t inode, const char *bytes, size_t size,
                     off_t offset, struct fuse_file_info *file) {
  (void)file;
  struct drive *drive = fuse_req_userdata(request);
  if (takes_orders(inode)) {
    int refusal = inode == POWER_INODE ? switch_power(drive, bytes, size)
                                       : faults_order(&drive->faults, bytes, size, drive_now_ns());
    (void)(refusal == 0 ? fuse_reply_write(request, size) : fuse_reply_err(request, -refusal));
    return;
  }
  int error =
      power_write(&drive->power, drive->image, (uint64_t)offset, (const uint8_t *)bytes, size);
  if (error == -ENOSPC && drive->failed_writes == 0) {
    (void)fputs("modelled drive: its memory is full, so writes fail: raise --memory\n", stderr);
  }
  if (error == 0) {
    struct model_command command = {0, (uint64_t)offset, (uint32_t)size, MODEL_WRITE};
    error = drive_submit(request, command);
  }
  if (error != 0) {
    drive->failed_writes++;
    fuse_reply_err(request, -error);
  }
}

// The loop device's flush.
static void on_fsync(fuse_req_t request, fuse_ino_t inode, int only_data,
                     struct fuse_file_info *file) {
  (void)inode;
  (void)only_data;
  (void)file;
  int error = drive_submit(request, (struct model_command){.flags = MODEL_FLUSH});
  if (error != 0) {
    fuse_reply_err(request, -error);
  }
}

// The loop device's discard and write-zeroes. They take no time, and serve mkfs and fstrim.
static void on_fallocate(fuse_req_t request, fuse_ino_t inode, int mode, off_t offset, off_t length,
                         struct fuse_file_info *file) {
  (void)inode;
  (void)file;
  struct drive *drive = fuse_req_userdata(request);
  bool zeroes = (mode & (FALLOC_FL_PUNCH_HOLE | FALLOC_FL_ZERO_RANGE)) != 0;
  int error =
      zeroes ? power_write(&drive->power, drive->image, (uint64_t)offset, NULL, (uint64_t)length)
             : 0;
  fuse_reply_err(request, -error);
}

static void on_ioctl(fuse_req_t request, fuse_ino_t inode, unsigned int number, void *argument,
                     struct fuse_file_info *file, unsigned flags, const void *input,
                     size_t input_bytes, size_t output_bytes) {
  (void)file;
  (void)input;
  (void)input_bytes;
  (void)output_bytes;
  if (inode != DISK_INODE || number != SG_IO || (flags & FUSE_IOCTL_COMPAT)) {
    fuse_reply_err(request, ENOTTY);
  } else {
    drive_sgio(request, argument);
  }
}

const struct fuse_lowlevel_ops drive_operations = {
    .init = on_init,
    .lookup = on_lookup,
    .getattr = on_getattr,
    .readdir = on_readdir,
    .open = on_open,
    .read = on_read,
    .write = on_write,
    .fsync = on_fsync,
    .fallocate = on_fallocate,
    .ioctl = on_ioctl,
};
