package dev.headway.bench.report;

import static dev.headway.bench.report.Table.number;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Which figures a scenario shows, on the terminal, in its report and in the docs. All of it is
 * drawn from the arms' figures, so a stored result.json gives the same. All text is plain.
 */
public final class Layout {
  private final List<Column> headline;
  private final List<Function<List<ArmResult>, Table>> tables = new ArrayList<>();
  private final List<Function<List<ArmResult>, Stream<String>>> comparisons = new ArrayList<>();
  private final List<BiFunction<List<ArmResult>, String, List<Plot>>> plots = new ArrayList<>();
  private String caveat = "To measure a disk of your own, add --hdd DIR.";

  /** These figures sum an arm up when it has finished. */
  public Layout(Column... headline) {
    this.headline = List.of(headline);
  }

  /** Adds a table, with a row for each arm that has any of the figures. */
  public Layout table(String title, String key, Column... columns) {
    return table(title, key, arms -> arms, columns);
  }

  /** The same for some arms, or for their {@linkplain ArmResult#part parts}. */
  public Layout table(
      String title, String key, UnaryOperator<List<ArmResult>> rows, Column... columns) {
    tables.add(arms -> Table.byArm(title, key, List.of(columns), rows.apply(arms)));
    return this;
  }

  /** Adds a table with a row for each figure, and each arm's ratio to the baseline beside it. */
  public Layout sideBySide(String title, String key, String baseline, List<Column> rows) {
    tables.add(arms -> Table.byFigure(title, key, rows, baseline, arms));
    return this;
  }

  /** Adds a sentence with the ratios of these figures, if both arms ran as they claim. */
  public Layout compare(String arm, String baseline, Column... figures) {
    comparisons.add(
        arms ->
            Stream.of(figures)
                .flatMap(figure -> inWords(figure, ratio(arms, arm, baseline, figure)))
                .reduce((some, more) -> some + ", " + more)
                .map(ratios -> arm + " against " + baseline + ": " + ratios)
                .stream());
    return this;
  }

  /** Adds drawings, which are given the arms and the words that name the device. */
  public Layout plots(BiFunction<List<ArmResult>, String, List<Plot>> draw) {
    plots.add(draw);
    return this;
  }

  /** Sets what a reader should know of this scenario's figures from a modelled drive. */
  public Layout caveat(String text) {
    caveat = text;
    return this;
  }

  /** A table of only the figures that sum an arm up. */
  public Table headline(List<ArmResult> arms) {
    return Table.byArm("Headline", "", headline, arms);
  }

  /** What heads the page when the drive is a modelled one. */
  public String modelledCaveat() {
    return "These figures come from a modelled drive, whose timing is computed, and not from a"
        + " physical one. "
        + caveat;
  }

  /** The main figures of an arm, in a few words. */
  public String summary(ArmResult arm) {
    return headline.stream()
        .filter(figure -> arm.figure(figure.path()).isPresent())
        .map(figure -> (figure.name() + " " + figure.cell(arm) + " " + figure.unit()).strip())
        .collect(joining(", "));
  }

  /** The tables, some of which may have no rows. */
  public List<Table> tables(List<ArmResult> arms) {
    return tables.stream().map(table -> table.apply(arms)).toList();
  }

  /** The drawings, each of which names the device. */
  public List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return plots.stream().flatMap(draw -> draw.apply(arms, deviceLabel).stream()).toList();
  }

  /** Sentences that set arms against each other. */
  public List<String> comparisons(List<ArmResult> arms) {
    return comparisons.stream().flatMap(sentence -> sentence.apply(arms)).toList();
  }

  /** NaN unless both arms have the figure, and ran as they claim. */
  static double ratio(List<ArmResult> arms, String arm, String baseline, Column figure) {
    return ArmResult.soundFigure(arms, arm, figure.path())
        / ArmResult.soundFigure(arms, baseline, figure.path());
  }

  private static Stream<String> inWords(Column figure, double ratio) {
    if (!Double.isFinite(ratio)) {
      return Stream.empty();
    }
    boolean farLower = ratio > 0 && ratio < 0.5;
    double times = farLower ? 1 / ratio : ratio;
    return Stream.of(
        figure.name() + " " + number(times, times < 10 ? 2 : 0) + (farLower ? "x lower" : "x"));
  }
}
