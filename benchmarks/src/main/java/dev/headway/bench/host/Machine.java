package dev.headway.bench.host;

import com.sun.management.OperatingSystemMXBean;
import dev.headway.bench.Counters;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** What /proc tells about this machine and this process. */
public final class Machine {
  private static final double GIB = 1L << 30;

  /** The capabilities that read paths need. */
  public enum Capability {
    CAP_SYS_RAWIO(17),
    CAP_SYS_NICE(23);

    private final int bit;

    Capability(int bit) {
      this.bit = bit;
    }
  }

  private Machine() {}

  /** Refuses anything but Linux with this much memory to spare. */
  public static void require(int memoryGib) throws IOException {
    if (!Files.exists(Path.of("/proc/meminfo"))) {
      throw new UnfitMachineException("the benchmarks run only on Linux");
    }
    double available = Math.min(memoryBytes("MemAvailable"), totalMemoryBytes()) / GIB;
    if (available < memoryGib) {
      throw new UnfitMachineException(
          String.format(
              Locale.ROOT,
              "this needs %d GiB of memory and %.1f GiB are available: close other programs, or"
                  + " use a larger machine",
              memoryGib,
              available));
    }
  }

  /** Whether this process, and so each daemon, has the capability. */
  public static boolean has(Capability capability) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("CapEff:"))
        .map(line -> Long.parseUnsignedLong(line.substring("CapEff:".length()).strip(), 16))
        .anyMatch(bits -> (bits >>> capability.bit & 1) == 1);
  }

  /** Pages that have yet to reach a disk. */
  public static long dirtyBytes() throws IOException {
    return memoryBytes("Dirty") + memoryBytes("Writeback");
  }

  /** How many dirty pages reclaim has come upon so far, and marked to go once they are written. */
  public static long dirtyPagesMetByReclaim() throws IOException {
    return Counters.parse(Files.readString(Path.of("/proc/vmstat")))
        .getOrZero("nr_vmscan_immediate_reclaim");
  }

  /** Clock ticks of all cores so far: total, idle (with I/O wait) and steal. */
  public static Counters cpuTicks() throws IOException {
    return parseCpuTicks(Files.readAllLines(Path.of("/proc/stat")).get(0));
  }

  static Counters parseCpuTicks(String line) {
    // Guest time comes after the first eight, and is counted in user time already.
    long[] ticks =
        Arrays.stream(line.split(" +")).skip(1).limit(8).mapToLong(Long::parseLong).toArray();
    long total = Arrays.stream(ticks).sum();
    return new Counters(Map.of("total", total, "idle", ticks[3] + ticks[4], "steal", ticks[7]));
  }

  /** Cores, memory, kernel and Java, for a report. */
  public static String describe() {
    return String.format(
        Locale.ROOT,
        "%d cores, %.0f GiB, Linux %s, Java %s",
        Runtime.getRuntime().availableProcessors(),
        totalMemoryBytes() / GIB,
        System.getProperty("os.version"),
        System.getProperty("java.version"));
  }

  // Unlike /proc/meminfo, this knows a container's limit.
  private static long totalMemoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  private static long memoryBytes(String name) throws IOException {
    return Counters.parse(Files.readString(Path.of("/proc/meminfo"))).get(name) * 1024;
  }
}
