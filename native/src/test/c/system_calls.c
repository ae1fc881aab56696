// The drive behind SG_IO, and faults in the system calls around it.
#include <linux/fs.h>
#include <sys/syscall.h>

#include "support.h"

struct drive drive;
struct faults faults;
struct calls calls;

int real_ioctl(int fd, unsigned long request, ...) __asm__("__real_ioctl");
int wrapped_ioctl(int fd, unsigned long request, void *argument) __asm__("__wrap_ioctl");
long real_syscall(long number, ...) __asm__("__real_syscall");
long wrapped_syscall(long number, long a, long b, long c, long d,
                     void *e) __asm__("__wrap_syscall");
ssize_t real_sendfile(int out, int in, off_t *offset, size_t count) __asm__("__real_sendfile");
ssize_t wrapped_sendfile(int out, int in, off_t *offset, size_t count) __asm__("__wrap_sendfile");
int real_mincore(void *start, size_t bytes, unsigned char *resident) __asm__("__real_mincore");
int wrapped_mincore(void *start, size_t bytes, unsigned char *resident) __asm__("__wrap_mincore");

enum { CACHESTAT = 451 };

void set_word(uint8_t *page, size_t word, uint16_t value) {
  page[2 * word] = (uint8_t)value;
  page[2 * word + 1] = (uint8_t)(value >> 8);
}

void reset_drive(uint32_t sector_bytes) {
  drive = (struct drive){.sector_bytes = sector_bytes};
  set_word(drive.identity, 76, 0x1100);
  set_word(drive.identity, 106, sector_bytes == 512 ? 0x6003 : 0x5000);
  set_word(drive.identity, 117, sector_bytes == 512 ? 0 : (uint16_t)(sector_bytes / 2));
}

static int fail_with(int error) {
  errno = error;
  return -1;
}

static void serve_read(int image, struct sg_io_hdr *request) {
  const uint8_t *cdb = request->cmdp;
  assert_int_equal(cdb[14], 0x60);
  assert_int_equal(cdb[5], 0x80);
  assert_int_equal((uintptr_t)request->dxferp % (uintptr_t)getpagesize(), 0);
  assert_int_equal((uint32_t)(cdb[3] * 256 + cdb[4]) * drive.sector_bytes, request->dxfer_len);
  if (request->dxfer_len > drive.largest_read) {
    drive.largest_read = request->dxfer_len;
  }
  if (++drive.reads == faults.failing_read) {
    static const uint8_t medium_error[8] = {0x72, 0x03, 0x11, 0x04};
    memcpy(request->sbp, medium_error, sizeof medium_error);
    request->sb_len_wr = sizeof medium_error;
    request->status = 2;
    return;
  }
  if (drive.before_read) {
    drive.before_read();
  }
  static const int most_significant_first[] = {11, 9, 7, 12, 10, 8};
  int64_t lba = 0;
  for (size_t i = 0; i < 6; i++) {
    lba = lba * 256 + cdb[most_significant_first[i]];
  }
  assert_int_equal(pread(image, request->dxferp, request->dxfer_len, lba * drive.sector_bytes),
                   request->dxfer_len);
}

static int serve(int image, struct sg_io_hdr *request) {
  assert_int_equal(fcntl(image, F_GETFL) & O_ACCMODE, O_RDONLY);
  assert_int_equal(request->dxfer_direction, SG_DXFER_FROM_DEV);
  assert_int_equal(request->iovec_count, 0);
  if (faults.sg_io_error) {
    return fail_with(faults.sg_io_error);
  }
  if (faults.moves_nothing) {
    return 0;
  }
  if (request->cmdp[14] == 0xec) {
    drive.identifies++;
    memcpy(request->dxferp, drive.identity, sizeof drive.identity);
  } else {
    serve_read(image, request);
  }
  return 0;
}

int wrapped_ioctl(int fd, unsigned long request, void *argument) {
  if (request == SG_IO) {
    return serve(fd, argument);
  }
  int result = real_ioctl(fd, request, argument);
  if (request == FS_IOC_FIEMAP && faults.edit_extents) {
    faults.edit_extents(argument);
  }
  if (request == FS_IOC_GETFLAGS) {
    *(uint32_t *)argument |= faults.file_flags;
  }
  return result;
}

long wrapped_syscall(long number, long a, long b, long c, long d, void *e) {
  calls.cachestat += number == CACHESTAT;
  calls.fstat += number == SYS_fstat;
  if (number == CACHESTAT && faults.cachestat_error) {
    return fail_with(faults.cachestat_error);
  }
  if (number == SYS_ioprio_set && faults.no_priority_hints && (c & 0x1fff) > 7) {
    return fail_with(EINVAL);
  }
  long result = real_syscall(number, a, b, c, d, e);
  if (number == SYS_statx && faults.dax) {
    ((struct statx *)e)->stx_attributes |= STATX_ATTR_DAX;
  }
  return result;
}

int wrapped_mincore(void *start, size_t bytes, unsigned char *resident) {
  calls.mincore++;
  return real_mincore(start, bytes, resident);
}

ssize_t wrapped_sendfile(int out, int in, off_t *offset, size_t count) {
  return faults.no_sendfile ? fail_with(EINVAL) : real_sendfile(out, in, offset, count);
}
