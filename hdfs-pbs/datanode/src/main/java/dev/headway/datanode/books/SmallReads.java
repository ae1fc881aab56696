package dev.headway.datanode.books;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.share.TenantId;
import dev.headway.status.Figure;
import dev.headway.status.RecentTimes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.HdrHistogram.Histogram;

/**
 * What there is to gain on one disk that is only observed: the times of its small reads, the times
 * of those that had it free of bulk work, and whose bulk work the others met.
 *
 * <p>The books alone cannot tell whether the disk was free, since writes reach it long after they
 * were booked and other programs are in no books. So the kernel's counts are taken around each
 * read. Small reads that queue behind each other count as free, as scheduling cannot help them.
 */
public final class SmallReads {
  /** Past this, Hadoop reads ahead. */
  public static final long MOST_BYTES = 256 << 10;

  /** Fewer times than this say little of a percentile. */
  static final int LEAST_FREE_READS = 20;

  /** A small read also brings readahead, checksums and folders from the disk. */
  private static final int READAHEAD_FACTOR = 4;

  /** A stream is booked only once a MiB. */
  private static final long STREAM_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** How long the kernel usually leaves a page dirty. */
  private static final long DIRTY_NANOS = TimeUnit.SECONDS.toNanos(35);

  /** A read that slips between two pieces of bulk work is lucky, and not typical. */
  private static final long CALM_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int REMEMBERED = 256;
  private static final double SECOND_MICROS = 1e6;

  /** A small read that is under way. */
  public static final class Begun {
    private final long allowedBytes;
    private final long endedBeforeBytes;
    private final long diskReadBytes;
    private final long diskWrittenBytes;

    private Begun(long allowedBytes, long endedBeforeBytes, long read, long written) {
      this.allowedBytes = allowedBytes;
      this.endedBeforeBytes = endedBeforeBytes;
      this.diskReadBytes = read;
      this.diskWrittenBytes = written;
    }
  }

  /** A read that met bulk work, with each tenant's part of its time. */
  private static final class Meeting {
    final long atNanos;
    final Map<TenantId, Double> nanos;

    Meeting(long atNanos, Map<TenantId, Double> nanos) {
      this.atNanos = atNanos;
      this.nanos = nanos;
    }
  }

  private final LongSupplier clock;
  private final LongFunction<List<Work>> bookedSince;

  @GuardedBy("this")
  private final RecentTimes all;

  @GuardedBy("this")
  private final RecentTimes besideBulk;

  @GuardedBy("this")
  private final Histogram free = new Histogram(1);

  @GuardedBy("this")
  private final Deque<Meeting> meetings = new ArrayDeque<>();

  // What the small reads that have begun, and those that have ended, may have read.
  @GuardedBy("this")
  private long begunBytes;

  @GuardedBy("this")
  private long endedBytes;

  SmallReads(LongSupplier clock, LongFunction<List<Work>> bookedSince) {
    this.clock = clock;
    this.bookedSince = bookedSince;
    this.all = new RecentTimes(clock.getAsLong());
    this.besideBulk = new RecentTimes(clock.getAsLong());
  }

  /** Notes a read that needs the disk, with the kernel's counts. It must be ended or dropped. */
  public synchronized Begun begin(long bytes, long diskReadBytes, long diskWrittenBytes) {
    long allowedBytes = READAHEAD_FACTOR * bytes + MOST_BYTES;
    begunBytes += allowedBytes;
    return new Begun(allowedBytes, endedBytes, diskReadBytes, diskWrittenBytes);
  }

  /** Ends a read that has no time to count. */
  public synchronized void drop(Begun read) {
    endedBytes += read.allowedBytes;
  }

  /** Ends a read that took {@code nanos}, with the kernel's counts as they are now. */
  public void end(Begun read, long nanos, long diskReadBytes, long diskWrittenBytes) {
    long nowNanos = clock.getAsLong();
    boolean wrote = diskWrittenBytes - read.diskWrittenBytes > MOST_BYTES;
    Map<TenantId, Double> holders = holders(nowNanos - nanos, nanos, wrote);
    synchronized (this) {
      drop(read);
      boolean readMore = diskReadBytes - read.diskReadBytes > begunBytes - read.endedBeforeBytes;
      all.add(nanos, nowNanos);
      if (wrote || readMore || !holders.isEmpty()) {
        besideBulk.add(nanos, nowNanos);
        meetings.addLast(new Meeting(nowNanos, holders));
        if (meetings.size() > REMEMBERED) {
          meetings.removeFirst();
        }
      } else if (meetings.isEmpty() || nowNanos - meetings.getLast().atNanos >= CALM_NANOS) {
        free.recordValue(Math.max(0, TimeUnit.NANOSECONDS.toMicros(nanos)));
      }
    }
  }

  /** The disk's figures. */
  public synchronized Map<Figure, Number> figures() {
    long nowNanos = clock.getAsLong();
    Map<Figure, Number> figures = new EnumMap<>(Figure.class);
    figures.put(Figure.SMALL_READS, all.count(nowNanos));
    figures.put(Figure.SMALL_BESIDE_BULK, besideBulk.count(nowNanos));
    all.putInto(figures, Figure.SMALL_P50, Figure.SMALL_P95, Figure.SMALL_P99, nowNanos);
    if (free.getTotalCount() >= LEAST_FREE_READS) {
      figures.put(Figure.FREE_P50, free.getValueAtPercentile(50) / SECOND_MICROS);
      figures.put(Figure.FREE_P95, free.getValueAtPercentile(95) / SECOND_MICROS);
    }
    return figures;
  }

  /** Each tenant's part of the time of the recent reads that met booked work. */
  public synchronized Map<TenantId, Double> inTheWay() {
    long sinceNanos = clock.getAsLong() - 2 * RecentTimes.HALF_NANOS;
    Map<TenantId, Double> parts = new HashMap<>();
    for (Meeting meeting : meetings) {
      if (meeting.atNanos - sinceNanos >= 0) {
        meeting.nanos.forEach((tenant, nanos) -> parts.merge(tenant, nanos, Double::sum));
      }
    }
    return scaledTo(1, parts);
  }

  /** Divides a read's time by the bytes of the streams, syncs and write-outs that it met. */
  private Map<TenantId, Double> holders(long beganNanos, long nanos, boolean wrote) {
    Map<TenantId, Double> bytes = new HashMap<>();
    for (Work work : bookedSince.apply(beganNanos - STREAM_GAP_NANOS)) {
      if (work.isWrite ? work.serviceNanos != Work.UNTIMED : work.bytes > MOST_BYTES) {
        bytes.merge(work.requester.tenant().whole(), work.bytes + 1.0, Double::sum);
      }
    }
    if (wrote) {
      Map<TenantId, Double> writers = new HashMap<>();
      bookedSince.apply(beganNanos - DIRTY_NANOS).stream()
          .filter(work -> work.isWrite)
          .forEach(
              work ->
                  writers.merge(work.requester.tenant().whole(), 1.0 * work.bytes, Double::sum));
      // Their bytes are of a longer time, and so only say how to divide the writers' half.
      scaledTo(1, bytes);
      scaledTo(1, writers).forEach((tenant, part) -> bytes.merge(tenant, part, Double::sum));
    }
    return scaledTo(nanos, bytes);
  }

  private static Map<TenantId, Double> scaledTo(double total, Map<TenantId, Double> parts) {
    parts.values().removeIf(part -> part <= 0);
    double sum = parts.values().stream().mapToDouble(Double::doubleValue).sum();
    parts.replaceAll((tenant, part) -> part * total / sum);
    return parts;
  }
}
