package dev.headway.bench.sync;

import dev.headway.bench.replay.trace.Arrival;
import dev.headway.bench.replay.trace.Arrivals;
import dev.headway.bench.replay.trace.Trace;
import dev.headway.bench.replay.trace.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** The records that every arm writes and syncs, in order of time. */
record Schedule(List<Entry> entries) {
  static final int MOST_RECORD_BYTES = 4 << 20;
  static final int MOST_RECORDS = 200_000;
  static final long MOST_BYTES = 2L << 30;

  private static final int LEAST_BYTES = 4 << 10;
  private static final int SIZE_RANGE = 16;

  /** With these sizes, 11 MB/s: the paper's nodes A, C and D write 6 to 13. */
  private static final double MEAN_PER_SECOND = 500;

  /** As on the paper's nodes B, C and D. */
  private static final double PEAK_FACTOR = 3.7;

  private static final double SECOND_NANOS = 1e9;

  /** A record, and when it is due. */
  record Entry(long timeNanos, int bytes) {}

  /** About one burst a second. Inside it records come at random, and small ones more often. */
  static Schedule bursts(Duration length) {
    Random random = new Random(1);
    List<Entry> entries = new ArrayList<>();
    for (double start = 0; start < length.toNanos(); ) {
      double period = SECOND_NANOS * (0.5 + random.nextDouble());
      addBurst(entries, start, Math.min(start + period / PEAK_FACTOR, length.toNanos()), random);
      start += period;
    }
    return new Schedule(entries);
  }

  /** One long burst. */
  static Schedule steady(Duration length) {
    List<Entry> entries = new ArrayList<>();
    addBurst(entries, 0, length.toNanos(), new Random(2));
    return new Schedule(entries);
  }

  /** The times and sizes of a trace's first writes. Throws IllegalArgumentException for none. */
  static Schedule of(Path file, Duration length, Consumer<String> notes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Trace trace = open(file)) {
      trace.notes().forEach(note -> notes.accept(withoutOptions(note)));
      Arrivals writes = trace.writes();
      Arrival write = writes.next();
      if (write == null) {
        throw new IllegalArgumentException("--trace " + file + " has no writes: give one that has");
      }
      long firstNanos = write.timeNanos();
      long total = 0;
      int shortened = 0;
      for (; write != null; write = writes.next()) {
        long timeNanos = write.timeNanos() - firstNanos;
        int bytes = Math.min(write.lengthBytes(), MOST_RECORD_BYTES);
        total += bytes;
        if (timeNanos >= length.toNanos() || entries.size() == MOST_RECORDS || total > MOST_BYTES) {
          notes.accept(
              "Only the trace's first %d writes are replayed: the limits are %d s, %d writes and 2 GiB."
                  .formatted(entries.size(), length.toSeconds(), MOST_RECORDS));
          break;
        }
        shortened += bytes < write.lengthBytes() ? 1 : 0;
        entries.add(new Entry(timeNanos, bytes));
      }
      if (shortened > 0) {
        notes.accept(shortened + " of the trace's writes were shortened to 4 MiB.");
      }
    }
    return new Schedule(entries);
  }

  private static Trace open(Path file) throws IOException {
    try {
      return Trace.read(List.of(file), null, Units.UNNAMED);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(withoutOptions(String.valueOf(e.getMessage())), e);
    }
  }

  /** The reader's advice names options of replay. Here, the file itself has to say the same. */
  private static String withoutOptions(String advice) {
    return advice
        .replaceAll("(give|check) --time-unit( s, .* time_us)?", "name the column like time_us")
        .replaceAll("(give|check) --(offset|size)-unit", "name the column like $2_sectors")
        .replace("give --device with", "keep only the rows of")
        .replace("choose one with --device", "keep only the rows of one");
  }

  static Schedule read(Path file) throws IOException {
    return new Schedule(
        Files.readAllLines(file).stream()
            .map(line -> line.split(","))
            .map(parts -> new Entry(Long.parseLong(parts[0]), Integer.parseInt(parts[1])))
            .toList());
  }

  Path write(Path file) throws IOException {
    return Files.write(file, entries.stream().map(e -> e.timeNanos + "," + e.bytes).toList());
  }

  Duration span() {
    return Duration.ofNanos(entries.get(entries.size() - 1).timeNanos);
  }

  long bytes() {
    return entries.stream().mapToLong(Entry::bytes).sum();
  }

  private static void addBurst(List<Entry> entries, double start, double end, Random random) {
    double gap = SECOND_NANOS / (MEAN_PER_SECOND * PEAK_FACTOR);
    for (double time = start; time < end; time += gap * random.nextExponential()) {
      int bytes = (int) (LEAST_BYTES * Math.pow(SIZE_RANGE, random.nextDouble()));
      entries.add(new Entry((long) time, bytes));
    }
  }
}
