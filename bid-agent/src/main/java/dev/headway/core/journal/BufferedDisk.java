package dev.headway.core.journal;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Buffer-controlled writes to one hard disk's log: Algorithm 2 of the BCW paper. Records get the
 * fast and middle writes. When the buffer is about to fill, the disk closes to them, and either
 * padding takes the slow write or a flush starts the cycle anew.
 */
public final class BufferedDisk {
  /** Hears how each prediction turned out. */
  public interface Score {
    /** A write of records, or of padding, has ended. */
    void count(WriteState predicted, WriteState seen, boolean isPadding);
  }

  static final int SMALL_PADDING_BYTES = 4 << 10;
  static final int LARGE_PADDING_BYTES = 64 << 10;

  /** The paper's length of a sequence. */
  static final int MOST_SLOW_WRITES = 10;

  /** What a write adds to its records, at most: a header, and zeros up to a block's end. */
  private static final int FRAME_BYTES = 8 << 10;

  /** One slow write of records for this many records stays clear of the 99th percentile. */
  static final int RECORDS_PER_SURPRISE = 500;

  private static final int MOST_CREDIT = 3 * RECORDS_PER_SURPRISE;

  private static final Step SLEEP = Step.await(Long.MAX_VALUE);

  private final WriteCycle cycle;
  private final WritePredictor predictor;
  private final Supplier<@Nullable DiskUse> use;
  private final Score score;

  private boolean closed;
  private boolean writing;
  private long stepNanos;
  private long flushNanos;
  private long offeredBytes;

  /** In records. Other programs use the disk unseen: while they hold records up, it is left out. */
  private double credit = MOST_CREDIT;

  /**
   * Starts closed, until the first flush.
   *
   * @param use gives null while nobody keeps watch on the disk, which then takes no records
   */
  public BufferedDisk(WriteCycle cycle, Supplier<@Nullable DiskUse> use, Score score) {
    this.cycle = cycle;
    this.predictor = new WritePredictor(cycle);
    this.use = use;
    this.score = score;
  }

  /** How these bytes would be written, all that wait included. Slow means: not here. */
  WriteState offer(long bytes, long nowNanos) {
    offeredBytes = bytes;
    DiskUse others = use.get();
    if (others != null && credit > 0) {
      others.record(nowNanos);
    }
    boolean overdue = writing && nowNanos - stepNanos > gapNanos();
    return closed || overdue ? WriteState.SLOW : predict(bytes + FRAME_BYTES, nowNanos);
  }

  /** A record that takes longer than this has met a write that nobody foresaw. */
  long longestNanos(int bytes) {
    return 2 * (gapNanos() + cycle.middleNanos * bytes / WriteCycle.WRITE_BYTES);
  }

  boolean isFast(long nowNanos) {
    return !closed && predict(LARGE_PADDING_BYTES, nowNanos) == WriteState.FAST;
  }

  /** Whether its thread has something to do with no record waiting. */
  boolean needsCare(long nowNanos) {
    return !closed && isFree(nowNanos) && ahead(nowNanos) != WriteState.FAST;
  }

  /**
   * The thread's next step.
   *
   * @param wanted whether records have come lately. If not, an idle disk is left alone
   * @param mayPad whether the middle stage is needed, and the log has room for the way there
   */
  Step next(long waitingBytes, boolean wanted, boolean mayPad, long nowNanos) {
    closed = false;
    writing = false;
    stepNanos = nowNanos;
    if (waitingBytes > 0) {
      writing = predict(waitingBytes + FRAME_BYTES, nowNanos) != WriteState.SLOW;
      return writing ? Step.write(Integer.MAX_VALUE) : Step.divert();
    }
    if (!wanted || !needsCare(nowNanos)) {
      return SLEEP;
    }
    boolean goesOn = mayPad && isKnown() && predictor.isOnTrack(nowNanos);
    if (goesOn && ahead(nowNanos) == WriteState.MIDDLE) {
      // The paper pads without a break. This much keeps the drive as busy, and spares a core.
      long leftNanos = gapNanos() - predictor.pauseNanos(nowNanos);
      writing = leftNanos <= 0;
      return writing ? Step.pad(SMALL_PADDING_BYTES) : Step.await(leftNanos);
    }
    closed = true;
    boolean pads = goesOn && predictor.slowWrites() < MOST_SLOW_WRITES;
    return pads ? Step.pad(LARGE_PADDING_BYTES) : Step.flush();
  }

  void finished(Step.Kind kind, int bytes, long tookNanos, long nowNanos) {
    writing = false;
    long beganNanos = nowNanos - tookNanos;
    if (kind == Step.Kind.FLUSH) {
      flushNanos = stepNanos;
      offeredBytes = 0;
      predictor.flushed(nowNanos);
      return;
    }
    // The journal also writes a block after a clean-up, which nobody has predicted.
    if (kind == Step.Kind.PAD && !isKnown()) {
      return;
    }
    WriteState predicted = predictor.predict(bytes, beganNanos);
    WriteState seen = predictor.observe(bytes, tookNanos, nowNanos);
    score.count(predicted, seen, kind == Step.Kind.PAD);
    if (kind == Step.Kind.WRITE && seen == WriteState.SLOW) {
      credit -= RECORDS_PER_SURPRISE;
    }
  }

  /** Gives it its part of a record that has come, whichever log takes that. */
  void earn(double records) {
    credit = Math.min(MOST_CREDIT, credit + records);
  }

  /** The state of a record like the last one, so that large ones do not wait for ever for room. */
  private WriteState ahead(long nowNanos) {
    long bytes = Math.min(offeredBytes + FRAME_BYTES, cycle.middleBytes / 4);
    return predict(Math.max(LARGE_PADDING_BYTES, bytes), nowNanos);
  }

  private WriteState predict(long bytes, long nowNanos) {
    return isFree(nowNanos) && isKnown() ? predictor.predict(bytes, nowNanos) : WriteState.SLOW;
  }

  private boolean isFree(long nowNanos) {
    DiskUse others = use.get();
    return credit > 0 && others != null && others.isFree(nowNanos);
  }

  private boolean isKnown() {
    DiskUse others = use.get();
    return !predictor.isLost() && others != null && others.isUntouchedSince(flushNanos);
  }

  /** Far longer than a buffered write, and far shorter than a slow one. */
  private long gapNanos() {
    return cycle.slowNanos / WriteCycle.LEAST_SLOW_FACTOR;
  }
}
