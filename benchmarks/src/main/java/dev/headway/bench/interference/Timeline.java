package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Window;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The load on the job's disk and on the cores, from one reading of the meters to the next. */
public record Timeline(List<Slice> slices) {
  public static final String DISK_BUSY_MS = "disk_busy_ms";
  public static final String READ_BYTES = "read_bytes";
  public static final String WRITTEN_BYTES = "written_bytes";

  /** The kernel's reads of YCSB's table: the bytes on the job's disk, and the commands on all. */
  public static final String TABLE_BYTES = "table_bytes";

  public static final String TABLE_COMMANDS = "table_commands";

  /** As in {@link Machine#cpuTicks}. */
  static final String CPU_TOTAL = "total";

  static final String CPU_IDLE = "idle";

  private static final double FULL = 0.85;

  /** What the meters gained between two times of day. */
  public record Slice(long startMs, long endMs, Counters growth) {
    public double diskBusy() {
      return Math.min(1, (double) growth.get(DISK_BUSY_MS) / Math.max(1, endMs - startMs));
    }

    public double cpuBusy() {
      long total = growth.get(CPU_TOTAL);
      return total == 0 ? 0 : 1 - (double) growth.get(CPU_IDLE) / total;
    }

    boolean diskFull() {
      return diskBusy() >= FULL;
    }

    /** While the disk is full too, more cores would not help. */
    boolean cpuFull() {
      return !diskFull() && cpuBusy() >= FULL;
    }

    public double middleMs() {
      return (startMs + endMs) / 2.0;
    }
  }

  public Timeline where(Predicate<Slice> test) {
    return new Timeline(slices.stream().filter(test).toList());
  }

  public double seconds() {
    return slices.stream().mapToLong(slice -> slice.endMs - slice.startMs).sum() / 1000.0;
  }

  /** Whether this time of day lies in a slice. */
  public boolean holds(double ms) {
    return slices.stream().anyMatch(slice -> ms >= slice.startMs && ms < slice.endMs);
  }

  long startMs() {
    return slices.get(0).startMs;
  }

  public Counters total() {
    return slices.stream().map(Slice::growth).reduce(Counters.NONE, Counters::plus);
  }

  /** All of this time, with what the modelled drive and the agent counted. */
  public Window window(Counters model, Counters agent) {
    Counters total = total();
    return new Window(0, Math.round(seconds() * 1e9), total, total, model, agent);
  }

  /** The start and the end of each such slice, from the start of the first of all. */
  List<Long> stretches(Predicate<Slice> test) {
    return slices.stream()
        .filter(test)
        .flatMap(slice -> Stream.of(slice.startMs - startMs(), slice.endMs - startMs()))
        .toList();
  }

  /** A mean over time. */
  public double percent(ToDoubleFunction<Slice> share) {
    double ms =
        slices.stream().mapToDouble(s -> share.applyAsDouble(s) * (s.endMs - s.startMs)).sum();
    return ms / 10 / seconds();
  }

  /** Whichever was full for longer, if that was for a third of the time: disk, cpu or neither. */
  String limit() {
    double disk = where(Slice::diskFull).seconds();
    double cpu = where(Slice::cpuFull).seconds();
    if (3 * Math.max(disk, cpu) < seconds()) {
      return "neither";
    }
    return disk >= cpu ? "disk" : "cpu";
  }

  public String csv() {
    StringBuilder text =
        new StringBuilder("start_ms,end_ms,disk_busy,cpu_busy,read_bytes,written_bytes\n");
    for (Slice slice : slices) {
      text.append(
          String.format(
              Locale.ROOT,
              "%d,%d,%.3f,%.3f,%d,%d\n",
              slice.startMs,
              slice.endMs,
              slice.diskBusy(),
              slice.cpuBusy(),
              slice.growth.get(READ_BYTES),
              slice.growth.get(WRITTEN_BYTES)));
    }
    return text.toString();
  }
}
