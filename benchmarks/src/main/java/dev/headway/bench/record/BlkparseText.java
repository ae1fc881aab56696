package dev.headway.bench.record;

import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the kernel's block_bio_queue events as the lines that blkparse prints for them. */
final class BlkparseText {
  private static final int SECTOR_BYTES = 512;

  // A thread's name has at most 15 characters, and may itself look like any field.
  private static final Pattern EVENT =
      Pattern.compile(
          ".{16}-(?<pid>\\d+) +\\[(?<cpu>\\d+)] .*?(?<seconds>\\d+)\\.(?<micros>\\d{6}):"
              + " block_bio_queue: (?<major>\\d+),(?<minor>\\d+) (?<kind>[A-Z]+) (?<sector>\\d+)"
              + " \\+ (?<sectors>\\d+) [^\\[]*\\[(?<name>.*)]",
          Pattern.DOTALL);

  /** What a trace holds. */
  record Totals(long requests, long readBytes, long writtenBytes, double seconds) {}

  private final Writer out;
  private final Map<Integer, Long> sequenceOnCpu = new HashMap<>();
  private long firstMicros = -1;
  private long elapsedMicros;
  private long requests;
  private long readBytes;
  private long writtenBytes;

  BlkparseText(Writer out) {
    this.out = out;
  }

  /** Takes a line of trace_pipe. Throws for any but an event, so that no trace has gaps. */
  void add(String line) throws IOException {
    Matcher event = EVENT.matcher(line);
    if (!event.matches()) {
      throw new IOException(
          line.contains("[LOST ")
              ? "the kernel dropped trace events (" + line + "): record on a quieter machine"
              : "cannot read this line of the kernel's trace: " + line);
    }
    long micros = Long.parseLong(event.group("seconds") + event.group("micros"));
    if (firstMicros < 0) {
      firstMicros = micros;
    }
    // An event can be read just after a later one from another CPU.
    elapsedMicros = Math.max(elapsedMicros, micros - firstMicros);
    int cpu = Integer.parseInt(event.group("cpu"));
    String kind = event.group("kind");
    long sectors = Long.parseLong(event.group("sectors"));
    out.write(
        String.format(
            Locale.ROOT,
            "%3s,%-3s %2d %8d %5d.%06d000 %5s  Q %3s %s[%s]\n",
            event.group("major"),
            event.group("minor"),
            cpu,
            sequenceOnCpu.merge(cpu, 1L, Long::sum),
            elapsedMicros / 1_000_000,
            elapsedMicros % 1_000_000,
            event.group("pid"),
            kind,
            sectors == 0 ? "" : event.group("sector") + " + " + sectors + " ",
            event.group("name").replaceAll("[^ -~]", "?")));
    if (sectors > 0 && kind.matches("F?[RW].*")) {
      requests++;
      if (kind.contains("R")) {
        readBytes += sectors * SECTOR_BYTES;
      } else {
        writtenBytes += sectors * SECTOR_BYTES;
      }
    }
  }

  Totals totals() {
    return new Totals(requests, readBytes, writtenBytes, elapsedMicros / 1e6);
  }
}
