package dev.headway.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * A table of text, whose first column names each row.
 *
 * @param key what the headings mean
 */
public record Table(String title, String key, List<String> headings, List<List<String>> rows) {

  /** A number to show for each arm that has it. */
  public record Column(String heading, Function<ArmResult, OptionalDouble> value, int decimals) {
    /** Shows the figure of that name. */
    public static Column of(String heading, String figure, int decimals) {
      return new Column(heading, arm -> arm.figure(figure), decimals);
    }
  }

  /** A row for each arm. */
  public static Table of(String title, String key, List<Column> columns, List<ArmResult> arms) {
    List<String> headings = new ArrayList<>(List.of("arm"));
    columns.forEach(column -> headings.add(column.heading()));
    List<List<String>> rows = new ArrayList<>();
    for (ArmResult arm : arms) {
      List<String> row = new ArrayList<>(List.of(arm.name()));
      columns.forEach(column -> row.add(number(column.value().apply(arm), column.decimals())));
      rows.add(row);
    }
    return new Table(title, key, headings, rows);
  }

  /** A number as reports write it. */
  public static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", value);
  }

  /** The same, or a dash if there is none. */
  public static String number(OptionalDouble value, int decimals) {
    return value.isPresent() ? number(value.getAsDouble(), decimals) : "-";
  }

  /** The headings, then the rows. */
  List<List<String>> lines() {
    List<List<String>> lines = new ArrayList<>(List.of(headings));
    lines.addAll(rows);
    return lines;
  }
}
