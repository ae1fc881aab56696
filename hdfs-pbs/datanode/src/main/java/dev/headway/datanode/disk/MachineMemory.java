package dev.headway.datanode.disk;

import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.books.Counters;
import dev.headway.disk.PageSize;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** How much of this machine's page cache a node's streams may fill, and for how long. */
public final class MachineMemory {
  private static final long CENTISECOND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private MachineMemory() {}

  /** Half of the setting, and at most an eighth of memory, or staged pages are evicted unread. */
  public static StagingMemory forReaders(long stagingBytes) {
    long memoryBytes = memoryBytes();
    return new StagingMemory(Math.min(stagingBytes / 2, memoryBytes / 8), memoryBytes);
  }

  /** Half of the setting, and at most half of the level at which the kernel's flusher starts. */
  public static StagingMemory forWriters(long stagingBytes) {
    long flusherBytes = figure("/proc/vmstat", "nr_dirty_background_threshold ", PageSize.BYTES);
    // The kernel gives a cgroup the same part of its limit.
    double ownPart = (double) memoryBytes() / machineBytes();
    return new StagingMemory(
        Math.min(stagingBytes, (long) (flusherBytes * ownPart)) / 2, Long.MAX_VALUE);
  }

  /** How long the kernel's flusher leaves a file dirty. No limit where that is hidden. */
  public static long dirtyExpiryNanos() {
    return dirtyExpiryNanos(Paths.get("/proc/sys/vm"));
  }

  static long dirtyExpiryNanos(Path vm) {
    // Without this period, the flusher never looks for old files.
    return figure(vm.resolve("dirty_writeback_centisecs").toString(), "", 1) == 0
        ? Long.MAX_VALUE
        : figure(vm.resolve("dirty_expire_centisecs").toString(), "", CENTISECOND_NANOS);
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

  /** A figure of the kernel's times its unit, or no limit where it is hidden. */
  private static long figure(String file, String label, long unit) {
    try {
      for (String line : Files.readAllLines(Paths.get(file))) {
        if (line.startsWith(label)) {
          return Long.parseLong(line.replaceAll("\\D", "")) * unit;
        }
      }
    } catch (IOException | NumberFormatException e) {
      Counters.LOG.debug("Cannot read {}", file, e);
    }
    return Long.MAX_VALUE;
  }
}
