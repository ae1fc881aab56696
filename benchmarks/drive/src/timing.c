#include "timing.h"

#include <errno.h>
#include <stdbool.h>

enum { WRITE_OUT = 8, WRITE_OUT_BYTES = 1 << 20 };

static int64_t line_start_ns(const struct timing *timing, int64_t now_ns) {
  return timing->line_free_ns > now_ns ? timing->line_free_ns : now_ns;
}

static void line_up(struct timing *timing, const struct model_command *command, int64_t now_ns,
                    int64_t takes_ns) {
  size_t last = (timing->line_first + timing->line_length++) % MODEL_MOST_COMMANDS;
  timing->line_free_ns = line_start_ns(timing, now_ns) + takes_ns;
  timing->line[last].command = *command;
  timing->line[last].due_ns = timing->line_free_ns;
  struct model_counters *counters = &timing->line_counters;
  counters->commands++;
  counters->busy_ns += (uint64_t)takes_ns;
  if (command->flags & MODEL_WRITE) {
    counters->written_bytes += command->length_bytes;
  } else {
    counters->read_bytes += command->length_bytes;
  }
}

// In pieces, so that a priority read can come between them.
static void write_out(struct timing *timing, int64_t now_ns) {
  struct buffer *buffer = &timing->buffer;
  buffer_rest(buffer, now_ns);
  for (int i = 0; i < buffer->run_count; i++) {
    struct buffer_run run = buffer->runs[i];
    for (uint64_t done = 0; done < run.length_bytes; done += WRITE_OUT_BYTES) {
      uint64_t rest = run.length_bytes - done;
      uint32_t bytes = rest < WRITE_OUT_BYTES ? (uint32_t)rest : WRITE_OUT_BYTES;
      struct model_command piece = {0, run.offset_bytes + done, bytes, MODEL_WRITE | WRITE_OUT};
      timing->write_outs += model_submit(timing->platter, &piece, now_ns) == 0;
    }
  }
  buffer_empty(buffer);
}

// A read ends the cycle, as the paper found. While the platter is at work, writes wait for it.
static bool buffered(struct timing *timing, const struct model_command *command, int64_t now_ns) {
  if ((command->flags & MODEL_WRITE) && model_due_ns(timing->platter) < 0) {
    struct buffer_run write = {command->offset_bytes, command->length_bytes};
    int64_t takes_ns = buffer_write(&timing->buffer, write, line_start_ns(timing, now_ns));
    if (takes_ns >= 0) {
      line_up(timing, command, now_ns, takes_ns);
      return true;
    }
  }
  write_out(timing, now_ns);
  return false;
}

int timing_submit(struct timing *timing, const struct model_command *command, int64_t now_ns) {
  if (timing->kind == TIMING_SSD) {
    line_up(timing, command, now_ns, flash_serve(&timing->flash, command));
    return 0;
  }
  if (timing->kind == TIMING_BUFFERED && buffered(timing, command, now_ns)) {
    return 0;
  }
  if (!(command->flags & TIMING_FLUSH)) {
    return model_submit(timing->platter, command, now_ns);
  }
  if (timing->write_outs == 0) {
    line_up(timing, command, now_ns, 0);
  } else {
    timing->flushes[timing->flush_count++] = *command;
  }
  return 0;
}

static bool line_is_next(const struct timing *timing) {
  int64_t platter_ns = model_due_ns(timing->platter);
  return timing->line_length > 0 &&
         (platter_ns < 0 || timing->line[timing->line_first].due_ns <= platter_ns);
}

int64_t timing_due_ns(const struct timing *timing) {
  return line_is_next(timing) ? timing->line[timing->line_first].due_ns
                              : model_due_ns(timing->platter);
}

int timing_complete(struct timing *timing, struct model_command *done) {
  if (line_is_next(timing)) {
    *done = timing->line[timing->line_first].command;
    timing->line_first = (timing->line_first + 1) % MODEL_MOST_COMMANDS;
    timing->line_length--;
    return 0;
  }
  int64_t now_ns = model_due_ns(timing->platter);
  int error = model_complete(timing->platter, done);
  if (error != 0 || !(done->flags & WRITE_OUT)) {
    return error;
  }
  timing->line_counters.written_bytes -= done->length_bytes;
  if (--timing->write_outs == 0) {
    for (size_t i = 0; i < timing->flush_count; i++) {
      line_up(timing, &timing->flushes[i], now_ns, 0);
    }
    timing->flush_count = 0;
  }
  return -ENOENT;
}

struct model_counters timing_counters(const struct timing *timing) {
  struct model_counters sum = *model_counters(timing->platter);
  sum.commands += timing->line_counters.commands;
  sum.read_bytes += timing->line_counters.read_bytes;
  sum.written_bytes += timing->line_counters.written_bytes;
  sum.busy_ns += timing->line_counters.busy_ns;
  return sum;
}
