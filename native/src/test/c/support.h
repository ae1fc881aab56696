// What the tests share: real filesystems on loop devices, and a drive that answers for them.
#ifndef HEADWAY_TEST_SUPPORT_H
#define HEADWAY_TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
// cmocka needs those four first.
#include <cmocka.h>
#include <fcntl.h>
#include <linux/fiemap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "internal.h"

#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)
#define UNUSED __attribute__((unused))
#define TEST(name) cmocka_unit_test_setup_teardown(name, NULL, clean_up)
#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXT4 COMMAND("mkfs.ext4", "-q", "-b4096")
#define XFS COMMAND("mkfs.xfs", "-q")

int run_ata_tests(void);
int run_bytes_tests(void);
int run_cache_tests(void);
int run_file_refusal_tests(void);
int run_floor_tests(void);
int run_volume_refusal_tests(void);

// volumes.c

struct layout {
  const char *const *mkfs;
  const char *const *tune;
  const char *options;
  uint32_t sector_bytes;    // 0 for 512
  int64_t partition_start;  // 0 for no partition
  int64_t loop_offset;
};

// The mounted filesystem of the running test. It is in no mount table, and its loop device clears
// itself, so even a crash leaves neither behind.
extern struct volume {
  char folder[64];
  char image[64];
  int loop;
  struct hw_raw *raw;
  struct hw_reason why;
} volume;

// These skip the test, and say why, without root or without the kernel's support.
void mount_volume(struct layout layout);
void mount_detached(const char *source, const char *type, const char *options);
int attach_loop(const char *image, struct layout layout, char *node, size_t size);
void skip_because(const char *reason);

// Hides /sys/dev from this process until the test ends, as Podman does.
void mask_device_numbers(void);

// Mounts, and opens volume.raw.
void open_volume(struct layout layout);
int clean_up(void **state);

// A file in the volume, open for reading and writing until the test ends.
int create_file(const char *name);
int synced_file(const char *name, int64_t bytes);
int close_later(int fd);
void write_random(int fd, int64_t offset, int64_t bytes);
void sync_and_evict(int fd);
int64_t random_below(int64_t bound);

// Asserts that a raw read gives what pread gives, and returns the number of commands.
int assert_reads_right(int fd, int64_t offset, int64_t length);
void assert_not_raw(int fd, int64_t offset, int64_t length, const char *reason);
void assert_mentions(const char *text, const char *part);

// system_calls.c: a loop device takes no SG_IO, so the linker sends the library's commands to a
// drive that serves the loop device's image. No command ever reaches the kernel.

extern struct drive {
  uint8_t identity[HW_ATA_IDENTIFY_BYTES];
  uint32_t sector_bytes;
  int identifies;
  int reads;
  uint32_t largest_read;
  void (*before_read)(void);
} drive;

extern struct faults {
  int sg_io_error;
  int failing_read;  // counted from 1; ends in a medium error
  bool moves_nothing;
  int cachestat_error;
  bool no_sendfile;
  bool no_priority_hints;
  bool dax;
  uint32_t file_flags;
  void (*edit_extents)(struct fiemap *);
} faults;

// How often the library has made the calls of a probe. Each mincore has an mmap and a munmap.
extern struct calls {
  int cachestat;
  int fstat;
  int mincore;
} calls;

void reset_drive(uint32_t sector_bytes);
void set_word(uint8_t *page, size_t word, uint16_t value);

#endif
