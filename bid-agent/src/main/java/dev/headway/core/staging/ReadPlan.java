package dev.headway.core.staging;

/**
 * For one read request: whether it takes turns, and how far ahead of its client it is staged.
 *
 * <p>A client asks for the rest of a block and may read little. So the window is as long as the
 * stream's run so far, which also makes a turn follow the run length.
 */
public final class ReadPlan {
  public static final long FIRST_BYTES = 256 << 10;

  /** How far a series of short requests is read ahead, unless it takes turns. */
  private static final long SHORT_AHEAD_BYTES = 1 << 20;

  /** The longest read that brings its neighbour along, which then adds under a tenth of a seek. */
  private static final long NEIGHBOUR_BYTES = 128 << 10;

  /** An HBase block ends with the cell that fills it, so its neighbour may be a little longer. */
  private static final long NEIGHBOUR_SLACK_BYTES = 4 << 10;

  /** The first window, so many times over, is what stock Hadoop reads ahead. */
  private static final int HURRIED_GROWTH = 16;

  private final long start;
  private final long end;
  private final long blockBytes;
  private final long smallBytes;
  private final long runBefore;
  private final boolean inTurns;
  private int growth = 1;

  /**
   * Describes a request for the bytes from {@code start} to {@code end} of a block.
   *
   * @param smallBytes a request or a run up to this long is small
   * @param runBefore how much the stream has read in sequence before this request
   * @param inTurns whether it takes turns from its first byte, unless it is a short read by itself
   */
  public ReadPlan(
      long start, long end, long blockBytes, long smallBytes, long runBefore, boolean inTurns) {
    this.start = start;
    this.end = end;
    this.blockBytes = blockBytes;
    this.smallBytes = smallBytes;
    this.runBefore = runBefore;
    this.inTurns = inTurns;
  }

  /** Makes the window grow faster, for a disk on which each one waits long for other programs. */
  public void hurry() {
    growth = HURRIED_GROWTH;
  }

  /**
   * Whether the bytes from {@code offset} to {@code needed} wait for a turn. A read that is nearly
   * done stays small, rather than wait a round for its last bytes.
   */
  public boolean takesTurns(long offset, long needed) {
    if (isShort()) {
      return inTurns && runBefore > 0;
    }
    return inTurns || (run(offset, needed) >= smallBytes && end - offset > smallBytes);
  }

  /** Whether it is short, but follows so many adjacent ones that together they are a stream. */
  public boolean isPartOfLongSeries() {
    return isShort() && runBefore >= smallBytes;
  }

  /** How far to stage: at least to {@code needed}, and at most {@code mostBytes} beyond need. */
  public long end(long offset, long needed, long mostBytes) {
    if (isShort()) {
      long aheadBytes = Math.min(runBefore, inTurns ? mostBytes : SHORT_AHEAD_BYTES);
      return Math.max(end, Math.min(blockBytes, start + aheadBytes));
    }
    long windowBytes = Math.min(mostBytes, Math.max(FIRST_BYTES, run(offset, needed)));
    return Math.min(end, Math.max(needed, offset + windowBytes));
  }

  /**
   * Where a request of the same length that follows this one would end; this one's end if it is too
   * long to bring that along. A Get of an HBase block's last row reads the next block a moment
   * later. By then a stream has taken the head away, and it would wait for two more seeks.
   */
  public long neighbourEnd() {
    long bytes = end - start;
    return bytes > NEIGHBOUR_BYTES
        ? end
        : Math.min(blockBytes, end + bytes + NEIGHBOUR_SLACK_BYTES);
  }

  /** The stream's run, once everything before {@code offset} has been sent. */
  public long runAt(long offset) {
    return runBefore + Math.max(0, offset - start);
  }

  private boolean isShort() {
    return end - start <= smallBytes;
  }

  /** A run from another block may not be this reader's, who may only want a file's header. */
  private long run(long offset, long needed) {
    boolean onTrial = start == 0 && !inTurns && needed <= FIRST_BYTES;
    return runAt(offset) - (onTrial ? runBefore : 0) + (growth - 1) * Math.max(0, offset - start);
  }
}
