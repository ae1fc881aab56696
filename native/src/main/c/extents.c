// Where a file's bytes are on its device, and whether they are stored there as they are.
#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"

// Newer than the headers of some supported systems.
#ifndef FS_VERITY_FL
#define FS_VERITY_FL 0x00100000
#endif
#ifndef STATX_ATTR_DAX
#define STATX_ATTR_DAX 0x00200000
#endif

struct flag {
  uint32_t mask;
  const char *meaning;
};

static const struct flag FILE_FLAGS[] = {
    {FS_ENCRYPT_FL, "is encrypted"},
    {FS_VERITY_FL, "is protected by fs-verity"},
    {FS_JOURNAL_DATA_FL, "has its data journalled"},
    {FS_COMPR_FL, "is compressed"},
    {FS_INLINE_DATA_FL, "is stored inline"},
    {0, NULL},
};

static const struct flag XFS_FLAGS[] = {
    {FS_XFLAG_REALTIME, "is on a realtime device"},
    {FS_XFLAG_DAX, "uses DAX"},
    {0, NULL},
};

// A list of what is allowed, in effect: the last row takes every flag that is not known here.
static const struct flag EXTENT_FLAGS[] = {
    {FIEMAP_EXTENT_DELALLOC, "is not allocated yet"},
    {FIEMAP_EXTENT_UNKNOWN, "has an unknown place"},
    {FIEMAP_EXTENT_DATA_ENCRYPTED, "is encrypted"},
    {FIEMAP_EXTENT_ENCODED, "is encoded"},
    {FIEMAP_EXTENT_DATA_INLINE, "is stored inline"},
    {FIEMAP_EXTENT_DATA_TAIL, "is packed with other files"},
    {FIEMAP_EXTENT_NOT_ALIGNED, "is not aligned"},
    {FIEMAP_EXTENT_UNWRITTEN, "is unwritten"},
    {FIEMAP_EXTENT_SHARED, "is shared with another file"},
    {~(uint32_t)(FIEMAP_EXTENT_LAST | FIEMAP_EXTENT_MERGED), "has an unknown flag"},
    {0, NULL},
};

static int refuse_flags(const char *subject, uint32_t flags, const struct flag *refused,
                        struct hw_reason *why) {
  for (; refused->mask; refused++) {
    if (flags & refused->mask) {
      return hw_fail(why, HW_ENOTRAW, "%s %s", subject, refused->meaning);
    }
  }
  return 0;
}

int hw_extents_check_file(int fd, struct hw_reason *why) {
  // The ioctls, and not statx alone, because they also work on kernels before 4.11.
  union {
    long declared;
    uint32_t written;
  } flags = {0};
  struct fsxattr extended = {0};
  if (ioctl(fd, FS_IOC_GETFLAGS, &flags) < 0 ||
      (ioctl(fd, FS_IOC_FSGETXATTR, &extended) < 0 && errno != ENOTTY)) {
    return hw_fail(why, HW_ENOTRAW, "the file's flags cannot be read: %s", strerror(errno));
  }
  int result = refuse_flags("the file", flags.written, FILE_FLAGS, why);
  if (result == 0) {
    result = refuse_flags("the file", extended.fsx_xflags, XFS_FLAGS, why);
  }
  struct statx status = {0};
  if (result == 0 && syscall(SYS_statx, fd, "", AT_EMPTY_PATH, 0, &status) == 0 &&
      (status.stx_attributes & STATX_ATTR_DAX)) {
    result = hw_fail(why, HW_ENOTRAW, "the file uses DAX");
  }
  return result;
}

static void append(struct hw_mapping *mapping, uint64_t offset, uint64_t length) {
  struct hw_run *last = mapping->count ? &mapping->runs[mapping->count - 1] : NULL;
  if (last && last->offset + last->length == offset) {
    last->length += length;
  } else {
    mapping->runs[mapping->count++] = (struct hw_run){offset, length};
  }
}

