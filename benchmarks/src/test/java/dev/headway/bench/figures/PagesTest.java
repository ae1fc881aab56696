package dev.headway.bench.figures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.DriveKind;
import dev.headway.bench.scenarios.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the project's own pages to its stored results. */
class PagesTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  @Test
  void thePagesShowTheStoredResultsAndNoOthers() throws IOException {
    assertThat(faults(ROOT)).as("make redraw-figures mends a page or a chart").isEmpty();
  }

  @Test
  void thePlanHasEveryScenarioAndKindOfDrive() throws IOException {
    List<Entry> plan = Entry.plan(ROOT);

    assertThat(plan)
        .extracting(Entry::scenarioName)
        .contains("replay")
        .containsAll(Scenarios.ALL.stream().map(scenario -> scenario.name()).toList());
    for (DriveKind kind : DriveKind.values()) {
      assertThat(plan).anyMatch(entry -> entry.typed().contains(" --drive " + kind + " "));
    }
  }

  @Test
  void thePlanNamesOnlyArmsThatExist() throws IOException {
    for (Entry entry : Entry.plan(ROOT)) {
      List<String> words = entry.commands().get(0);
      if (words.contains("--arms")) {
        List<String> arms = List.of(words.get(words.indexOf("--arms") + 1).split(","));
        assertThat(entry.scenario().select(arms, true)).as(entry.name()).isNotEmpty();
      }
    }
  }

  /** Each way in which the pages and the results differ. */
  static List<String> faults(Path root) throws IOException {
    List<String> faults = new ArrayList<>();
    Map<Path, String> drawn = Pages.draw(root);
    for (Map.Entry<Path, String> file : drawn.entrySet()) {
      if (!Files.exists(file.getKey())) {
        faults.add(file.getKey().getFileName() + " is missing");
      } else if (!Files.readString(file.getKey()).equals(file.getValue())) {
        faults.add(file.getKey().getFileName() + " is not what the results give");
      }
    }
    String page = Files.readString(root.resolve("docs/performance.md"));
    List<String> shown =
        Pages.REGION.matcher(page).results().map(region -> region.group(2)).toList();
    Set<Path> used = new HashSet<>(drawn.keySet());
    for (Entry entry : Entry.plan(root)) {
      used.add(entry.stored());
      if (shown.stream().noneMatch(entry::isNamed)) {
        faults.add("no region shows " + entry.name());
      }
    }
    try (Stream<Path> files = Files.list(root.resolve(Entry.FOLDER))) {
      files
          .filter(file -> !used.contains(file) && !file.endsWith("plan.txt"))
          .forEach(file -> faults.add(file.getFileName() + " is unused"));
    }
    Pages.REGION
        .matcher(page)
        .replaceAll("")
        .lines()
        .filter(line -> line.matches(".*(\\|.*\\d|\\d.*\\||!\\[).*"))
        .forEach(line -> faults.add("outside a region: " + line));
    return faults;
  }
}
