package dev.headway.status;

import java.util.Locale;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.lib.Interns;

/**
 * What is known of a disk, or of a priority or tenant on it. The names follow Prometheus: one that
 * ends in Total is a counter. A test holds docs/metrics.md to this list.
 */
public enum Figure implements Figures.Key {
  BUSY("BusySecondsTotal", "Time with any request at the disk, by the kernel's count"),
  ALL_READ("ReadBytesTotal", "Bytes that any process has read, by the kernel's count"),
  ALL_WRITTEN("WrittenBytesTotal", "Bytes that any process has written, by the kernel's count"),
  ABANDONED("Abandoned", "1 if a fault has stopped the disk's scheduler"),
  OUTSIDE_DELAYS(
      "OutsideDelaysHighReads",
      "1 while I/O from outside delays high reads, unless all its programs give way"),
  SLOW("Slow", "1 while the disk is far slower than it was or than its siblings, or frozen"),
  FROZEN("Frozen", "1 while it has had work for seconds, and ended none"),
  SLOWNESS("SlownessRatio", "How many times as long as it should its latest work took"),
  STREAMS("Streams", "Streams that want a turn"),
  WAITERS("Waiters", "Requests that are being held back"),
  SPEED("SequentialBytesPerSecond", "The disk's speed, as the scheduler has learnt it"),
  POSITIONING("PositioningSeconds", "The time of a seek and rotation, as learnt"),
  READ_SPEED("TimedReadBytesPerSecond", "A read stream's speed, or 0 until one has been timed"),
  WRITE_SPEED(
      "TimedWriteBytesPerSecond",
      "How fast writes are acknowledged, or 0 until they have been timed"),
  CHUNK("ChunkBytes", "How long a chunk is now"),
  IN_FLIGHT("InFlightBytes", "How much the turns keep at the disk"),
  CACHES_WRITES(
      "CachesWrites", "1 if the disk has been seen to acknowledge writes before it makes them"),
  CACHED_WRITES("CachedWriteSeconds", "How long the writes in its cache are reckoned to take"),
  OVERRUN("Overrun", "1 while other programs delay each request so long that nothing is held back"),
  OBJECTIVES_MISSED("ObjectivesMissed", "How many latency objectives it does not meet"),

  READ("ReadBytesTotal", "Bytes read from the disk, not from the page cache"),
  WRITTEN("WrittenBytesTotal", "Bytes written to the disk"),
  DISK_TIME("DiskSecondsTotal", "Disk time, with each moment charged to one request"),
  OPERATIONS("OperationsTotal", "Reads, syncs and chunks that the disk has served"),
  WAITED("WaitSecondsTotal", "Time for which requests were held back"),
  WAIT_P50("WaitP50Seconds", "The median of the recent waits"),
  WAIT_P95("WaitP95Seconds", "The 95th percentile of the recent waits"),
  WAIT_P99("WaitP99Seconds", "The 99th percentile of the recent waits"),
  SERVICE_P50("ServiceP50Seconds", "The median of recent operations' times at the disk"),
  SERVICE_P95("ServiceP95Seconds", "The 95th percentile of those times"),
  SERVICE_P99("ServiceP99Seconds", "The 99th percentile of those times"),

  WEIGHT("Weight", "The tenant's weight"),
  FLOOR("FloorRatio", "The tenant's floor, or 0"),
  CAP("CapRatio", "The tenant's cap, or 1"),
  RATE_CAP("CapBytesPerSecond", "The tenant's cap on its bytes, if it has one"),

  ESTIMATED_TIME(
      "EstimatedDiskSecondsTotal",
      "Its disk time, estimated from its bytes and the busy time that is not booked"),

  SMALL_READS("RecentSmallReads", "Recent reads of up to 256 KiB that needed the disk"),
  SMALL_BESIDE_BULK("RecentSmallReadsBesideBulk", "Those that met bulk work there"),
  SMALL_P50("SmallReadP50Seconds", "The median time of recent small reads"),
  SMALL_P95("SmallReadP95Seconds", "The 95th percentile of their times"),
  SMALL_P99("SmallReadP99Seconds", "The 99th percentile of their times"),
  FREE_P50("FreeReadP50Seconds", "The median of all that had the disk free, once there are 20"),
  FREE_P95("FreeReadP95Seconds", "The 95th percentile of the same"),
  FREE_ESTIMATE("FreeReadEstimateSeconds", "A seek, by the disk's profile or for a typical drive"),
  IN_THE_WAY("InTheWayRatio", "Of a tenant: its part of the bulk work that recent small reads met"),

  RANK("JobRank", "The job's rank on this node, from 1"),
  REMAINING("JobRemainingBytes", "The bytes that it is taken to have left, on all nodes"),

  RECENT_READS("RecentReads", "The high reads from the disk by which the objective is judged"),
  ATTAINMENT("AttainmentRatio", "The part of them that ended in time"),
  MISSED("Missed", "1 if more were late than the objective and chance allow"),
  IDLE_LATENCY("IdleLatencySeconds", "About what its percentile would be on the idle disk");

  private static final double SECOND_NANOS = 1e9;

  private final MetricsInfo info;
  private final String key;

  Figure(String name, String description) {
    this.info = Interns.info(name, description);
    this.key = name.replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }

  public MetricsInfo info() {
    return info;
  }

  /** Its name in the status, and the end of its name in Prometheus. */
  @Override
  public String key() {
    return key;
  }

  public boolean isCounter() {
    return key.endsWith("_total");
  }

  public static double seconds(long nanos) {
    return nanos / SECOND_NANOS;
  }
}
