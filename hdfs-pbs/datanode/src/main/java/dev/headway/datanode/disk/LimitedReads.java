package dev.headway.datanode.disk;

import dev.headway.datanode.books.Counters;
import dev.headway.disk.IoPriority;
import dev.headway.disk.ThreadIo;
import dev.headway.settings.DurationLimits;
import dev.headway.status.Counter;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * One volume's reads under the drive's Command Duration Limits.
 *
 * <p>A thread's hint goes with all that it submits, and the drive may abort any of it: a write, or
 * a read of Hadoop's own. So the thread has a hint only while it submits our reads. The kernel
 * reads an aborted page again for whoever waits for it, and that read has no limit. An error is
 * therefore never the limit's doing, and a miss shows as a read that the wait had to make.
 */
public final class LimitedReads {
  /** One half of a read. */
  interface Step {
    void run() throws IOException;
  }

  private final DurationLimits limits;
  private final Counters counters;

  public LimitedReads(DurationLimits limits, Counters counters) {
    this.limits = limits;
    this.counters = counters;
  }

  /** The limit for a high read, or 0 if it gets none. */
  int hintFor(Optional<Duration> deadline) {
    return limits.hintFor(deadline);
  }

  /**
   * Reads on a thread that is in I/O class RT. {@code submit} must start all that is awaited.
   *
   * @return whether the limit ended the read, which was then repeated
   */
  boolean read(int hint, Step submit, Step await) throws IOException {
    IoPriority.set(IoPriority.realtime(hint));
    try {
      submit.run();
    } finally {
      IoPriority.set(IoPriority.realtime(0));
    }
    long submittedBytes = ThreadIo.readBytes();
    await.run();
    return ThreadIo.readBytes() != submittedBytes;
  }

  /** Counts a read that has missed its deadline or its limit, on whichever path. */
  void missed() {
    counters.count(Counter.DEADLINE_MISSES);
  }
}
