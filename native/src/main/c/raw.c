// Reading a file's bytes straight from the drive.
//
// Nothing pins a file's extents, so the read is optimistic: look, read, look again, and hand the
// bytes over only if both looks agree.
#include <stdlib.h>
#include <string.h>

#include "internal.h"

// A range widened to whole sectors.
struct span {
  uint64_t offset;
  uint64_t length;
};

static int check_file(const struct hw_raw *raw, int fd, int64_t end, struct stat *status,
                      struct hw_reason *why) {
  int result = hw_fstat(fd, status);
  if (result < 0) {
    return hw_fail(why, HW_ENOTRAW, "the file cannot be examined: %s", strerror(-result));
  }
  if (!S_ISREG(status->st_mode)) {
    return hw_fail(why, HW_ENOTRAW, "it is not a regular file");
  }
  if (status->st_dev != raw->filesystem) {
    return hw_fail(why, HW_ENOTRAW, "the file is on another device");
  }
  if (end > status->st_size) {
    return hw_fail(why, HW_ENOTRAW, "the range goes past the end of the file");
  }
  return hw_extents_check_file(fd, why);
}

// Pages first: once they are clean, writeback has no more changes to make to the mapping.
static int look(int fd, struct span span, struct hw_mapping *mapping, struct hw_reason *why) {
  int clean = hw_cache_is_clean(fd, (int64_t)span.offset, (int64_t)span.length);
  if (clean < 0) {
    return hw_fail(why, HW_ENOTRAW, "the page cache cannot be examined: %s", strerror(-clean));
  }
  if (!clean) {
    return hw_fail(why, HW_ENOTRAW, "the range may have dirty pages");
  }
  return hw_extents_map(fd, span.offset, span.length, mapping, why);
}

static int check_runs(const struct hw_raw *raw, const struct hw_mapping *mapping,
                      struct hw_reason *why) {
  for (size_t i = 0; i < mapping->count; i++) {
    struct hw_run run = mapping->runs[i];
    if (run.offset % raw->sector_bytes || run.length % raw->sector_bytes) {
      return hw_fail(why, HW_ENOTRAW, "an extent is not aligned to the drive's sectors");
    }
    if (run.offset > raw->size_bytes || run.length > raw->size_bytes - run.offset) {
      return hw_fail(why, HW_ENOTRAW, "an extent lies outside the filesystem's device");
    }
  }
  return 0;
}

// Each command fills its own pages of the buffer, as one that starts inside a page needs one more
// segment than the controller may have. The bytes then move down to follow those before them.
static int fetch(const struct hw_raw *raw, const struct hw_mapping *mapping, uint8_t *buffer,
                 struct hw_reason *why) {
  const uint64_t page = (uint64_t)hw_page_bytes();
  uint64_t filled = 0;
  int commands = 0;
  for (size_t i = 0; i < mapping->count; i++) {
    struct hw_run run = mapping->runs[i];
    for (uint64_t done = 0; done < run.length; commands++) {
      uint64_t bytes = run.length - done;
      bytes = bytes < raw->command_bytes ? bytes : raw->command_bytes;
      uint8_t *aligned = buffer + (filled + page - 1) / page * page;
      int result =
          hw_ata_read(raw->device, (raw->start_bytes + run.offset + done) / raw->sector_bytes,
                      (uint16_t)(bytes / raw->sector_bytes), raw->sector_bytes, aligned, why);
      if (result < 0) {
        return result;
      }
      memmove(buffer + filled, aligned, bytes);
      filled += bytes;
      done += bytes;
    }
  }
  return commands;
}

static bool same_time(struct timespec a, struct timespec b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static int look_again(int fd, struct span span, const struct stat *before,
                      const struct hw_mapping *mapping, struct hw_reason *why) {
  struct hw_mapping now = {0};
  if (look(fd, span, &now, why) < 0 || now.count != mapping->count ||
      memcmp(now.runs, mapping->runs, now.count * sizeof now.runs[0]) != 0) {
    return hw_fail(why, HW_ENOTRAW, "the range's pages or extents changed during the read");
  }
  struct stat after;
  if (hw_fstat(fd, &after) < 0 || after.st_size != before->st_size ||
      !same_time(after.st_mtim, before->st_mtim) || !same_time(after.st_ctim, before->st_ctim)) {
    return hw_fail(why, HW_ENOTRAW, "the file changed during the read");
  }
  return 0;
}

int hw_raw_read(const struct hw_raw *raw, int fd, int64_t offset, void *into, size_t length,
                struct hw_reason *why) {
  if (!hw_range_is_valid(offset, (int64_t)length)) {
    return hw_fail(why, EINVAL, "the offset or the length is out of range");
  }
  if (length > HW_RAW_MAX_BYTES) {
    return hw_fail(why, HW_ENOTRAW, "the range is longer than %d bytes", HW_RAW_MAX_BYTES);
  }
  struct stat before;
  int result = check_file(raw, fd, offset + (int64_t)length, &before, why);
  if (result < 0 || length == 0) {
    return result;
  }
  const uint64_t sector = raw->sector_bytes;
  const uint64_t skipped = (uint64_t)offset % sector;
  struct span span = {(uint64_t)offset - skipped,
                      (skipped + length + sector - 1) / sector * sector};
  struct hw_mapping mapping = {0};
  result = look(fd, span, &mapping, why);
  if (result == 0) {
    result = check_runs(raw, &mapping, why);
  }
  if (result < 0) {
    return result;
  }
  const size_t page = (size_t)hw_page_bytes();
  void *buffer = NULL;
  if (posix_memalign(&buffer, page, span.length + page) != 0) {
    return hw_fail(why, HW_ENOTRAW, "there is no memory for the read");
  }
  int commands = fetch(raw, &mapping, buffer, why);
  result = commands < 0 ? commands : look_again(fd, span, &before, &mapping, why);
  if (result == 0) {
    memcpy(into, (uint8_t *)buffer + skipped, length);
  }
  free(buffer);
  return result < 0 ? result : commands;
}
