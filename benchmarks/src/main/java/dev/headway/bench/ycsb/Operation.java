package dev.headway.bench.ycsb;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One operation that YCSB measured.
 *
 * @param writes whether it is an update or insert, rather than a read or scan
 * @param endMs the time of day
 * @param latencyMs from its intended start
 */
public record Operation(boolean writes, boolean succeeded, long endMs, double latencyMs) {
  private static final Pattern SAMPLE =
      Pattern.compile("Intended-([A-Z]+)(-[A-Z_]+)?,(\\d{1,18}),(\\d{1,18})");

  /** Reads the file of YCSB's raw measurement type. */
  public static List<Operation> parse(List<String> lines) throws IOException {
    List<Operation> operations = new ArrayList<>();
    for (String line : lines) {
      // A read-modify-write is also there as its read and its update.
      if (!line.startsWith("Intended-")
          || line.startsWith("Intended-CLEANUP")
          || line.startsWith("Intended-READ-MODIFY-WRITE")
          || line.contains(" latency raw data: ")) {
        continue;
      }
      Matcher sample = SAMPLE.matcher(line);
      if (!sample.matches()) {
        throw new IOException("cannot read this sample from YCSB: " + line);
      }
      operations.add(
          new Operation(
              sample.group(1).equals("UPDATE") || sample.group(1).equals("INSERT"),
              sample.group(2) == null,
              Long.parseLong(sample.group(3)),
              Long.parseLong(sample.group(4)) / 1000.0));
    }
    return operations;
  }

  /** The time of day at which it was to start. */
  public double startMs() {
    return endMs - latencyMs;
  }
}
