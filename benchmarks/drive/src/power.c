#include "power.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "jitter.h"

// What a range held before an unflushed write.
struct overwritten {
  struct overwritten *older;
  struct overwritten *newer;
  uint64_t number;
  uint64_t offset;
  uint64_t length;
  uint8_t bytes[];
};

static uint64_t up_to_boundary(uint64_t at, uint64_t end, uint64_t unit) {
  uint64_t rest = unit - at % unit;
  return rest < end - at ? rest : end - at;
}

static void forget_oldest(struct power *power) {
  struct overwritten *oldest = power->oldest;
  power->oldest = oldest->newer;
  if (power->oldest == NULL) {
    power->newest = NULL;
  } else {
    power->oldest->older = NULL;
  }
  power->unflushed_bytes -= oldest->length;
  free(oldest);
}

static int remember(struct power *power, const struct image *image, uint64_t offset,
                    uint64_t length) {
  struct overwritten *old = malloc(sizeof *old + length);
  if (old == NULL) {
    return -ENOMEM;
  }
  *old = (struct overwritten){
      .older = power->newest, .number = ++power->writes, .offset = offset, .length = length};
  for (uint64_t done = 0; done < length;) {
    uint64_t bytes = up_to_boundary(offset + done, offset + length, IMAGE_PAGE_BYTES);
    struct iovec part;
    if (image_view(image, offset + done, bytes, &part, 1) < 0) {
      free(old);
      return -EINVAL;
    }
    memcpy(old->bytes + done, part.iov_base, bytes);
    done += bytes;
  }
  *(power->newest == NULL ? &power->oldest : &power->newest->newer) = old;
  power->newest = old;
  power->unflushed_bytes += length;
  while (power->oldest != NULL && power->unflushed_bytes > POWER_CACHE_BYTES) {
    forget_oldest(power);
  }
  return 0;
}

int power_write(struct power *power, struct image *image, uint64_t offset, const uint8_t *bytes,
                uint64_t length) {
  if (power->is_off) {
    return -EIO;
  }
  int error = 0;
  if (length > POWER_CACHE_BYTES) {
    power_flush(power, power->writes);  // It pushes everything else out of the cache.
  } else if (power->is_volatile) {
    error = remember(power, image, offset, length);
  }
  return error != 0 ? error : image_write(image, offset, bytes, length);
}

void power_flush(struct power *power, uint64_t writes) {
  while (power->oldest != NULL && power->oldest->number <= writes) {
    forget_oldest(power);
  }
}

// The lowest bit of the seed says whether writes tear inside pages, or only between them.
static bool is_lost(uint64_t offset, uint64_t seed) {
  uint64_t unit = offset / (seed % 2 == 0 ? IMAGE_PAGE_BYTES : POWER_SECTOR_BYTES);
  return seed == 0 || jitter_mix(jitter_mix(seed) + unit) % 2 == 0;
}

int power_cut(struct power *power, struct image *image, uint64_t seed) {
  power->is_off = true;
  int error = 0;
  for (const struct overwritten *old = power->newest; old != NULL; old = old->older) {
    for (uint64_t done = 0; error == 0 && done < old->length;) {
      uint64_t at = old->offset + done;
      uint64_t bytes = up_to_boundary(at, old->offset + old->length, POWER_SECTOR_BYTES);
      error = is_lost(at, seed) ? image_write(image, at, old->bytes + done, bytes) : 0;
      done += bytes;
    }
  }
  power_flush(power, power->writes);
  return error;
}
