package dev.headway.core.health;

import org.jspecify.annotations.Nullable;

/**
 * Sums up the work that one disk ends, and notices when it ends none. Thread-safe.
 *
 * <p>A drive serves one command at a time, so a request's time runs from the completion before it,
 * and a deep queue adds nothing. The kernel's counts tell what else the disk has done, and how much
 * of our time was only a wait for a core.
 */
public final class WorkMeter {
  /** The kinds of work. */
  public enum Kind {
    /** A high read, which may be a raw command that the kernel does not count. */
    URGENT,
    /** Any other read, or a chunk. */
    ORDINARY,
    /** A sync, whose writes only the kernel counts. */
    SYNC
  }

  /** The kernel's totals for the disk. */
  public static final class Counts {
    final long requests;
    final long bytes;
    final long busyNanos;
    final long inFlight;

    public Counts(long requests, long bytes, long busyNanos, long inFlight) {
      this.requests = requests;
      this.bytes = bytes;
      this.busyNanos = busyNanos;
      this.inFlight = inFlight;
    }
  }

  /** What ends sooner has not been to a disk. */
  private static final long LEAST_NANOS = 300_000;

  /** The kernel splits a longer request. */
  private static final long COMMAND_BYTES = 512 << 10;

  /** To the data, to the filesystem's journal and to its commit record. */
  private static final int SYNC_SEEKS = 3;

  private int atDisk;
  private int urgentAtDisk;
  private boolean hasEnded;
  private long endedAtNanos;
  private @Nullable Object lastStream;

  // Since the last sample.
  private long nanos;
  private long urgentNanos;
  private long seeks;
  private long bytes;
  private long commands;
  private @Nullable Counts atLastSample;

  private long requestsAtLastLook;
  private boolean wasAwaited;
  private int stillLooks;

  /** Notes work that goes to the disk. It must be given to {@link #end}. */
  public synchronized void begin(Kind kind) {
    atDisk++;
    urgentAtDisk += kind == Kind.URGENT ? 1 : 0;
  }

  /**
   * Notes work that has ended.
   *
   * @param stream what a chunk continues; null for work at a place of its own
   */
  public synchronized void end(
      Kind kind, @Nullable Object stream, long workBytes, long beganNanos, long nowNanos) {
    atDisk--;
    urgentAtDisk -= kind == Kind.URGENT ? 1 : 0;
    long responseNanos = nowNanos - beganNanos;
    if (responseNanos < LEAST_NANOS) {
      return;
    }
    long ownNanos =
        hasEnded ? Math.max(0, Math.min(responseNanos, nowNanos - endedAtNanos)) : responseNanos;
    hasEnded = true;
    endedAtNanos = nowNanos;
    nanos += ownNanos;
    urgentNanos += kind == Kind.URGENT ? ownNanos : 0;
    if (kind == Kind.SYNC) {
      seeks += SYNC_SEEKS;
    } else {
      seeks += continues(stream) ? 0 : 1;
      bytes += workBytes;
      commands += Math.max(1, (workBytes + COMMAND_BYTES - 1) / COMMAND_BYTES);
    }
    lastStream = stream;
  }

  private boolean continues(@Nullable Object stream) {
    return stream != null && stream.equals(lastStream);
  }

  /**
   * Called at even intervals. Returns the work since the last sample, or null if none has ended.
   *
   * @param counts null where the kernel keeps none
   */
  public synchronized @Nullable Sample look(@Nullable Counts counts) {
    boolean anyEnded = seeks + bytes > 0;
    boolean kernelMoved = counts != null && counts.requests != requestsAtLastLook;
    // Other work may be stuck on another process's lock, so the kernel has to bear it out.
    boolean awaited = urgentAtDisk > 0 || (atDisk > 0 && counts != null && counts.inFlight > 0);
    stillLooks = awaited && wasAwaited && !anyEnded && !kernelMoved ? stillLooks + 1 : 0;
    wasAwaited = awaited;
    requestsAtLastLook = counts == null ? 0 : counts.requests;
    if (!anyEnded && atDisk > 0) {
      // What the disk does meanwhile explains the time of the work that is waiting.
      return null;
    }
    Counts before = atLastSample;
    Sample sample = null;
    if (anyEnded && counts == null) {
      sample = new Sample(nanos, seeks, bytes, 0, 0);
    } else if (anyEnded && counts != null && before != null) {
      sample =
          new Sample(
              Math.min(nanos, urgentNanos + Math.max(0, counts.busyNanos - before.busyNanos)),
              seeks,
              bytes,
              Math.max(0, counts.requests - before.requests - commands),
              Math.max(0, counts.bytes - before.bytes - bytes));
    }
    atLastSample = counts;
    nanos = 0;
    urgentNanos = 0;
    seeks = 0;
    bytes = 0;
    commands = 0;
    return sample;
  }

  /**
   * For how many intervals on end the disk has had work, and ended none. They are counted and not
   * timed, so that a pause of this JVM is only one.
   */
  public synchronized int stillLooks() {
    return stillLooks;
  }
}
