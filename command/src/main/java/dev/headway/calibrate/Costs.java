package dev.headway.calibrate;

import dev.headway.disk.Disk;
import dev.headway.disk.PageSize;
import java.io.IOException;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * A disk's speed and positioning time, measured with the calls that the scheduler stages with.
 *
 * @param otherShare what other processes did on the disk meanwhile, over what the measurement did
 */
record Costs(long sequentialBytesPerSecond, long positioningNanos, double otherShare) {
  private static final int SEEKS = 256;

  static Costs measure(ScratchFile scratch, Disk disk, RandomGenerator random) throws IOException {
    DiskActivity start = DiskActivity.of(disk);
    long[] runNanos = timeRuns(scratch);
    DiskActivity afterRuns = DiskActivity.of(disk);
    long[] seekNanos = timeSeeks(scratch, random);
    DiskActivity end = DiskActivity.of(disk);
    // The kernel decides how many requests a run takes, so those are compared by their bytes.
    double inRuns = afterRuns.since(start).bytes() / (double) scratch.islandBytes / scratch.islands;
    double inSeeks = end.since(afterRuns).requests() / (double) SEEKS;
    return new Costs(
        Math.round((scratch.islandBytes - PageSize.BYTES) * 1e9 / trimmedMean(runNanos)),
        Math.round(trimmedMean(seekNanos)),
        Math.max(0, Math.max(inRuns, inSeeks) - 1));
  }

  /** The mean without the lowest and highest tenth: hits in the drive's cache, and stalls. */
  static double trimmedMean(long[] samples) {
    int dropped = (samples.length + 5) / 10;
    return Arrays.stream(samples)
        .sorted()
        .skip(dropped)
        .limit(samples.length - 2L * dropped)
        .average()
        .orElseThrow();
  }

  /** One run in each island, since a disk's outer tracks are up to twice as fast as its inner. */
  private static long[] timeRuns(ScratchFile scratch) throws IOException {
    long[] nanos = new long[scratch.islands];
    for (int island = 0; island < scratch.islands; island++) {
      long start = scratch.start(island);
      // This brings the head there, so that the seek is not timed.
      scratch.file.awaitRead(start, PageSize.BYTES);
      long began = System.nanoTime();
      scratch.file.startRead(start + PageSize.BYTES, scratch.islandBytes - PageSize.BYTES);
      scratch.file.awaitRead(start + PageSize.BYTES, scratch.islandBytes - PageSize.BYTES);
      nanos[island] = System.nanoTime() - began;
      scratch.file.evict();
    }
    return nanos;
  }

  private static long[] timeSeeks(ScratchFile scratch, RandomGenerator random) throws IOException {
    long[] nanos = new long[SEEKS];
    byte[] page = new byte[PageSize.BYTES];
    int island = scratch.islands - 1;
    for (int i = 0; i < SEEKS; i++) {
      island = (island + random.nextInt(1, scratch.islands)) % scratch.islands;
      long offset = scratch.randomOffset(island, PageSize.BYTES, random);
      long began = System.nanoTime();
      scratch.file.readFully(offset, page, 0, PageSize.BYTES);
      nanos[i] = System.nanoTime() - began;
    }
    scratch.file.evict();
    return nanos;
  }
}
