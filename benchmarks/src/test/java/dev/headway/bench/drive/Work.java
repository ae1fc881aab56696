package dev.headway.bench.drive;

import dev.headway.bench.DriveKind;
import dev.headway.bench.drive.DriveModel.Completion;
import dev.headway.bench.drive.DriveModel.Operation;
import java.io.IOException;
import java.util.Random;

/**
 * A steady load that both fio and the fake clock can run.
 *
 * @param pattern as fio names it: read, write or randread
 */
record Work(String pattern, int bytes, int depth) {
  static final long CAPACITY = 64L << 30;

  /** What the host takes to follow one command's end with the next. */
  static final long TURNAROUND_NANOS = 100_000;

  static Work randomReads(int depth) {
    return new Work("randread", 4096, depth);
  }

  /** The commands a second that a new drive ends in so many seconds. A stream starts at 0. */
  double perSecond(DriveKind kind, int seconds) throws IOException {
    Operation operation = pattern.equals("write") ? Operation.WRITE : Operation.READ;
    Random random = new Random(1);
    long ended = 0;
    try (DriveModel drive = new DriveModel(kind, CAPACITY)) {
      long nowNanos = 0;
      for (long sent = 0; ; sent++) {
        if (sent >= depth) {
          Completion done = drive.next(seconds * 1_000_000_000L);
          if (done == null) {
            return (double) ended / seconds;
          }
          ended++;
          nowNanos = done.endNanos() + TURNAROUND_NANOS;
        }
        long block = pattern.equals("randread") ? random.nextLong(CAPACITY / bytes) : sent;
        drive.submit(sent, operation, block * bytes, bytes, nowNanos);
      }
    }
  }

  double mbPerSecond(DriveKind kind, int seconds) throws IOException {
    return perSecond(kind, seconds) * bytes / 1e6;
  }
}
