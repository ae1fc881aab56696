package dev.headway.core.journal;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A drive with the paper's staircase and seeded jitter, which knows each write's true state. */
final class FakeDrive {
  static final long MS = 1_000_000;
  static final int MIB = 1 << 20;

  long fastBytes;
  long middleBytes;
  final long slowNanos;
  WriteState last = WriteState.FAST;

  private final Random random;
  private long roomBytes;
  private long heldBytes;
  private long endedNanos;

  /** One of the paper's drives, whose buffers hold from 2 to 16 MiB. */
  FakeDrive(Random random, long fastBytes) {
    this.random = random;
    this.fastBytes = fastBytes;
    this.middleBytes = fastBytes / 2;
    this.slowNanos = (8 + random.nextInt(8)) * MS;
    flush();
  }

  long flush() {
    long tookNanos = writeOutNanos();
    heldBytes = 0;
    roomBytes = jitter(fastBytes, 0.01);
    last = WriteState.FAST;
    return tookNanos;
  }

  long write(int bytes, long nowNanos) {
    if (nowNanos - endedNanos >= writeOutNanos()) {
      flush();
    }
    long usualNanos = slowNanos;
    if (bytes > roomBytes) {
      last = WriteState.SLOW;
      roomBytes = jitter(middleBytes, 0.01);
      heldBytes = fastBytes - middleBytes;
    } else {
      last = last == WriteState.FAST ? last : WriteState.MIDDLE;
      roomBytes -= bytes;
      heldBytes += bytes;
      usualNanos = last == WriteState.FAST ? 25_000 + bytes * 5L / 2 : 45_000 + bytes * 7L / 2;
    }
    long tookNanos = jitter(usualNanos, 0.1);
    endedNanos = nowNanos + tookNanos;
    return tookNanos;
  }

  /** What calibration would time. */
  List<long[]> sequences() {
    List<long[]> sequences = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      flush();
      long[] nanos = new long[2048];
      for (int write = 0; write < nanos.length; write++) {
        nanos[write] = write(WriteCycle.WRITE_BYTES, endedNanos);
      }
      sequences.add(nanos);
    }
    flush();
    endedNanos = 0;
    return sequences;
  }

  WriteCycle profile() {
    return CycleSearch.in(sequences()).orElseThrow();
  }

  private long writeOutNanos() {
    return heldBytes == 0 ? 0 : slowNanos + heldBytes * 1000 / 180;
  }

  private long jitter(long usual, double share) {
    return Math.round(usual * (1 + share * (2 * random.nextDouble() - 1)));
  }
}
