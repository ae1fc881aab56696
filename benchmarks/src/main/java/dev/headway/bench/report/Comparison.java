package dev.headway.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** The table and the sentences that the terminal and the page both show. */
final class Comparison {
  private record Column(String heading, String figure, int decimals) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column("ops", "reads", 0),
          new Column("errors", "errors", 0),
          new Column("ops/s", "achieved_per_s", 1),
          new Column("mean ms", "mean_ms", 1),
          new Column("p50 ms", "p50_ms", 1),
          new Column("p95 ms", "p95_ms", 1),
          new Column("p99 ms", "p99_ms", 1),
          new Column("cmds/read", "disk_commands_per_read", 2),
          new Column("bulk MB/s", "bulk_mb_s", 0),
          new Column("read", "bulk_read_mb_s", 0),
          new Column("write", "bulk_write_mb_s", 0));

  private Comparison() {}

  /** The headings, then a row for each arm. */
  static List<List<String>> table(Results results) {
    List<List<String>> rows = new ArrayList<>();
    List<String> headings = new ArrayList<>(List.of("arm"));
    COLUMNS.forEach(column -> headings.add(column.heading()));
    rows.add(headings);
    for (ArmResult arm : results.arms()) {
      List<String> row = new ArrayList<>(List.of(arm.name()));
      for (Column column : COLUMNS) {
        boolean puts = column.figure().equals("reads") && arm.figure("puts").isPresent();
        OptionalDouble value = arm.figure(puts ? "puts" : column.figure());
        row.add(value.isPresent() ? number(value.getAsDouble(), column.decimals()) : "-");
      }
      rows.add(row);
    }
    return rows;
  }

  /** A line for each arm that has another to be compared with. */
  static List<String> sentences(Results results) {
    List<String> sentences = new ArrayList<>();
    for (ArmResult arm : results.arms()) {
      List<String> parts = new ArrayList<>();
      for (String name : arm.against()) {
        results.arms().stream()
            .filter(other -> other.name().equals(name) && !name.equals(arm.name()))
            .filter(other -> arm.ranAsClaimed() && other.ranAsClaimed())
            .forEach(other -> compare(arm, other, parts));
      }
      if (!parts.isEmpty()) {
        sentences.add(arm.name() + ": " + String.join("; ", parts));
      }
    }
    return sentences;
  }

  private static void compare(ArmResult arm, ArmResult other, List<String> parts) {
    double mean = ratio(arm, other, "mean_ms");
    double p95 = ratio(arm, other, "p95_ms");
    double bulk = ratio(arm, other, "bulk_mb_s");
    if (Math.min(mean, p95) > 0 && Math.max(mean, p95) < 0.5) {
      parts.add(
          "mean " + times(1 / mean) + " and p95 " + times(1 / p95) + " below " + other.name());
    } else if (Double.isFinite(mean) && Double.isFinite(p95)) {
      parts.add("mean " + times(mean) + " and p95 " + times(p95) + " of " + other.name());
    }
    if (Double.isFinite(bulk)) {
      parts.add("bulk " + number(100 * bulk, 0) + "% of " + other.name());
    }
  }

  private static double ratio(ArmResult arm, ArmResult other, String figure) {
    return arm.figure(figure).orElse(Double.NaN) / other.figure(figure).orElse(Double.NaN);
  }

  private static String times(double ratio) {
    return number(ratio, ratio < 10 ? 2 : 0) + "x";
  }

  static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }
}
