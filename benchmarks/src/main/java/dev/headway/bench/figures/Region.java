package dev.headway.bench.figures;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Plot;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The Markdown of one region of a page, from the stored results of its entries. */
final class Region {
  private final Path page;
  private final List<Entry> entries;
  private final Map<Path, String> charts;
  private final Map<Entry, Results> stored = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder("\n");

  /** The charts that it shows are added to the map. */
  Region(Path page, List<Entry> entries, Map<Path, String> charts) throws IOException {
    this.page = page;
    this.entries = entries;
    this.charts = charts;
    for (Entry entry : entries) {
      entry.result().ifPresent(results -> stored.put(entry, results));
    }
  }

  /**
   * All that the layout shows. With a star, entries share tables, and have no charts. Headings that
   * the page has explained above are not explained again.
   */
  String figures(String pattern, String above) {
    boolean shared = pattern.endsWith("*");
    List<ArmResult> rows = new ArrayList<>();
    List<String> remarks = new ArrayList<>();
    stored.forEach(
        (entry, results) -> {
          String label = shared ? entry.name().substring(pattern.length() - 1) + ": " : "";
          for (ArmResult arm : results.arms()) {
            rows.add(new ArmResult(label + arm.name(), "", arm.figures(), arm.notes()));
          }
          results.layout().comparisons(results.arms()).forEach(line -> remarks.add(label + line));
          results.allNotes().forEach(note -> remarks.add("Note: " + label + note));
        });
    List<Table> tables =
        stored.values().stream()
            .limit(1)
            .flatMap(results -> results.layout().tables(rows).stream())
            .filter(table -> !table.rows().isEmpty())
            .toList();
    for (Table table : tables) {
      paragraph(tables.size() > 1 ? "**" + plain(table.title()) + "**" : "");
      table(table.headings(), table.rows(), "--:|");
      paragraph(above.contains(plain(table.key())) ? "" : plain(table.key()));
    }
    list(remarks);
    if (!shared) {
      stored.forEach((entry, results) -> charts(entry, entry.name(), results, results.arms()));
    }
    return source();
  }

  /** Only the main figures, the notes and the charts, for these arms. */
  String headline(List<String> names) {
    stored.forEach(
        (entry, results) -> {
          List<ArmResult> arms =
              results.arms().stream().filter(a -> names.contains(a.name())).toList();
          Table table = entry.scenario().layout().headline(arms);
          table(table.headings(), table.rows(), "--:|");
          list(
              arms.stream()
                  .flatMap(a -> a.notes().stream().map(n -> "Note: " + a.name() + ": " + n))
                  .toList());
          charts(entry, entry.name() + "-headline", results, arms);
        });
    return source();
  }

  /** Each departure from Hadoop's defaults, once, with the entries that it holds for. */
  String departures() {
    Map<String, List<String>> users = new TreeMap<>();
    stored.forEach(
        (entry, results) ->
            results
                .departures()
                .forEach(d -> users.computeIfAbsent(d, k -> new ArrayList<>()).add(entry.name())));
    long clusters = stored.values().stream().filter(one -> !one.departures().isEmpty()).count();
    List<List<String>> rows = new ArrayList<>();
    users.forEach(
        (what, in) ->
            rows.add(List.of(what, in.size() == clusters ? "all" : String.join(", ", in))));
    if (rows.isEmpty()) {
      paragraph("No cluster has been measured on the present drives.");
    } else {
      table(List.of("Setting, and why", "In the results"), rows, "---|");
    }
    return text.toString();
  }

  /** Ends the region with where its figures come from, or would. */
  private String source() {
    Map<String, List<String>> commands = new LinkedHashMap<>();
    for (Entry entry : entries) {
      Results results = stored.get(entry);
      commands
          .computeIfAbsent(
              results == null
                  ? "Not measured on the present drives. To measure it:"
                  : origin(results),
              k -> new ArrayList<>())
          .add("" + (results == null ? entry.typed() : results.facts().get("command")));
    }
    commands.forEach(
        (words, lines) ->
            paragraph(words + "\n\n" + String.join("\n", lines).indent(4).stripTrailing()));
    return text.toString();
  }

  private String origin(Results results) {
    Map<String, Object> facts = results.facts();
    // Entries that name their own kind share one sentence.
    boolean named = entries.size() > 1 && ("" + facts.get("command")).contains("--drive ");
    String kind = named || !facts.containsKey("drive") ? "" : " (" + facts.get("drive") + ")";
    String machine =
        facts.containsKey("machine")
            ? ", with %s, Hadoop %s and HBase %s"
                .formatted(facts.get("machine"), facts.get("hadoop"), facts.get("hbase"))
            : "";
    return plain("Measured on " + results.deviceLabel() + kind + machine + ":");
  }

  private void charts(Entry entry, String stem, Results results, List<ArmResult> arms) {
    int number = 0;
    for (Plot plot : results.layout().plots(arms, results.deviceLabel())) {
      // A drawing that needs more than result.json holds is empty.
      if (!plot.svg().isEmpty()) {
        Path file = entry.stored().resolveSibling(stem + "." + ++number + ".svg");
        charts.put(file, plot.svg());
        String title = plain(plot.title());
        paragraph(
            title + ":\n\n![" + title + "](" + page.resolveSibling("").relativize(file) + ")");
      }
    }
  }

  private void table(List<String> headings, List<List<String>> rows, String alignment) {
    text.append(row(headings) + "|---|" + alignment.repeat(headings.size() - 1) + "\n");
    rows.forEach(row -> text.append(row(row)));
    text.append('\n');
  }

  private static String row(List<String> cells) {
    return cells.stream().map(Region::plain).collect(joining(" | ", "| ", " |\n"));
  }

  private void list(List<String> items) {
    paragraph(items.stream().map(item -> "- " + plain(item)).collect(joining("\n")));
  }

  private void paragraph(String markdown) {
    text.append(markdown.isEmpty() ? "" : markdown + "\n\n");
  }

  private static String plain(String words) {
    return words.replaceAll("[\\\\`*|<\\[\\]]", "\\\\$0").replaceAll("\\R", " ");
  }
}
