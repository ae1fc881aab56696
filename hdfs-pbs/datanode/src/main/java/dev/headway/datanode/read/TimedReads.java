package dev.headway.datanode.read;

import dev.headway.datanode.disk.Volume;
import java.io.IOException;
import java.util.function.Supplier;

/**
 * Runs the reads that we make for one request, and tells Hadoop the disk's time for them. Only
 * {@link #failed} may be called from a second thread.
 *
 * <p>Hadoop compares mean times, to which it adds its own hits in the page cache. So checksums and
 * their data count as one read, which makes that mean much what it is on stock.
 */
public final class TimedReads {
  /** A longer read counts as several of this size, or its length would make a disk look slow. */
  private static final long SAMPLE_BYTES = 256 << 10;

  /** A call that waits for the disk, and for nothing else. */
  public interface Step {
    void run() throws IOException;
  }

  private final Volume volume;
  private final boolean withQueue;
  private volatile long unreportedNanos;

  /**
   * Times reads of one volume.
   *
   * @param withQueue whether the wait in the drive's queue counts, as it does on stock for a read
   *     with checksums. Stock has no read time for any other, so a busy disk must not get a bad one
   *     from us.
   */
  public TimedReads(Volume volume, boolean withQueue) {
    this.volume = volume;
    this.withQueue = withQueue;
  }

  /** Runs a part of a read, and reports a failure at once. */
  public void attempt(Step step) throws IOException {
    try {
      time(step);
    } catch (IOException e) {
      failed(e);
      throw e;
    }
  }

  /** Runs a part of a read, whose failure is the caller's to report. */
  void time(Step step) throws IOException {
    long beganNanos = begin();
    try {
      step.run();
    } finally {
      end(beganNanos);
    }
  }

  /** Runs a part of a read that deals with its own failures. */
  <T> T get(Supplier<T> step) {
    long beganNanos = begin();
    try {
      return step.get();
    } finally {
      end(beganNanos);
    }
  }

  /** Reports the parts since the last report as a read of so many bytes. */
  public void report(long bytes) {
    long samples = Math.max(1, bytes / SAMPLE_BYTES);
    for (long i = 0; i < samples; i++) {
      volume.ioStats.read(unreportedNanos / samples, bytes / samples);
    }
    unreportedNanos = 0;
  }

  void failed(IOException cause) {
    volume.ioStats.failed(unreportedNanos, cause);
  }

  private long begin() {
    long nowNanos = volume.nanoTime();
    volume.readClock.begin(nowNanos);
    return nowNanos;
  }

  private void end(long beganNanos) {
    long nowNanos = volume.nanoTime();
    long ownNanos = volume.readClock.end(beganNanos, nowNanos);
    unreportedNanos = unreportedNanos + (withQueue ? nowNanos - beganNanos : ownNanos);
  }
}
