package dev.headway.bench.figures;

import dev.headway.bench.report.StagedFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pages whose marked regions are written from the stored results, and their charts. */
final class Pages {
  static final List<String> NAMES = List.of("docs/performance.md", "README.md");

  /** From a marker with a kind and its words to the next marker, which has to be an end. */
  static final Pattern REGION =
      Pattern.compile(
          "^<!-- (figures|headline|departures) ?(.*) -->$(?s:.*?)(^<!-- .*|\\z)",
          Pattern.MULTILINE);

  private static final String END = "<!-- end -->";

  private Pages() {}

  /** The text that each page and chart should have. It changes nothing. */
  static Map<Path, String> draw(Path root) throws IOException {
    List<Entry> plan = Entry.plan(root);
    Map<Path, String> files = new LinkedHashMap<>();
    for (String name : NAMES) {
      Path page = root.resolve(name);
      StringBuilder text = new StringBuilder();
      Matcher found = REGION.matcher(Files.readString(page));
      while (found.find()) {
        String marker = found.group().lines().findFirst().orElseThrow();
        List<String> words = List.of(found.group(2).split(" "));
        String pattern = found.group(1).equals("departures") ? "*" : words.get(0);
        List<Entry> entries = plan.stream().filter(entry -> entry.isNamed(pattern)).toList();
        if (entries.isEmpty() || !found.group(3).equals(END)) {
          throw new IOException(
              name + ": " + marker + " needs the name of an entry of the plan, and a line " + END);
        }
        Region region = new Region(page, entries, files);
        String body =
            switch (found.group(1)) {
              case "figures" -> region.figures(pattern, text.toString());
              case "headline" -> region.headline(words.subList(1, words.size()));
              default -> region.departures();
            };
        found.appendReplacement(text, Matcher.quoteReplacement(marker + "\n" + body + END));
      }
      files.put(page, found.appendTail(text).toString());
    }
    return files;
  }

  /** Writes them, and removes the charts that no page shows any more. */
  static void write(Path root) throws IOException {
    Map<Path, String> files = draw(root);
    for (Map.Entry<Path, String> file : files.entrySet()) {
      replace(file.getKey(), file.getValue());
    }
    try (DirectoryStream<Path> charts =
        Files.newDirectoryStream(root.resolve(Entry.FOLDER), "*.svg")) {
      for (Path chart : charts) {
        if (!files.containsKey(chart)) {
          Files.delete(chart);
        }
      }
    }
  }

  static void replace(Path file, String text) throws IOException {
    try (StagedFile staged = new StagedFile(file, text)) {
      staged.publish();
    }
  }
}
