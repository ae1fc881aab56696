#include "disk.h"

#include "jitter.h"

static bool is_read(const struct disk_command *command) {
  return (command->flags & (MODEL_WRITE | MODEL_FLUSH)) == 0;
}

static bool is_high(const struct disk_command *command) { return command->flags & MODEL_HIGH; }

static bool is_ready(const struct disk_command *command) {
  return command->tagged_ns != MODEL_NEVER && command->end_ns == MODEL_NEVER;
}

uint64_t disk_cached_bytes(const struct disk *disk) {
  return cache_used_bytes(&disk->cache) + disk->writing_bytes;
}

static bool is_fuller_than(const struct disk *disk, unsigned percent) {
  return disk_cached_bytes(disk) * 100 > disk->platter.kind->cache_bytes * percent;
}

// Firmware that never puts reads first makes no exception for priority either.
static bool priority_passes_drain(const struct disk *disk) {
  return disk->platter.kind->reads_first_percent > 0;
}

// What the arm has to do for a command. It is empty if the cache can serve it.
static struct range on_platter(const struct disk *disk, const struct disk_command *command) {
  if (is_read(command)) {
    return cache_miss(&disk->cache, command->range);
  }
  return disk->platter.kind->cache_bytes == 0 ? command->range : (struct range){0, 0};
}

// Even a disk that does not look ahead loses no turn on a late read of the very next sector.
static int64_t reach_ns(const struct disk *disk, const struct disk_command *command,
                        uint64_t offset, int64_t now_ns) {
  bool is_next = is_read(command) && offset == disk->platter.head_bytes;
  return is_next && disk->platter.kind->look_ahead_tracks == 0
             ? 0
             : platter_reach_ns(&disk->platter, offset, now_ns);
}

// The link never holds back a disk that was made faster than it.
static int64_t link_ns(const struct disk *disk, struct range range) {
  uint64_t mb_s = most(DISK_LINK_MB_S, disk->platter.kind->outer_bytes_per_second / MEGA);
  return DISK_COMMAND_NS + (int64_t)((range.end - range.start) * 1000 / mb_s);
}

static void start(struct disk *disk, struct disk_command *command, int64_t end_ns) {
  command->end_ns = end_ns;
  if (command->ticket != NULL) {
    command->ticket->parts_waiting--;
    command->ticket->end_ns = later(command->ticket->end_ns, end_ns);
  }
  if (is_read(command)) {
    // Reading ahead counts as work once it turns out to be wanted.
    struct range ahead = cache_ask(&disk->cache, command->range);
    disk->platter.busy_ns += (uint64_t)platter_transfer_ns(&disk->platter, ahead);
    disk->quiet_ns = later(disk->quiet_ns, end_ns + DISK_QUIET_NS);
  }
}

// The kernel puts a pass-through command at the head of its dispatch list, so a priority command
// takes the next free tag. The rest get theirs in order of arrival, and none passes a flush.
static void give_tags(struct disk *disk, bool only_high, int64_t now_ns) {
  for (size_t i = 0; i < disk->queued && !(disk->queue[i].flags & MODEL_FLUSH); i++) {
    struct disk_command *command = &disk->queue[i];
    if (disk->tags_taken < DISK_TAGS && command->tagged_ns == MODEL_NEVER &&
        (is_high(command) || !only_high)) {
      command->tagged_ns = now_ns;
      disk->tags_taken++;
    }
  }
}

// Among the commands that need the arm: one that is starving, or else the nearest in time.
static struct disk_command *nearest(struct disk *disk, bool only_high, int64_t now_ns) {
  struct disk_command *best = NULL;
  int64_t best_ns = INT64_MAX;
  for (struct disk_command *each = disk->queue; each < disk->queue + disk->queued; each++) {
    bool counts = is_ready(each) && (is_high(each) || !only_high);
    struct range range = counts ? on_platter(disk, each) : (struct range){0, 0};
    if (range.start == range.end) {
      continue;
    }
    if (now_ns - each->tagged_ns >= DISK_STARVATION_NS) {
      return each;
    }
    int64_t cost_ns = reach_ns(disk, each, range.start, now_ns);
    if (cost_ns < best_ns) {
      best = each;
      best_ns = cost_ns;
    }
  }
  return best;
}

static struct disk_command *choose(struct disk *disk, int64_t now_ns) {
  bool is_barred = disk->is_draining && !priority_passes_drain(disk);
  struct disk_command *high = is_barred ? NULL : nearest(disk, true, now_ns);
  if (high != NULL && jitter_mix(++disk->draws) % DISK_CHOICES_PER_LAPSE != 0) {
    return high;
  }
  return disk->is_draining ? NULL : nearest(disk, false, now_ns);
}

static void use_arm(struct disk *disk, int64_t now_ns) {
  struct platter *platter = &disk->platter;
  bool read_waits = false;
  for (size_t i = 0; i < disk->queued; i++) {
    read_waits |= is_ready(&disk->queue[i]) && is_read(&disk->queue[i]);
  }
  bool is_too_full = is_fuller_than(disk, platter->kind->reads_first_percent);
  bool is_flushing = disk->queued > 0 && (disk->queue[0].flags & MODEL_FLUSH);
  bool is_quiet = !read_waits && now_ns >= disk->quiet_ns;
  disk->is_draining |= read_waits && is_too_full;
  struct disk_command *command = choose(disk, now_ns);
  if (command != NULL) {
    struct range range = on_platter(disk, command);
    int64_t wait_ns = reach_ns(disk, command, range.start, now_ns);
    disk->arm_free_ns = platter_pass(platter, range, now_ns, wait_ns);
    start(disk, command, later(disk->arm_free_ns, now_ns + link_ns(disk, command->range)));
    if (is_read(command) && platter->kind->look_ahead_tracks > 0) {
      disk->reading = range;
    }
  } else if (disk->cache.dirty_count > 0) {
    if (disk->is_draining || is_too_full || is_flushing || is_quiet) {
      struct range piece = cache_take_nearest(&disk->cache, platter, now_ns);
      int64_t wait_ns = platter_reach_ns(platter, piece.start, now_ns);
      disk->arm_free_ns = platter_pass(platter, piece, now_ns, wait_ns);
      disk->writing_bytes = piece.end - piece.start;
    }
  } else if (is_flushing && disk->queue[0].end_ns == MODEL_NEVER) {
    start(disk, &disk->queue[0], now_ns + DISK_COMMAND_NS);
  }
}

