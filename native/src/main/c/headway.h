// libheadway: the page cache, I/O priorities and raw priority reads on 64-bit Linux.
//
// Every function is thread-safe, and returns -errno on failure. Offsets and lengths are in bytes,
// and a range of length 0 is empty, never "to the end of the file".
#ifndef HEADWAY_H
#define HEADWAY_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Opens a regular file for reading, with the kernel's readahead off. Returns the descriptor.
int hw_file_open(const char *path);

// Opens the file behind fd anew, so that the two share no readahead or writeback-error state.
int hw_file_reopen(int fd);

// Duplicates fd, for a caller who may not open the file. Never wait for writeback on the result,
// nor read it raw: that would take a write error away from the descriptor's owner.
int hw_file_dup(int fd);

int64_t hw_file_size(int fd);
int64_t hw_file_links(int fd);
int64_t hw_file_position(int fd);

// The device of the file's filesystem: major << 32 | minor.
int64_t hw_file_device(int fd);

// When the file's bytes last changed, in nanoseconds since 1970.
int64_t hw_file_modified(int fd);

struct hw_extent {
  int64_t offset;  // In the file.
  int64_t place;   // In its filesystem.
  int64_t length;
};

// Finds where the file lies from an offset on, and returns the number of extents: at most `most`,
// which is 1 to 256. Leaves out those that have no place yet. Writes nothing out, and needs no
// privilege. The places are good for ordering work, and never for reading.
int hw_file_extents(int fd, int64_t offset, struct hw_extent *extents, size_t most);

// Reads the whole range, or returns -ENODATA if the file ends first.
int hw_file_read(int fd, int64_t offset, void *into, size_t length);

// Makes the file's bytes and its length durable, as fdatasync does.
int hw_file_sync(int fd);

// Opens an existing regular file for writing past the page cache, or through it on a filesystem
// that has no direct I/O. There each write syncs itself, so that it too has reached the drive.
int hw_direct_open(const char *path);

// Writes the whole range. The address, the offset and the length are multiples of 4096.
int hw_direct_write(int fd, int64_t offset, const void *from, size_t length);

// Reads the whole range past the page cache, at any alignment, or returns -ENODATA if the file ends
// first. The filesystem writes the range's dirty pages first. A failure leaves `into` untouched.
int hw_direct_read(int fd, int64_t offset, void *into, size_t length);

// The length of the range's prefix that is in the page cache. What lies past the end of the file
// counts as cached, and so may a page that is still being read. Starts no I/O. Returns -EPERM when
// the kernel hides the answer from this caller.
int64_t hw_cache_prefix(int fd, int64_t offset, int64_t length);

// Whether that call has found that it must map the file, which costs several times as much.
bool hw_cache_probes_by_mapping(void);

// Turns the kernel's readahead off on fd.
int hw_cache_stop_readahead(int fd);

// 1 if the range is in the page cache and 0 if not, for any caller who may read fd. A range of over
// four pages is sampled, evenly from its second page to its last but one. Stops at the first miss,
// for which newer kernels start reading that one page. A slow look also counts as a miss if the
// thread has read from a drive since its last slow one. Needs Linux 4.14, and readahead off on fd.
int hw_cache_peek(int fd, int64_t offset, int64_t length);

// The most that the kernel reads for one piece of advice on this file: the `limit` below.
int64_t hw_cache_read_limit(int fd);

// Submits reads for the pages of the range and no others, at the thread's I/O priority.
int hw_cache_start_read(int fd, int64_t offset, int64_t length, int64_t limit);

// Returns when the range is up to date in the page cache, reading it if need be.
int hw_cache_await_read(int fd, int64_t offset, int64_t length, int64_t limit);

int hw_cache_start_writeback(int fd, int64_t offset, int64_t length);

// Writes the range's dirty pages and waits for them. Flushes neither metadata nor the drive.
int hw_cache_await_writeback(int fd, int64_t offset, int64_t length);

// Drops the clean pages that lie wholly within the range.
int hw_cache_evict(int fd, int64_t offset, int64_t length);

// The calling thread's I/O priority: class << 13 | hint << 3 | level. What get returns, set takes.
int hw_ioprio_get(void);

// The same of any process's main thread.
int hw_ioprio_of(int pid);

// Drops the hint on a kernel that knows none (before 6.5).
int hw_ioprio_set(int value);

struct hw_usage {
  int64_t bytes;  // Allocated, as du counts them.
  int64_t links;
  int64_t device;
  int64_t inode;
};

// Examines an entry of a folder, and follows no symbolic link. 1 if it is a folder itself, else 0.
int hw_usage_of_entry(const char *path, struct hw_usage *usage);

// How much this process has asked block devices to read, or has dirtied or written directly.
int64_t hw_usage_of_process(bool written);

// How much the calling thread has asked block devices to read, in all its life.
int64_t hw_thread_read_bytes(void);

// Unix sockets, whose name is a path if it starts with a slash, and abstract otherwise. Any user
// may connect, which never waits. A shutdown ends the calls that other threads are in.
int hw_socket_listen(const char *name);
int hw_socket_accept(int listening);
int hw_socket_connect(const char *name);
void hw_socket_shutdown(int fd);

// Sends a message without waiting, and with it the descriptor `passed` unless that is negative.
int hw_socket_send(int fd, const void *from, size_t length, int passed);

// Returns a message's length, 0 if the other end is closed, or -ETIMEDOUT. `passed` gets the
// descriptor of a regular file that came with it, or else a negative number.
int hw_socket_receive(int fd, void *into, size_t length, int millis, int *passed);

// The user at the other end, as the kernel knows it, and this process's.
int64_t hw_socket_peer(int fd);
int64_t hw_user_own(void);

// A user's name, or its number if it has none. This may wait for a directory service.
void hw_user_name(int64_t uid, char *name, size_t size);

// This volume, file or range cannot be read raw; nothing is broken.
#define HW_ENOTRAW EMEDIUMTYPE

// The limits of one raw read; past them it is refused.
#define HW_RAW_MAX_BYTES (16 << 20)
#define HW_RAW_MAX_EXTENTS 256

// Why a raw call failed. Holds none of the caller's paths.
struct hw_reason {
  char text[256];
};

// A drive that takes priority reads, and the place of one filesystem on it.
struct hw_raw;

// Checks the filesystem under folder and sends IDENTIFY. Commands go to raw_device, or, if that is
// NULL, to the disk that sysfs names. force skips the checks that the drive and its controller
// honour priority, and no check that guards the bytes.
int hw_raw_open(const char *folder, const char *raw_device, bool force, struct hw_raw **raw,
                struct hw_reason *why);

// Reads a range of fd with READ FPDMA QUEUED at high priority, and returns the number of commands.
// -HW_ENOTRAW means "read it the ordinary way". A failure leaves `into` untouched.
int hw_raw_read(const struct hw_raw *raw, int fd, int64_t offset, void *into, size_t length,
                struct hw_reason *why);

void hw_raw_close(struct hw_raw *raw);

// The checks of a raw read that are about where bytes are stored, and not about the drive. If both
// pass, a direct write to the range needs no metadata, and is as durable as the drive's cache.
int hw_plain_filesystem(int fd, struct hw_reason *why);
int hw_plain_range(int fd, int64_t offset, int64_t length, struct hw_reason *why);

#endif
