package dev.headway.datanode.read;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.disk.Permit;
import dev.headway.datanode.disk.Volume;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import dev.headway.threads.DaemonThreads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guards one volume's raw reads that have no HDFS checksums, as HBase's have none. Some are read
 * again the ordinary way, in the background: the first few, then one now and then, and any that a
 * client asks for again, as it does when a checksum of its own has failed.
 */
public final class RawSamples {
  /** How many samples of either kind may follow each other at once. */
  static final int BURST = 8;

  /** A seek this often costs a disk a fifth of a per cent of its time. */
  static final long SAMPLE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** As a rule, the client's second read has brought such a range into the page cache. */
  private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** More than a hard disk reads in the time that a client takes to ask again. */
  private static final int MOST_RECENT = 128;

  /** Hadoop widens a request to chunks of this size, if it sends no checksums. */
  private static final int CHUNK_BYTES = 512;

  private final Supplier<@Nullable Volume> volume;
  private final DescriptorShare descriptors;
  private final Counters counters;
  private final Executor background;
  private final Rate samples;
  private final Rate repeats;

  /** Those that have not been compared, oldest first. */
  @GuardedBy("this")
  private final Deque<RawRange> recent = new ArrayDeque<>();

  /** {@code volume} gives the volume in its present mode, or null while it is left alone. */
  public RawSamples(
      Supplier<@Nullable Volume> volume,
      DescriptorShare descriptors,
      Counters counters,
      Executor background,
      LongSupplier clock) {
    this.volume = volume;
    this.descriptors = descriptors;
    this.counters = counters;
    this.background = background;
    this.samples = new Rate(SAMPLE_NANOS, clock);
    this.repeats = new Rate(REPEAT_NANOS, clock);
  }

  /** A thread that lives only while it has work, and drops what a frozen disk lets pile up. */
  public static Executor newBackground() {
    return new ThreadPoolExecutor(
        0,
        1,
        2 * SAMPLE_NANOS,
        TimeUnit.NANOSECONDS,
        new ArrayBlockingQueue<>(2 * BURST),
        new DaemonThreads("headway-raw-samples"),
        new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Notes a range that is being sent unchecked. Does no I/O. */
  synchronized void sent(RawRange range, Runnable ifDifferent) {
    if (samples.allows()) {
      background.execute(() -> compare(range, ifDifferent));
      return;
    }
    if (recent.size() == MOST_RECENT) {
      recent.removeFirst();
    }
    recent.addLast(range);
  }

  /** Notes a request that has missed the page cache. Does no I/O. */
  synchronized void asked(long blockId, long offset, Runnable ifDifferent) {
    for (Iterator<RawRange> ranges = recent.iterator(); ranges.hasNext(); ) {
      RawRange range = ranges.next();
      if (range.source.blockId == blockId
          && range.offset / CHUNK_BYTES == offset / CHUNK_BYTES
          && repeats.allows()) {
        ranges.remove();
        background.execute(() -> compare(range, ifDifferent));
      }
    }
  }

  private void compare(RawRange range, Runnable ifDifferent) {
    try (DescriptorShare.Lease lease = descriptors.take(DescriptorShare.Use.SPARE, 1);
        OpenFile file = OpenFile.open(range.source.path)) {
      lease.onRecall(file::recall);
      RawRange.Verdict verdict = compareWithPermit(range, file);
      if (verdict == RawRange.Verdict.DIFFERENT) {
        ifDifferent.run();
      }
      counters.add(Counter.SGIO_SAMPLES, verdict == RawRange.Verdict.TOO_LATE ? 0 : 1);
    } catch (FileNotFoundException deletedOrReopened) {
      Counters.LOG.debug("A sample's block is gone", deletedOrReopened);
    } catch (IOException | RuntimeException e) {
      counters.fault("could not compare a raw read with its file", e);
    }
  }

  private RawRange.Verdict compareWithPermit(RawRange range, OpenFile file) throws IOException {
    Volume now = volume.get();
    if (now == null || file.cachedBytes(range.offset, range.length) == range.length) {
      return range.compareWith(file);
    }
    Permit permit = new Permit(now, Requester.SYSTEM, range.source.blockId, Long.MAX_VALUE);
    try {
      permit.enter(ServiceClass.SMALL_READ, range.offset, range.length);
      return range.compareWith(file);
    } finally {
      permit.leave();
    }
  }

  /** Allows one event for each interval, and saves up for a burst. It starts with a full burst. */
  private static final class Rate {
    private final long intervalNanos;
    private final LongSupplier clock;
    private long paidUntilNanos;

    Rate(long intervalNanos, LongSupplier clock) {
      this.intervalNanos = intervalNanos;
      this.clock = clock;
      this.paidUntilNanos = clock.getAsLong();
    }

    boolean allows() {
      long nowNanos = clock.getAsLong();
      long aheadNanos = Math.max(0, paidUntilNanos - nowNanos);
      if (aheadNanos > (BURST - 1) * intervalNanos) {
        return false;
      }
      paidUntilNanos = nowNanos + aheadNanos + intervalNanos;
      return true;
    }
  }
}
