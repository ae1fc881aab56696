package dev.headway.datanode.disk;

import dev.headway.core.ReadWindow;
import dev.headway.datanode.books.Counters;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** Page cache for staging, divided evenly among the streams that use it. */
public final class Budget {
  /** Below this a turn is mostly seek, so only a lack of memory makes a share smaller. */
  public static final long LEAST_SHARE_BYTES = 1 << 20;

  private final long bytes;
  private final long memoryBytes;
  private final AtomicInteger streams = new AtomicInteger();

  public Budget(long bytes) {
    this(bytes, Long.MAX_VALUE);
  }

  /** Many streams may exceed {@code bytes} together, but keep to a quarter of the memory. */
  Budget(long bytes, long memoryBytes) {
    this.bytes = bytes;
    this.memoryBytes = memoryBytes;
  }

  /** Half of the setting, and at most an eighth of memory, or staged pages are evicted unread. */
  public static Budget forReaders(long stagingBytes) {
    long memoryBytes = memoryBytes();
    return new Budget(Math.min(stagingBytes / 2, memoryBytes / 8), memoryBytes);
  }

  /** Half of the setting, and at most half of the level at which the kernel's flusher starts. */
  public static Budget forWriters(long stagingBytes) {
    long flusherBytes = figure("/proc/vmstat", "nr_dirty_background_threshold ", Sizes.PAGE_BYTES);
    // The kernel gives a cgroup the same part of its limit.
    double ownPart = (double) memoryBytes() / machineBytes();
    return new Budget(Math.min(stagingBytes, (long) (flusherBytes * ownPart)) / 2);
  }

  public void join() {
    streams.incrementAndGet();
  }

  public void leave() {
    streams.decrementAndGet();
  }

  public long shareBytes() {
    int count = Math.max(1, streams.get());
    long evenBytes = Math.max(LEAST_SHARE_BYTES, bytes / count);
    return Math.min(evenBytes, Math.max(ReadWindow.FIRST_BYTES, memoryBytes / 4 / count));
  }

  /** Whether so much of the memory is staged that the kernel may evict some before it is sent. */
  public boolean isTight() {
    return streams.get() * shareBytes() > memoryBytes / 16;
  }

  /** The machine's memory, or the limit of this process's cgroup, which the JVM knows. */
  private static long memoryBytes() {
    try {
      Object bytes =
          ManagementFactory.getPlatformMBeanServer()
              .getAttribute(
                  new ObjectName(ManagementFactory.OPERATING_SYSTEM_MXBEAN_NAME),
                  "TotalPhysicalMemorySize");
      if (bytes instanceof Long && (Long) bytes > 0) {
        return Math.min((Long) bytes, machineBytes());
      }
    } catch (JMException | JMRuntimeException e) {
      Counters.LOG.debug("The JVM does not tell its memory", e);
    }
    return machineBytes();
  }

  private static long machineBytes() {
    return figure("/proc/meminfo", "MemTotal:", 1024);
  }

  /** A figure of the kernel's in bytes, or no limit where it is hidden. */
  private static long figure(String file, String label, long unitBytes) {
    try {
      for (String line : Files.readAllLines(Paths.get(file))) {
        if (line.startsWith(label)) {
          return Long.parseLong(line.replaceAll("\\D", "")) * unitBytes;
        }
      }
    } catch (IOException | NumberFormatException e) {
      Counters.LOG.debug("Cannot read {}", file, e);
    }
    return Long.MAX_VALUE;
  }
}