static void use_link(struct disk *disk, int64_t now_ns) {
  const struct kind *kind = disk->platter.kind;
  bool takes_writes = !disk->is_draining && disk_cached_bytes(disk) < kind->cache_bytes;
  bool takes_reads = !disk->is_draining && !is_fuller_than(disk, kind->reads_first_percent);
  struct disk_command *best = NULL;
  for (struct disk_command *each = disk->queue; each < disk->queue + disk->queued; each++) {
    bool may_read = takes_reads || (is_high(each) && priority_passes_drain(disk));
    if (is_ready(each) && (is_read(each) ? may_read : takes_writes) &&
        (best == NULL || (is_high(each) && !is_high(best)))) {
      struct range range = on_platter(disk, each);
      best = range.start == range.end ? each : best;
    }
  }
  if (best != NULL) {
    disk->link_free_ns = now_ns + link_ns(disk, best->range);
    start(disk, best, disk->link_free_ns);
    if (!is_read(best)) {
      cache_write(&disk->cache, best->range);
    }
  }
}

// How far an idle head reads on. It does so only from the end of the segment that it last read.
static uint64_t look_ahead_limit(const struct disk *disk) {
  const struct platter *platter = &disk->platter;
  const struct read_segment *last = &disk->cache.read[disk->cache.last_read];
  if (last->range.end == 0 || last->range.end != platter->head_bytes) {
    return 0;
  }
  uint64_t bytes = platter->kind->look_ahead_tracks * platter_track_bytes(platter, last->asked_end);
  return least(last->asked_end + bytes, platter->capacity_bytes);
}

// Takes in all that has happened since the last event.
static void catch_up(struct disk *disk, int64_t now_ns) {
  size_t kept = 0;
  for (size_t i = 0; i < disk->queued; i++) {
    if (disk->queue[i].end_ns > now_ns) {
      disk->queue[kept++] = disk->queue[i];
    } else {
      disk->tags_taken -= disk->queue[i].tagged_ns != MODEL_NEVER;
    }
  }
  disk->queued = kept;
  if (disk->arm_free_ns > now_ns) {
    return;
  }
  if (disk->reading.end != 0) {
    cache_keep(&disk->cache, disk->reading);
  }
  disk->reading = (struct range){0, 0};
  disk->writing_bytes = 0;
  disk->is_draining &= is_fuller_than(disk, disk->platter.kind->drained_percent);
  if (look_ahead_limit(disk) > disk->platter.head_bytes) {
    platter_read_on(&disk->platter, look_ahead_limit(disk), now_ns);
    disk->cache.read[disk->cache.last_read].range.end = disk->platter.head_bytes;
  }
}

static int64_t next_event_ns(const struct disk *disk, int64_t now_ns) {
  int64_t due_ns = MODEL_NEVER;
  if (disk->arm_free_ns > now_ns) {
    due_ns = disk->arm_free_ns;
  } else if (disk->cache.dirty_count > 0 && disk->quiet_ns > now_ns) {
    due_ns = disk->quiet_ns;
  }
  for (size_t i = 0; i < disk->queued; i++) {
    due_ns = disk->queue[i].end_ns < due_ns ? disk->queue[i].end_ns : due_ns;
  }
  return due_ns;
}

// The arm goes first, or the write that follows a drain would start another before any read.
static void run_at(struct disk *disk, int64_t now_ns) {
  struct platter *platter = &disk->platter;
  catch_up(disk, now_ns);
  give_tags(disk, true, now_ns);
  give_tags(disk, false, now_ns);
  if (disk->arm_free_ns <= now_ns) {
    use_arm(disk, now_ns);
  }
  if (disk->link_free_ns <= now_ns) {
    use_link(disk, now_ns);
  }
  if (disk->arm_free_ns <= now_ns && look_ahead_limit(disk) > platter->head_bytes) {
    // A head that had stopped reading ahead has to wait for its sector before it goes on.
    platter->head_ns = now_ns + platter_reach_ns(platter, platter->head_bytes, now_ns);
  }
  disk->due_ns = next_event_ns(disk, now_ns);
}

void disk_init(struct disk *disk, const struct kind *kind, uint64_t capacity_bytes) {
  disk->platter = (struct platter){.kind = kind, .capacity_bytes = capacity_bytes};
  disk->cache.write_bytes = kind->cache_bytes;
  disk->due_ns = MODEL_NEVER;
}

void disk_submit(struct disk *disk, struct range range, uint32_t flags, struct ticket *ticket,
                 int64_t now_ns) {
  disk->tag_waits += disk->tags_taken == DISK_TAGS;
  disk->queue[disk->queued++] =
      (struct disk_command){range, flags, ticket, MODEL_NEVER, MODEL_NEVER};
  run_at(disk, now_ns);
}

void disk_run(struct disk *disk) { run_at(disk, disk->due_ns); }
