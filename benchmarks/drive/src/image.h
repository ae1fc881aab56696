// The drive's contents, in anonymous memory. So they cause no I/O and no dirty pages on the host,
// which would disturb the timing and the writeback under test. Equal pages are stored once, so a
// bulk load that repeats a pattern takes almost no room.
#ifndef HEADWAY_DRIVE_IMAGE_H
#define HEADWAY_DRIVE_IMAGE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

enum { IMAGE_PAGE_BYTES = 4096 };

struct image;

// An image of zeros that holds at most memory_bytes of distinct pages, or NULL.
struct image *image_new(uint64_t capacity_bytes, uint64_t memory_bytes);
void image_free(struct image *image);

// Stores bytes, or zeros if `bytes` is NULL. Returns 0, -EINVAL past the end, or -ENOSPC.
int image_write(struct image *image, uint64_t offset, const uint8_t *bytes, uint64_t length);

// Points `parts` at a range, until the next write. Returns how many it used, or -EINVAL if the
// range passes the end or needs more than most_parts.
int image_view(const struct image *image, uint64_t offset, uint64_t length, struct iovec *parts,
               int most_parts);

uint64_t image_stored_bytes(const struct image *image);

#endif
