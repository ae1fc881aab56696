package dev.headway.disk;

import java.util.Optional;
import java.util.stream.Stream;

/** The kernel's counts of all I/O to a disk, from its {@code stat} file in sysfs. */
public final class DiskCounts {
  private static final int SECTOR_BYTES = 512;

  private static final int READS = 0;
  private static final int SECTORS_READ = 2;
  private static final int READ_MILLIS = 3;
  private static final int WRITES = 4;
  private static final int SECTORS_WRITTEN = 6;
  private static final int IN_FLIGHT = 8;
  private static final int BUSY_MILLIS = 9;

  private final long[] fields;

  private DiskCounts(long[] fields) {
    this.fields = fields;
  }

  /** Empty if the text is not that of such a file. */
  public static Optional<DiskCounts> parse(String stat) {
    String[] fields = stat.trim().split("\\s+", -1);
    return fields.length > BUSY_MILLIS && stat.matches("(\\s*+\\d{1,18}+\\b)*+\\s*")
        ? Optional.of(new DiskCounts(Stream.of(fields).mapToLong(Long::parseLong).toArray()))
        : Optional.empty();
  }

  /** The reads and writes that have ended. */
  public long requests() {
    return fields[READS] + fields[WRITES];
  }

  public long reads() {
    return fields[READS];
  }

  public long readBytes() {
    return fields[SECTORS_READ] * SECTOR_BYTES;
  }

  public long writtenBytes() {
    return fields[SECTORS_WRITTEN] * SECTOR_BYTES;
  }

  /** The sum of the times of all reads that have ended. */
  public long readMillis() {
    return fields[READ_MILLIS];
  }

  public long inFlight() {
    return fields[IN_FLIGHT];
  }

  /** The time with any request in flight. */
  public long busyMillis() {
    return fields[BUSY_MILLIS];
  }
}
