#include "drive.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "sgio.h"

enum {
  MOST_PARTS = DRIVE_MOST_BYTES / IMAGE_PAGE_BYTES + 1,
  LATE_NS = 1000000,
  HOLD_POLL_NS = 100000000,
};

// A request that waits for the model. Its index is the command's id.
struct pending {
  fuse_req_t request;
  bool is_sgio;
  bool is_held;
  struct sgio_call call;
  uint64_t writes_before;       // Those that a flush covers.
  struct model_command served;  // Set while its reply is held.
};

static struct pending pending[MODEL_MOST_COMMANDS];

int64_t drive_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int64_t model_now_ns(const struct drive *drive) {
  return faults_model_ns(&drive->faults, drive_now_ns());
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
  int error = model_submit(drive->model, &command, model_now_ns(drive));
  if (error == 0) {
    pending[command.id] = *waiting;
  }
  return error;
}

int drive_submit(fuse_req_t request, struct model_command command) {
  const struct drive *drive = fuse_req_userdata(request);
  return submit(&(struct pending){.request = request, .writes_before = drive->power.writes},
                command);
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
  if (faults_hold(&drive->faults, waiting.is_sgio, drive_now_ns())) {
    pending[done->id].is_held = true;
    pending[done->id].served = *done;
    drive->held_replies++;
    return;
  }
  pending[done->id].request = NULL;
  bool is_ordinary_read = !waiting.is_sgio && !(done->flags & (MODEL_WRITE | MODEL_FLUSH));
  if (drive->power.is_off || faults_spoil(&drive->faults, done->offset_bytes, done->length_bytes) ||
      (is_ordinary_read && faults_abort_read(&drive->faults))) {
    fuse_reply_err(waiting.request, EIO);
    return;
  }
  if (done->flags & MODEL_FLUSH) {
    power_flush(&drive->power, waiting.writes_before);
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
    if (pending[id].is_held && !faults_hold(&drive->faults, pending[id].is_sgio, drive_now_ns())) {
      pending[id].is_held = false;
      drive->held_replies--;
      reply(drive, &pending[id].served);
    }
  }
}

int64_t drive_reply_due(struct drive *drive) {
  release_held(drive);
  struct model_command done;
  for (int64_t end_ns; (end_ns = model_next(drive->model, model_now_ns(drive), &done)) >= 0;) {
    int64_t late_ns = faults_real_ns(&drive->faults, model_now_ns(drive) - end_ns);
    drive->late_replies += late_ns > LATE_NS;
    drive->late_ns += (uint64_t)late_ns;
    reply(drive, &done);
  }
  int64_t due_ns = model_due_ns(drive->model);
  if (due_ns == MODEL_NEVER) {
    return drive->held_replies > 0 ? HOLD_POLL_NS : -1;
  }
  int64_t wait_ns = faults_real_ns(&drive->faults, due_ns - model_now_ns(drive));
  return wait_ns > 0 ? wait_ns : 0;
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
  if (ata->kind == ATA_QUEUED_READ && ata->length_bytes > DRIVE_MOST_BYTES) {
    reply_ioctl(waiting->request, -EIO);  // As the kernel does past max_hw_sectors_kb.
    return;
  }
  struct model_command read = {0, ata->offset_bytes, ata->length_bytes, ata->high ? MODEL_HIGH : 0};
  if (ata->kind != ATA_QUEUED_READ || submit(waiting, read) != 0) {
    drive->refused_commands++;
    reply_ioctl(waiting->request, sgio_refuse(&waiting->call));
  }
}

void drive_sgio(fuse_req_t request, void *header_address) {
  struct pending waiting = {.request = request, .is_sgio = true};
  int error = sgio_receive(&waiting.call, fuse_req_ctx(request)->pid, header_address);
  if (error == 0) {
    serve_sgio(fuse_req_userdata(request), &waiting);
  } else {
    reply_ioctl(request, error);
  }
}
