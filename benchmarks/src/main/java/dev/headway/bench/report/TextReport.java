package dev.headway.bench.report;

import java.util.List;

/** Results for the terminal. */
public final class TextReport {
  private TextReport() {}

  /** One line on an arm that has just finished. */
  public static String summary(ArmResult arm, Results results) {
    return results.layout().summary(arm) + " on " + results.deviceLabel();
  }

  /** The tables, the comparisons and the notes. */
  public static String render(Results results) {
    StringBuilder text = new StringBuilder();
    text.append("Scenario " + results.scenario() + ", on " + results.deviceLabel());
    Object drive = results.facts().get("drive");
    text.append(drive == null ? "\n" : " (" + drive + ")\n");
    List<Table> tables = results.tables();
    for (Table table : tables) {
      text.append(tables.size() == 1 ? "\n" : "\n" + table.title() + ":\n");
      align(text, table.lines());
    }
    section(
        text, "On " + results.deviceLabel() + ":", results.layout().comparisons(results.arms()));
    section(text, "Notes:", results.allNotes());
    return text.toString();
  }

  private static void align(StringBuilder text, List<List<String>> table) {
    for (List<String> row : table) {
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(width(table, i) - row.get(i).length());
        text.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
      }
      text.append('\n');
    }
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
