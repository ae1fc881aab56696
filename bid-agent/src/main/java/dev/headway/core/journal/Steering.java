package dev.headway.core.journal;

/**
 * Spreads the journal's records over its logs. Log 0 is on the SSD, and the others are on hard
 * disks. Replay takes records in any order, so no choice made here can lose one.
 *
 * <p>The journal makes every call under one lock, so none may block. Each log has a thread, with
 * one write under way at a time.
 */
public interface Steering {
  /** The log on the SSD. */
  int SSD = 0;

  /** What the journal knows of its logs. Valid only during the call that it is given to. */
  interface Logs {
    /** How many there are, lost ones included: a log keeps its number. */
    int count();

    /** The log's queue length: records that wait for it, and those in the write under way. */
    int queued(int log);

    /** The size of the records that wait, without those in the write under way. */
    long waitingBytes(int log);

    /** Whether it can take this much more. A log that is lost never can. */
    boolean hasRoom(int log, int bytes);
  }

  /** The log for a record. If it has no room the SSD is tried, and then an ordinary sync. */
  int choose(int bytes, Logs logs, long nowNanos);

  /**
   * What a log's thread does next. It asks after each step, when a wait ends, and when a record
   * joins its queue.
   */
  default Step next(int log, Logs logs, long nowNanos) {
    return logs.waitingBytes(log) > 0 ? Step.write(Integer.MAX_VALUE) : Step.await(Long.MAX_VALUE);
  }

  /** How long a record may wait for a hard disk's log before it is sent to the SSD's as well. */
  default long resendNanos(int log, int bytes) {
    return Long.MAX_VALUE;
  }

  /** Whether a waiting log's thread should ask {@link #next} now. Asked after every choice. */
  default boolean wakes(int log, long nowNanos) {
    return false;
  }

  /**
   * Reports a step that reached the drive, also the journal's own small writes.
   *
   * @param kind {@code WRITE}, {@code PAD} or {@code FLUSH}
   * @param bytes as written, with headers and alignment
   * @param tookNanos the time of the system calls alone
   */
  default void finished(int log, Step.Kind kind, int bytes, long tookNanos, long nowNanos) {}

  /** Whether this is a good moment for a clean-up that is not yet urgent. */
  default boolean isIdle(long nowNanos) {
    return true;
  }
}