static int collect(const struct fiemap *reply, uint64_t offset, uint64_t end,
                   struct hw_mapping *mapping, struct hw_reason *why) {
  mapping->count = 0;
  for (size_t i = 0; i < reply->fm_mapped_extents && i < HW_RAW_MAX_EXTENTS && offset < end; i++) {
    const struct fiemap_extent *extent = &reply->fm_extents[i];
    uint64_t extent_end = extent->fe_logical + extent->fe_length;
    if (extent->fe_logical > offset || extent_end <= offset) {
      return hw_fail(why, HW_ENOTRAW, "the range has a hole");
    }
    int result = refuse_flags("an extent", extent->fe_flags, EXTENT_FLAGS, why);
    if (result < 0) {
      return result;
    }
    uint64_t length = (extent_end < end ? extent_end : end) - offset;
    append(mapping, extent->fe_physical + (offset - extent->fe_logical), length);
    offset += length;
  }
  if (offset == end) {
    return 0;
  }
  if (reply->fm_mapped_extents >= HW_RAW_MAX_EXTENTS) {
    return hw_fail(why, HW_ENOTRAW, "the range has more than %d extents", HW_RAW_MAX_EXTENTS);
  }
  return hw_fail(why, HW_ENOTRAW, "the range has a hole");
}

int hw_extents_map(int fd, uint64_t offset, uint64_t length, struct hw_mapping *mapping,
                   struct hw_reason *why) {
  struct fiemap *query =
      calloc(1, sizeof *query + HW_RAW_MAX_EXTENTS * sizeof query->fm_extents[0]);
  if (!query) {
    return hw_fail(why, HW_ENOTRAW, "there is no memory for the extents");
  }
  query->fm_start = offset;
  query->fm_length = length;
  query->fm_extent_count = HW_RAW_MAX_EXTENTS;
  int result = ioctl(fd, FS_IOC_FIEMAP, query) < 0
                   ? hw_fail(why, HW_ENOTRAW, "FIEMAP failed: %s", strerror(errno))
                   : collect(query, offset, offset + length, mapping, why);
  free(query);
  return result;
}

int hw_file_extents(int fd, int64_t offset, struct hw_extent *extents, size_t most) {
  if (offset < 0 || most == 0 || most > HW_RAW_MAX_EXTENTS) {
    return -EINVAL;
  }
  struct fiemap *query = calloc(1, sizeof *query + most * sizeof query->fm_extents[0]);
  if (!query) {
    return -ENOMEM;
  }
  query->fm_start = (uint64_t)offset;
  query->fm_length = FIEMAP_MAX_OFFSET - (uint64_t)offset;
  query->fm_extent_count = (uint32_t)most;
  int count = ioctl(fd, FS_IOC_FIEMAP, query) < 0 ? -errno : 0;
  for (size_t i = 0; count >= 0 && i < query->fm_mapped_extents && i < most; i++) {
    const struct fiemap_extent *extent = &query->fm_extents[i];
    if (!(extent->fe_flags & (FIEMAP_EXTENT_UNKNOWN | FIEMAP_EXTENT_DELALLOC))) {
      extents[count++] = (struct hw_extent){
          (int64_t)extent->fe_logical, (int64_t)extent->fe_physical, (int64_t)extent->fe_length};
    }
  }
  free(query);
  return count;
}

int hw_plain_range(int fd, int64_t offset, int64_t length, struct hw_reason *why) {
  if (!hw_range_is_valid(offset, length)) {
    return hw_fail(why, EINVAL, "the range is impossible");
  }
  // With the usual blocks, a piece cannot have more extents than one query returns.
  const int64_t piece = (int64_t)HW_RAW_MAX_EXTENTS * 4096;
  struct hw_mapping mapping;
  int result = hw_extents_check_file(fd, why);
  for (int64_t done = 0; result == 0 && done < length; done += piece) {
    int64_t count = length - done < piece ? length - done : piece;
    result = hw_extents_map(fd, (uint64_t)(offset + done), (uint64_t)count, &mapping, why);
  }
  return result;
}
