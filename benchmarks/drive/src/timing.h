// When each command ends: on the platter alone (model.h), with a write buffer before it (buffer.h),
// or on an SSD (flash.h). Like them it has no clock.
#ifndef HEADWAY_DRIVE_TIMING_H
#define HEADWAY_DRIVE_TIMING_H

#include <stddef.h>
#include <stdint.h>

#include "buffer.h"
#include "flash.h"
#include "model.h"

enum timing_kind { TIMING_PLATTER, TIMING_BUFFERED, TIMING_SSD };

// A command's flag: it has no range, and ends when the write buffer is on the platter.
enum { TIMING_FLUSH = 4 };

// Starts as zeros, but for the first two fields.
struct timing {
  enum timing_kind kind;
  struct model *platter;
  struct buffer buffer;
  struct flash flash;
  // Commands that need no platter. They are served one at a time, in order of arrival.
  struct {
    struct model_command command;
    int64_t due_ns;
  } line[MODEL_MOST_COMMANDS];
  size_t line_first;
  size_t line_length;
  int64_t line_free_ns;
  struct model_counters line_counters;
  size_t write_outs;  // The buffer's commands that the platter has yet to finish.
  struct model_command flushes[MODEL_MOST_COMMANDS];  // They wait for those.
  size_t flush_count;
};

// As model_submit. The caller keeps at most MODEL_MOST_COMMANDS under way, and inside the drive.
int timing_submit(struct timing *timing, const struct model_command *command, int64_t now_ns);

// When timing_complete is next to be called, or -1 if the drive is idle.
int64_t timing_due_ns(const struct timing *timing);

// Ends what is due. Returns 0, or -ENOENT if that was none of the caller's commands.
int timing_complete(struct timing *timing, struct model_command *done);

// A buffered write's bytes count when the buffer takes them, and not again on the platter.
struct model_counters timing_counters(const struct timing *timing);

#endif
