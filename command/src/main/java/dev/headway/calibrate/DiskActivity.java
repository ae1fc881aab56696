package dev.headway.calibrate;

import dev.headway.disk.Disk;
import dev.headway.disk.DiskCounts;

/** The requests that the kernel has completed on a disk, for any process. */
record DiskActivity(long requests, long bytes) {
  /** The totals so far; zero where sysfs keeps none. */
  static DiskActivity of(Disk disk) {
    return parse(disk.attribute("stat").orElse(""));
  }

  static DiskActivity parse(String stat) {
    return DiskCounts.parse(stat)
        .map(all -> new DiskActivity(all.requests(), all.readBytes() + all.writtenBytes()))
        .orElse(new DiskActivity(0, 0));
  }

  DiskActivity since(DiskActivity earlier) {
    return new DiskActivity(requests - earlier.requests, bytes - earlier.bytes);
  }
}
