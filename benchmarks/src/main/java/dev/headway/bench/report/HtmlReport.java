package dev.headway.bench.report;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import java.util.List;

/** report.html: one file that needs no network and runs no script. */
final class HtmlReport {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
             max-width: 920px; margin: 2em auto; padding: 0 1em }
      h1 { font-size: 1.6em } h2 { font-size: 1.15em; margin-top: 1.8em }
      aside { background: #fff6dd; border-left: 4px solid #e69f00; padding: .6em 1em }
      div { overflow-x: auto }
      table { border-collapse: collapse; width: 100%; font-size: 14px;
              font-variant-numeric: tabular-nums }
      th, td { padding: .3em .4em; text-align: right; border-bottom: 1px solid #ddd;
               white-space: nowrap }
      th:first-child, td:first-child { text-align: left }
      li { overflow-wrap: anywhere }
      small { color: #555 } svg text { font-size: 13px; fill: #333 }
      </style>
      """;

  private HtmlReport() {}

  static String render(Results results) {
    String device = results.deviceLabel();
    String title = "Headway: scenario " + results.scenario() + ", on " + device;
    StringBuilder page = new StringBuilder(HEAD).append(tag("title", title) + tag("h1", title));
    if (results.modelled()) {
      page.append(tag("aside", results.layout().modelledCaveat()));
    }
    for (Table table : results.tables()) {
      page.append(tag("h2", table.title() + " on " + device)).append("<div><table>");
      String cell = "th";
      for (List<String> row : table.lines()) {
        page.append("<tr>").append(tags(cell, row)).append("</tr>");
        cell = "td";
      }
      page.append("</table></div><p>").append(tag("small", table.key())).append("</p>");
    }
    list(page, "Comparison on " + device, results.layout().comparisons(results.arms()));
    list(page, "Notes", results.allNotes());
    for (Plot plot : results.layout().plots(results.arms(), device)) {
      page.append(tag("h2", plot.title())).append(plot.svg());
    }
    list(page, "Arms", results.arms().stream().map(a -> a.name() + ": " + a.meaning()).toList());
    list(
        page,
        "Set-up",
        results.facts().entrySet().stream()
            .map(fact -> fact.getKey().replace('_', ' ') + ": " + fact.getValue())
            .toList());
    list(page, "Not as Hadoop has it by default", results.departures());
    return page.append("</html>\n").toString();
  }

  private static void list(StringBuilder page, String heading, List<String> items) {
    if (!items.isEmpty()) {
      page.append(tag("h2", heading)).append("<ul>").append(tags("li", items)).append("</ul>\n");
    }
  }

  private static String tags(String name, List<String> texts) {
    return texts.stream().map(text -> tag(name, text)).collect(joining());
  }

  private static String tag(String name, String text) {
    return "<" + name + ">" + escapeHtml4(text) + "</" + name + ">\n";
  }
}
