#include "drive.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "sgio.h"

enum { DISK_INODE = 2, COUNTERS_INODE = 3, POWER_INODE = 4, FAULTS_INODE = 5 };
enum { FILES = 4 };

// In order of inode.
static const char *const NAMES[FILES] = {"disk", "counters", "power", "faults"};

enum {
  MOST_BYTES = 1 << 20,
  MOST_PARTS = MOST_BYTES / IMAGE_PAGE_BYTES + 1,
  LATE_NS = 1000000,
  HOLD_POLL_NS = 100000000,
  CACHE_SECONDS = 86400,
};

// A request that waits for the model. Its index is the command's id.
struct pending {
  fuse_req_t request;
  bool is_sgio;
  bool is_held;
  struct sgio_call call;
  struct model_command served;  // Set while its reply is held.
};

static struct pending pending[MODEL_MOST_COMMANDS];

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int submit(const struct pending *waiting, struct model_command command) {
  struct drive *drive = fuse_req_userdata(waiting->request);
  while (command.id < MODEL_MOST_COMMANDS && pending[command.id].request != NULL) {
    command.id++;
  }
  if (command.id == MODEL_MOST_COMMANDS) {
    return -EBUSY;
  }
  if (drive->power.is_off) {
    return -EIO;
  }
  if (command.offset_bytes + command.length_bytes > drive->capacity_bytes) {
    return -EINVAL;
  }
  int error = timing_submit(&drive->timing, &command, now_ns());
  if (error == 0) {
    pending[command.id] = *waiting;
  }
  return error;
}

static void reply_ioctl(fuse_req_t request, int error) {
  if (error == 0) {
    fuse_reply_ioctl(request, 0, NULL, 0);
  } else {
    fuse_reply_err(request, -error);
  }
}

static int answer_sgio(struct drive *drive, struct sgio_call *call, struct iovec *data, int parts) {
  static uint8_t wrong[IMAGE_PAGE_BYTES];
  if (drive->faults.sgio == FAULTS_FAIL) {
    drive->refused_commands++;
    return sgio_refuse(call);
  }
  if (drive->faults.sgio == FAULTS_TIME_OUT) {
    drive->refused_commands++;
    return sgio_time_out(call);
  }
  if (drive->faults.sgio == FAULTS_WRONG && parts > 0 && data[0].iov_len <= sizeof wrong) {
    memcpy(wrong, data[0].iov_base, data[0].iov_len);
    wrong[0] ^= 1U;
    data[0].iov_base = wrong;
  }
  drive->sgio_reads++;
  drive->sgio_read_bytes += call->command.length_bytes;
  return sgio_answer(call, data, parts);
}

static void reply(struct drive *drive, const struct model_command *done) {
  struct pending waiting = pending[done->id];
  if (faults_hold(&drive->faults, waiting.is_sgio, now_ns())) {
    pending[done->id].is_held = true;
    pending[done->id].served = *done;
    drive->held_replies++;
    return;
  }
  pending[done->id].request = NULL;
  if (drive->power.is_off || faults_spoil(&drive->faults, done->offset_bytes, done->length_bytes)) {
    fuse_reply_err(waiting.request, EIO);
    return;
  }
  if (done->flags & TIMING_FLUSH) {
    power_flush(&drive->power);
    fuse_reply_err(waiting.request, 0);
    return;
  }
  if (done->flags & MODEL_WRITE) {
    fuse_reply_write(waiting.request, done->length_bytes);
    return;
  }
  struct iovec data[MOST_PARTS];
  int parts = image_view(drive->image, done->offset_bytes, done->length_bytes, data, MOST_PARTS);
  if (parts < 0) {
    fuse_reply_err(waiting.request, -parts);
  } else if (waiting.is_sgio) {
    reply_ioctl(waiting.request, answer_sgio(drive, &waiting.call, data, parts));
  } else {
    fuse_reply_iov(waiting.request, data, parts);
  }
}

static void release_held(struct drive *drive) {
  for (size_t id = 0; drive->held_replies > 0 && id < MODEL_MOST_COMMANDS; id++) {
    if (pending[id].is_held && !faults_hold(&drive->faults, pending[id].is_sgio, now_ns())) {
      pending[id].is_held = false;
      drive->held_replies--;
      reply(drive, &pending[id].served);
    }
  }
}

