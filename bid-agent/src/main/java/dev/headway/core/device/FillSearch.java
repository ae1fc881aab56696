package dev.headway.core.device;

/**
 * Finds how long chunks must be for two of them to keep a device busy. One spindle needs little. A
 * stripe set needs enough for all its disks, a far volume enough for the round trip, and a busy
 * host enough for the time that a thread takes to wake.
 *
 * <p>From time to time it times a few chunks of the usual length, and then a few that are twice or
 * half as long. The longer ones stay only if they are clearly faster.
 */
final class FillSearch {
  private static final double GAIN_TO_GROW = 1.15;
  private static final double GAIN_TO_STAY = 1.08;
  private static final long TRIAL_BYTES = 4 << 20;
  private static final int TRIAL_CHUNKS = 4;
  private static final long REST_BYTES = 64 << 20;

  /** The least length that fills the device, as far as is known. */
  private long fillBytes;

  private boolean growing = true;
  private long restBytes;
  private boolean writes;

  /** The usual length's time for a byte, while the other length is on trial. Otherwise 0. */
  private double usualNanosPerByte;

  private int timedChunks;
  private long timedBytes;
  private long timedNanos;

  /** How long a chunk should be, given the least and the most that it may be. */
  long chunkBytes(long leastBytes, long mostBytes) {
    long usualBytes = usualBytes(leastBytes, mostBytes);
    long bytes = usualNanosPerByte == 0 ? usualBytes : growing ? 2 * usualBytes : usualBytes / 2;
    return Math.min(mostBytes, Math.max(leastBytes, bytes));
  }

  /** Learns from a chunk that followed its stream's last one. */
  void learn(boolean write, long bytes, long nanos, long leastBytes, long mostBytes) {
    long usualBytes = usualBytes(leastBytes, mostBytes);
    if (restBytes > 0 || write != writes) {
      restBytes -= bytes;
      writes = write;
      beginTiming(0);
    } else if (growing ? usualBytes >= mostBytes : usualBytes <= leastBytes) {
      growing = !growing;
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

  private void conclude(double nanosPerByte, long usualBytes, long timedChunkBytes) {
    if (usualNanosPerByte == 0) {
      beginTiming(nanosPerByte);
      return;
    }
    boolean better =
        growing
            ? usualNanosPerByte > GAIN_TO_GROW * nanosPerByte
            : nanosPerByte < GAIN_TO_STAY * usualNanosPerByte;
    fillBytes = better ? timedChunkBytes : usualBytes;
    if (!better) {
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
