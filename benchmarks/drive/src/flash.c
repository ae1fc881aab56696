#include "flash.h"

#include "jitter.h"

enum {
  MEASURED_BYTES = 512 << 10,
  MEASURED_NS = 260000,
  COMMAND_NS = 20000,  // Of that, the part that does not grow with the size.
  LONG_RUN_NS = MEASURED_BYTES * 2 / 3,
  PAUSE_NS = 5000000,
  PAUSE_JITTER_PERCENT = 80,
  TIME_JITTER_PERCENT = 10,
};

static int64_t collect_garbage(struct flash *flash, int64_t written_bytes) {
  if (flash->next_pause_ns == 0) {
    flash->next_pause_ns = jitter(&flash->draws, PAUSE_NS, PAUSE_JITTER_PERCENT);
  }
  flash->owed_ns += written_bytes * (LONG_RUN_NS - MEASURED_NS) / MEASURED_BYTES;
  int64_t pause_ns = flash->next_pause_ns;
  if (flash->owed_ns < pause_ns) {
    return 0;
  }
  flash->owed_ns -= pause_ns;
  flash->next_pause_ns = 0;
  flash->pauses++;
  return pause_ns;
}

int64_t flash_serve(struct flash *flash, const struct model_command *command) {
  int64_t bytes = command->length_bytes;
  int64_t usual_ns = COMMAND_NS + bytes * (MEASURED_NS - COMMAND_NS) / MEASURED_BYTES;
  int64_t took_ns = jitter(&flash->draws, usual_ns, TIME_JITTER_PERCENT);
  return command->flags & MODEL_WRITE ? took_ns + collect_garbage(flash, bytes) : took_ns;
}
