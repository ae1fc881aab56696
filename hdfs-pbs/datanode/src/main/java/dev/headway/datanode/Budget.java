package dev.headway.datanode;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** Page cache for staging, divided evenly among the streams that use it. */
final class Budget {
  /** Below this a turn is mostly seek, however many streams there are. */
  static final long LEAST_SHARE_BYTES = 1 << 20;

  private final long bytes;
  private final AtomicInteger streams = new AtomicInteger();

  Budget(long bytes) {
    this.bytes = bytes;
  }

  /** Half of the setting, and at most an eighth of memory, or staged pages are evicted unread. */
  static Budget forReaders(long stagingBytes) {
    return new Budget(Math.min(stagingBytes / 2, memoryBytes() / 8));
  }

  /** Half of the setting, and at most half of the level at which the kernel's flusher starts. */
  static Budget forWriters(long stagingBytes) {
    long flusherBytes = figure("/proc/vmstat", "nr_dirty_background_threshold ", Sizes.PAGE_BYTES);
    // The kernel gives a cgroup the same part of its limit.
    double ownPart = (double) memoryBytes() / machineBytes();
    return new Budget(Math.min(stagingBytes, (long) (flusherBytes * ownPart)) / 2);
  }

  void join() {
    streams.incrementAndGet();
  }

  void leave() {
    streams.decrementAndGet();
  }

  long shareBytes() {
    return Math.max(LEAST_SHARE_BYTES, bytes / Math.max(1, streams.get()));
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
