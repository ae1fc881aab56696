package dev.headway.core.journal;

/** What a log's thread is to do next. */
public final class Step {
  /** The kinds of step. */
  public enum Kind {
    /** Write waiting records, together. */
    WRITE,
    /** Write padding. */
    PAD,
    /** Empty the drive's buffer. */
    FLUSH,
    /** Hand the waiting records to the SSD's log. */
    DIVERT,
    /** Do nothing for a while. */
    AWAIT
  }

  private final Kind kind;
  private final long amount;

  private Step(Kind kind, long amount) {
    this.kind = kind;
    this.amount = amount;
  }

  /** Writes the first waiting record, and as many more as fit into this size. */
  public static Step write(int mostBytes) {
    return new Step(Kind.WRITE, mostBytes);
  }

  /** Writes this much padding: a multiple of 4 KiB, up to 1 MiB. A full log waits instead. */
  public static Step pad(int bytes) {
    return new Step(Kind.PAD, bytes);
  }

  public static Step flush() {
    return new Step(Kind.FLUSH, 0);
  }

  public static Step divert() {
    return new Step(Kind.DIVERT, 0);
  }

  /** Waits for at most this long. */
  public static Step await(long nanos) {
    return new Step(Kind.AWAIT, nanos);
  }

  public Kind kind() {
    return kind;
  }

  /** Bytes for a write or padding, and nanoseconds for a wait. */
  public long amount() {
    return amount;
  }
}
