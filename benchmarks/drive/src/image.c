#include "image.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_BITS = 18, HASH_STRIDE_BYTES = 128 };

struct page {
  uint8_t bytes[IMAGE_PAGE_BYTES];
};

// Slot 0 is the page of zeros, and is never freed. The large arrays come from calloc, which leaves
// memory untouched until it is used.
struct image {
  uint64_t capacity_bytes;
  uint32_t *slot_of_page;
  struct page *slots;
  uint32_t *users;
  uint32_t *free_slots;
  uint32_t most_slots;
  uint32_t touched_slots;
  uint32_t free_count;
  uint32_t last_with_hash[1U << HASH_BITS];  // A hint: a miss only stores a page twice.
};

static bool inside(const struct image *image, uint64_t offset, uint64_t length) {
  return offset <= image->capacity_bytes && length <= image->capacity_bytes - offset;
}

static uint64_t part_length(uint64_t offset, uint64_t end) {
  uint64_t rest_of_page = IMAGE_PAGE_BYTES - offset % IMAGE_PAGE_BYTES;
  return rest_of_page < end - offset ? rest_of_page : end - offset;
}

static uint32_t hash(const uint8_t *page) {
  uint64_t sum = 0;
  for (size_t i = 0; i < IMAGE_PAGE_BYTES; i += HASH_STRIDE_BYTES) {
    sum = (sum ^ page[i]) * 0x9e3779b97f4a7c15ULL;
  }
  return (uint32_t)(sum >> (64 - HASH_BITS));
}

static bool holds(const struct image *image, uint32_t slot, const uint8_t *page) {
  return memcmp(image->slots[slot].bytes, page, IMAGE_PAGE_BYTES) == 0;
}

// Finds or fills a slot with these bytes, and counts one more user of it.
static int acquire(struct image *image, const uint8_t *page, uint32_t *slot) {
  *slot = 0;
  if (page == NULL || holds(image, 0, page)) {
    return 0;
  }
  uint32_t *hint = &image->last_with_hash[hash(page)];
  if (image->users[*hint] == 0 || !holds(image, *hint, page)) {
    if (image->free_count > 0) {
      *hint = image->free_slots[--image->free_count];
    } else if (image->touched_slots < image->most_slots) {
      *hint = ++image->touched_slots;
    } else {
      return -ENOSPC;
    }
    memcpy(image->slots[*hint].bytes, page, IMAGE_PAGE_BYTES);
  }
  *slot = *hint;
  image->users[*slot]++;
  return 0;
}

static int put_page(struct image *image, uint64_t number, const uint8_t *page) {
  uint32_t slot = 0;
  int error = acquire(image, page, &slot);
  if (error != 0) {
    return error;
  }
  uint32_t old = image->slot_of_page[number];
  if (old != 0 && --image->users[old] == 0) {
    image->free_slots[image->free_count++] = old;
  }
  if (old != slot) {
    image->slot_of_page[number] = slot;
  }
  return 0;
}

static int put_part(struct image *image, uint64_t offset, const uint8_t *bytes, uint64_t length) {
  uint64_t number = offset / IMAGE_PAGE_BYTES;
  if (length == IMAGE_PAGE_BYTES) {
    return put_page(image, number, bytes);
  }
  struct page page = image->slots[image->slot_of_page[number]];
  memcpy(page.bytes + offset % IMAGE_PAGE_BYTES, bytes ? bytes : image->slots[0].bytes, length);
  return put_page(image, number, page.bytes);
}

struct image *image_new(uint64_t capacity_bytes, uint64_t memory_bytes) {
  uint64_t pages = capacity_bytes / IMAGE_PAGE_BYTES + 1;
  uint64_t slots = memory_bytes / IMAGE_PAGE_BYTES + 1;
  struct image *image = pages > UINT32_MAX || slots > UINT32_MAX ? NULL : calloc(1, sizeof *image);
  if (image == NULL) {
    return NULL;
  }
  image->capacity_bytes = capacity_bytes;
  image->most_slots = (uint32_t)(slots - 1);
  image->slot_of_page = calloc(pages, sizeof *image->slot_of_page);
  image->slots = calloc(slots, sizeof *image->slots);
  image->users = calloc(slots, sizeof *image->users);
  image->free_slots = calloc(slots, sizeof *image->free_slots);
  if (!image->slot_of_page || !image->slots || !image->users || !image->free_slots) {
    image_free(image);
    return NULL;
  }
  return image;
}

void image_free(struct image *image) {
  if (image != NULL) {
    free(image->slot_of_page);
    free(image->slots);
    free(image->users);
    free(image->free_slots);
    free(image);
  }
}

int image_write(struct image *image, uint64_t offset, const uint8_t *bytes, uint64_t length) {
  int error = inside(image, offset, length) ? 0 : -EINVAL;
  for (uint64_t done = 0; error == 0 && done < length;) {
    uint64_t part = part_length(offset + done, offset + length);
    error = put_part(image, offset + done, bytes ? bytes + done : NULL, part);
    done += part;
  }
  return error;
}

int image_view(const struct image *image, uint64_t offset, uint64_t length, struct iovec *parts,
               int most_parts) {
  if (!inside(image, offset, length)) {
    return -EINVAL;
  }
  int used = 0;
  for (uint64_t at = offset; at < offset + length; used++) {
    if (used == most_parts) {
      return -EINVAL;
    }
    struct page *page = &image->slots[image->slot_of_page[at / IMAGE_PAGE_BYTES]];
    parts[used].iov_base = page->bytes + at % IMAGE_PAGE_BYTES;
    parts[used].iov_len = part_length(at, offset + length);
    at += parts[used].iov_len;
  }
  return used;
}

uint64_t image_stored_bytes(const struct image *image) {
  return (uint64_t)(image->touched_slots - image->free_count) * IMAGE_PAGE_BYTES;
}