int64_t drive_reply_due(struct drive *drive) {
  struct timing *timing = &drive->timing;
  release_held(drive);
  for (int64_t due = timing_due_ns(timing); due >= 0; due = timing_due_ns(timing)) {
    int64_t late = now_ns() - due;
    if (late < 0) {
      return -late;
    }
    drive->late_replies += late > LATE_NS;
    drive->late_ns += (uint64_t)late;
    struct model_command done;
    if (timing_complete(timing, &done) == 0) {
      reply(drive, &done);
    }
  }
  return drive->held_replies > 0 ? HOLD_POLL_NS : -1;
}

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
  connection->max_write = MOST_BYTES;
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
  const struct model_counters totals = timing_counters(&drive->timing);
  const struct model_counters *model = &totals;
  const struct {
    const char *name;
    uint64_t value;
  } counters[] = {
      {"commands", model->commands},
      {"priority_commands", model->priority_commands},
      {"read_bytes", model->read_bytes},
      {"written_bytes", model->written_bytes},
      {"seeks", model->seeks},
      {"busy_ns", model->busy_ns},
      {"tag_waits", model->tag_waits},
      {"sgio_reads", drive->sgio_reads},
      {"sgio_read_bytes", drive->sgio_read_bytes},
      {"refused_commands", drive->refused_commands},
      {"failed_writes", drive->failed_writes},
      {"late_replies", drive->late_replies},
      {"late_ns", drive->late_ns},
      {"stored_bytes", image_stored_bytes(drive->image)},
      {"fast_writes", drive->timing.buffer.fast_writes},
      {"middle_writes", drive->timing.buffer.middle_writes},
      {"slow_writes", drive->timing.buffer.slow_writes},
      {"gc_pauses", drive->timing.flash.pauses},
      {"held_replies", drive->held_replies},
  };
  char text[1024];
  size_t length = 0;
  for (size_t i = 0; i < sizeof counters / sizeof *counters; i++) {
    length += (size_t)snprintf(text + length, sizeof text - length, "%-18s %20" PRIu64 "\n",
                               counters[i].name, counters[i].value);
  }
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
    int error = submit(&(struct pending){.request = request}, command);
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
  buffer_empty(&drive->timing.buffer);
  return power_cut(&drive->power, drive->image, seed);
}

static void on_write(fuse_req_t request, fuse_ino_t inode, const char *bytes, size_t size,
                     off_t offset, struct fuse_file_info *file) {
  (void)file;
  struct drive *drive = fuse_req_userdata(request);
  if (takes_orders(inode)) {
    int refusal = inode == POWER_INODE ? switch_power(drive, bytes, size)
                                       : faults_order(&drive->faults, bytes, size, now_ns());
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
    error = submit(&(struct pending){.request = request}, command);
  }
  if (error != 0) {
    drive->failed_writes++;
    fuse_reply_err(request, -error);
  }
}

// The loop device's flush. After ENOSYS the kernel sends no more, and takes each as done.
static void on_fsync(fuse_req_t request, fuse_ino_t inode, int only_data,
                     struct fuse_file_info *file) {
  (void)inode;
  (void)only_data;
  (void)file;
  const struct drive *drive = fuse_req_userdata(request);
  struct model_command flush = {.flags = TIMING_FLUSH};
  int error = drive->can_lose_power || drive->timing.kind != TIMING_PLATTER
                  ? submit(&(struct pending){.request = request}, flush)
                  : -ENOSYS;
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

static void serve_sgio(struct drive *drive, struct pending *waiting) {
  const struct ata_command *ata = &waiting->call.command;
  if (ata->kind == ATA_IDENTIFY) {
    uint8_t page[ATA_SECTOR_BYTES];
    ata_identify(drive->capacity_bytes, page);
    struct iovec data = {page, sizeof page};
    reply_ioctl(waiting->request, sgio_answer(&waiting->call, &data, 1));
    return;
  }
  if (ata->kind == ATA_QUEUED_READ && ata->length_bytes > MOST_BYTES) {
    reply_ioctl(waiting->request, -EIO);  // As the kernel does past max_hw_sectors_kb.
    return;
  }
  struct model_command read = {0, ata->offset_bytes, ata->length_bytes, ata->high ? MODEL_HIGH : 0};
  if (ata->kind != ATA_QUEUED_READ || submit(waiting, read) != 0) {
    drive->refused_commands++;
    reply_ioctl(waiting->request, sgio_refuse(&waiting->call));
  }
}

static void on_ioctl(fuse_req_t request, fuse_ino_t inode, unsigned int number, void *argument,
                     struct fuse_file_info *file, unsigned flags, const void *input,
                     size_t input_bytes, size_t output_bytes) {
  (void)file;
  (void)input;
  (void)input_bytes;
  (void)output_bytes;
  struct pending waiting = {.request = request, .is_sgio = true};
  int error = inode != DISK_INODE || number != SG_IO || (flags & FUSE_IOCTL_COMPAT)
                  ? -ENOTTY
                  : sgio_receive(&waiting.call, fuse_req_ctx(request)->pid, argument);
  if (error == 0) {
    serve_sgio(fuse_req_userdata(request), &waiting);
  } else {
    reply_ioctl(request, error);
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
