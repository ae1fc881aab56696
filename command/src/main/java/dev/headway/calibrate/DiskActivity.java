package dev.headway.calibrate;

import dev.headway.disk.Disk;

/** The requests that the kernel has completed on a disk, for any process. */
record DiskActivity(long requests, long bytes) {
  private static final int SECTOR_BYTES = 512;

  /** The totals so far; zero where sysfs keeps none. */
  static DiskActivity of(Disk disk) {
    return parse(disk.attribute("stat").orElse(""));
  }

  /** Reads requests, merges, sectors and time: first for reads, then for writes. */
  static DiskActivity parse(String stat) {
    String[] fields = stat.strip().split("\\s+");
    if (fields.length < 8) {
      return new DiskActivity(0, 0);
    }
    return new DiskActivity(
        Long.parseLong(fields[0]) + Long.parseLong(fields[4]),
        (Long.parseLong(fields[2]) + Long.parseLong(fields[6])) * SECTOR_BYTES);
  }

  DiskActivity since(DiskActivity earlier) {
    return new DiskActivity(requests - earlier.requests, bytes - earlier.bytes);
  }
}
