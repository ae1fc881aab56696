package dev.headway.bench.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The progress of a bulk load's streams, as their client saw it. Times are those of {@link
 * System#nanoTime}, which on Linux are the same in every process.
 */
public record StreamLog(List<Tick> ticks) {
  static final long TICK_NANOS = 100_000_000;

  private static final String HEADER = "# format 1: stream,tick_start_ns,bytes,longest_wait_ns";

  /**
   * The calls of one stream that returned within a tenth of a second.
   *
   * @param stream its place in the load's list
   */
  public record Tick(int stream, long startNanos, long bytes, long longestWaitNanos) {}

  /** Notes one stream's progress. Its threads may share it. */
  static final class Meter {
    private final int stream;
    private final List<Tick> ticks = new ArrayList<>();

    Meter(int stream) {
      this.stream = stream;
    }

    /** Notes bytes that were waited for between two times. */
    synchronized void add(long sinceNanos, long nowNanos, long bytes) {
      long start = nowNanos - Math.floorMod(nowNanos, TICK_NANOS);
      long wait = nowNanos - sinceNanos;
      if (ticks.isEmpty() || ticks.get(ticks.size() - 1).startNanos() != start) {
        ticks.add(new Tick(stream, start, bytes, wait));
      } else {
        Tick last = ticks.remove(ticks.size() - 1);
        ticks.add(
            new Tick(stream, start, last.bytes + bytes, Math.max(last.longestWaitNanos, wait)));
      }
    }

    synchronized List<Tick> ticks() {
      return List.copyOf(ticks);
    }
  }

  /** Only some streams. */
  public StreamLog of(IntPredicate streams) {
    return new StreamLog(ticks.stream().filter(tick -> streams.test(tick.stream)).toList());
  }

  /** All bytes. */
  public long bytes() {
    return ticks.stream().mapToLong(Tick::bytes).sum();
  }

  /** The speed between two times, in MB/s. A tick on an edge counts in part. */
  public double megabytesPerSecond(long fromNanos, long toNanos) {
    double bytes = 0;
    for (Tick tick : ticks) {
      long inside =
          Math.min(toNanos, tick.startNanos + TICK_NANOS) - Math.max(fromNanos, tick.startNanos);
      bytes += (double) tick.bytes * Math.max(0, inside) / TICK_NANOS;
    }
    return bytes * 1e3 / (toNanos - fromNanos);
  }

  /** The whole length of the longest wait that was under way at some time between these two. */
  public double longestWaitSeconds(long fromNanos, long toNanos) {
    return ticks.stream()
            .filter(tick -> tick.startNanos + TICK_NANOS > fromNanos)
            .filter(tick -> tick.startNanos - tick.longestWaitNanos < toNanos)
            .mapToLong(Tick::longestWaitNanos)
            .max()
            .orElse(0)
        / 1e9;
  }

  void write(Path file) throws IOException {
    List<String> lines = new ArrayList<>(List.of(HEADER));
    ticks.forEach(
        t -> lines.add(t.stream + "," + t.startNanos + "," + t.bytes + "," + t.longestWaitNanos));
    Files.write(file, lines);
  }

  /** Reads what a bulk load wrote when it finished. */
  public static StreamLog read(Path file) throws IOException {
    return new StreamLog(
        Files.readAllLines(file).stream()
            .filter(line -> !line.equals(HEADER))
            .map(line -> Arrays.stream(line.split(",")).mapToLong(Long::parseLong).toArray())
            .map(cells -> new Tick((int) cells[0], cells[1], cells[2], cells[3]))
            .toList());
  }
}
