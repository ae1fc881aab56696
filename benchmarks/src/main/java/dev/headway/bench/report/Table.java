package dev.headway.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A table of text, whose first column names each row.
 *
 * @param key what the headings mean
 */
public record Table(String title, String key, List<String> headings, List<List<String>> rows) {

  /** A row for each arm that has any of the figures. */
  static Table byArm(String title, String key, List<Column> columns, List<ArmResult> arms) {
    List<List<String>> rows =
        arms.stream()
            .filter(
                arm -> columns.stream().anyMatch(column -> arm.figure(column.path()).isPresent()))
            .map(arm -> line(arm.name(), columns.stream().map(column -> column.cell(arm))))
            .toList();
    return new Table(title, key, line("arm", columns.stream().map(Column::heading)), rows);
  }

  /** A row for each figure that any arm has. An arm's cell is followed by its ratio. */
  static Table byFigure(
      String title, String key, List<Column> figures, String baseline, List<ArmResult> arms) {
    List<List<String>> rows = new ArrayList<>();
    for (Column figure : figures) {
      List<String> row = new ArrayList<>(List.of(figure.heading()));
      for (ArmResult arm : arms) {
        row.add(figure.cell(arm));
        double ratio = Layout.ratio(arms, arm.name(), baseline, figure);
        if (!arm.name().equals(baseline)) {
          row.add(Double.isFinite(ratio) ? number(100 * ratio, 0) : "-");
        }
      }
      if (arms.stream().anyMatch(arm -> arm.figure(figure.path()).isPresent())) {
        rows.add(row);
      }
    }
    Stream<String> headings =
        arms.stream()
            .map(ArmResult::name)
            .flatMap(
                arm -> arm.equals(baseline) ? Stream.of(arm) : Stream.of(arm, "% of " + baseline));
    return new Table(title, key, line("figure", headings), rows);
  }

  private static List<String> line(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toList();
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
