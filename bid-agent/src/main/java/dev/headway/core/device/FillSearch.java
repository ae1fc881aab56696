package dev.headway.core.device;

/**
 * Finds how long chunks must be for two of them to keep a device busy. One spindle needs little. A
 * stripe set needs enough for all its disks, a far volume enough for the round trip, and a busy
 * host enough for the time that a thread takes to wake.
 *
 * <p>From time to time it times a few chunks of the usual length, and then a few that are twice or
 * half as long. The longer ones stay only if they are clearly faster, and a change takes a few such
 * trials in a row.
 */
final class FillSearch {
  private static final double GAIN_TO_GROW = 1.07;
  private static final double GAIN_TO_STAY = 1.04;
  private static final long TRIAL_BYTES = 4 << 20;
  private static final int TRIAL_CHUNKS = 2;
  private static final int WINS_TO_CHANGE = 3;
  private static final long REST_BYTES = 64 << 20;

  private final Runnable onGrowth;

  /** The least length that fills the device, as far as is known. */
  private long fillBytes;

  private boolean growing = true;
  private int wins;
  private long restBytes;

  /** The usual length's time for a byte, while the other length is on trial. Otherwise 0. */
  private double usualNanosPerByte;

  private int timedChunks;
  private long timedBytes;
  private long timedNanos;

  /** {@code onGrowth} runs whenever longer chunks have proved faster. */
  FillSearch(Runnable onGrowth) {
    this.onGrowth = onGrowth;
  }

  /** How long a chunk should be, given the least and the most that it may be. */
  long chunkBytes(long leastBytes, long mostBytes) {
    long usualBytes = usualBytes(leastBytes, mostBytes);
    long bytes = usualNanosPerByte == 0 ? usualBytes : growing ? 2 * usualBytes : usualBytes / 2;
    return Math.min(mostBytes, Math.max(leastBytes, bytes));
  }

  /** Learns from a chunk that followed its stream's last one. */
  void learn(long bytes, long nanos, long leastBytes, long mostBytes) {
    long usualBytes = usualBytes(leastBytes, mostBytes);
    if (restBytes > 0) {
      restBytes -= bytes;
      beginTiming(0);
    } else if (growing ? usualBytes >= mostBytes : usualBytes <= leastBytes) {
      growing = !growing;
      wins = 0;
      beginTiming(0);
    } else if (bytes == chunkBytes(leastBytes, mostBytes) && timedChunks++ > 0) {
      // The first of a length is left out, as it overlaps one of the other length.
      timedBytes += bytes;
      timedNanos += nanos;
      if (timedChunks > TRIAL_CHUNKS && timedBytes >= TRIAL_BYTES) {
        conclude(Math.max(1.0, timedNanos) / timedBytes, usualBytes, bytes);
      }
    }
  }

  /** Only chunks that lie together can be compared. */
  void startOver() {
    beginTiming(0);
  }

  private void conclude(double nanosPerByte, long usualBytes, long timedChunkBytes) {
    if (usualNanosPerByte == 0) {
      beginTiming(nanosPerByte);
      return;
    }
    boolean better =
        growing
            ? usualNanosPerByte > GAIN_TO_GROW * nanosPerByte
            : nanosPerByte < GAIN_TO_STAY * usualNanosPerByte;
    wins = better ? (wins + 1) % WINS_TO_CHANGE : 0;
    fillBytes = better && wins == 0 ? timedChunkBytes : usualBytes;
    if (fillBytes > usualBytes) {
      onGrowth.run();
    } else if (!better) {
      growing = !growing;
      restBytes = REST_BYTES;
    }
    beginTiming(0);
  }

  private long usualBytes(long leastBytes, long mostBytes) {
    return Math.min(mostBytes, Math.max(leastBytes, fillBytes));
  }

  private void beginTiming(double usual) {
    usualNanosPerByte = usual;
    timedChunks = 0;
    timedBytes = 0;
    timedNanos = 0;
  }
}
