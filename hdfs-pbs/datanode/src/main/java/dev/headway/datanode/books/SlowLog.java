package dev.headway.datanode.books;

import dev.headway.settings.Mode;
import dev.headway.status.Counter;
import dev.headway.status.LogLimit;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Counts a node's slow high reads, logs some, and keeps the last lines for the status. */
public final class SlowLog {
  private static final int KEPT = 5;

  private final Counters counters;
  private final LongSupplier clock;
  private final Clock calendar;
  private final Function<String, OutsideIo> outside;
  private final LogLimit limit;
  private final Deque<String> lines = new ArrayDeque<>();
  private volatile Mode mode = Mode.ON;

  /** {@code outside} says what goes round the scheduler of the disk with a given name. */
  public SlowLog(
      Counters counters, LongSupplier clock, Clock calendar, Function<String, OutsideIo> outside) {
    this.outside = outside;
    this.calendar = calendar;
    this.counters = counters;
    this.clock = clock;
    this.limit = new LogLimit(clock.getAsLong());
  }

  /** Call this once the read's bytes are sent: writing a log can block. */
  public void add(SlowRead read, String disk, long blockId, long offset, long endOffset) {
    counters.count(Counter.SLOW_HIGH_READS);
    Optional<String> ending = limit.admit(clock.getAsLong());
    if (ending.isPresent()) {
      String what = (endOffset - offset) + " bytes at " + offset + " of blk_" + blockId;
      String line = read.describe(what + " on " + disk, outside.apply(disk));
      String when = mode == Mode.ON ? " " : " (mode " + mode + ") ";
      keep(calendar.instant().truncatedTo(ChronoUnit.SECONDS) + when + line);
      Counters.LOG.warn("{}{}", line, ending.get());
    }
  }

  /** The lines that are kept say which mode they are of, unless it is {@code on}. */
  public void follow(Mode next) {
    mode = next;
  }

  public synchronized List<String> lastLines() {
    return new ArrayList<>(lines);
  }

  private synchronized void keep(String line) {
    if (lines.size() == KEPT) {
      lines.removeFirst();
    }
    lines.addLast(line);
  }
}
