package dev.headway.bench.report;

import java.util.ArrayList;
import java.util.List;

/** Results for the terminal. */
public final class TextReport {
  private TextReport() {}

  /** One line on an arm that has just finished. */
  public static String summary(ArmResult arm, Results results) {
    List<String> parts = new ArrayList<>();
    arm.figure("mean_ms").ifPresent(ms -> parts.add("mean " + Comparison.number(ms, 1) + " ms"));
    arm.figure("p95_ms").ifPresent(ms -> parts.add("p95 " + Comparison.number(ms, 1) + " ms"));
    arm.figure("bulk_mb_s").ifPresent(mb -> parts.add("bulk " + Math.round(mb) + " MB/s"));
    arm.figure("errors").ifPresent(errors -> parts.add(Math.round(errors) + " errors"));
    return String.join(", ", parts) + " on " + results.deviceLabel();
  }

  /** The table, the comparisons and the notes. */
  public static String render(Results results) {
    StringBuilder text = new StringBuilder();
    text.append("Scenario " + results.scenario() + ", on " + results.deviceLabel() + "\n\n");
    List<List<String>> table = Comparison.table(results);
    for (List<String> row : table) {
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(width(table, i) - row.get(i).length());
        text.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
      }
      text.append('\n');
    }
    section(text, "On " + results.deviceLabel() + ":", Comparison.sentences(results));
    section(text, "Notes:", results.allNotes());
    return text.toString();
  }

  private static int width(List<List<String>> table, int column) {
    return table.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
  }

  private static void section(StringBuilder text, String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      text.append('\n').append(heading).append('\n');
      lines.forEach(line -> text.append("  ").append(line).append('\n'));
    }
  }
}
