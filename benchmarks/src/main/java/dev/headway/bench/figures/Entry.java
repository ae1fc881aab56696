package dev.headway.bench.figures;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.harness.Scenario;
import dev.headway.bench.replay.ReplayLayout;
import dev.headway.bench.report.Results;
import dev.headway.bench.scenarios.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A line of the plan, and the place of its result.
 *
 * @param commands arguments of {@code headway}, of which the last write a result.json
 */
record Entry(String name, List<List<String>> commands, Path stored) {
  /** Holds the plan, the results and the charts. */
  static final String FOLDER = "docs/results";

  /** The --out of an entry's last command. */
  static final String OUT = "out";

  /** All entries, in the order in which they run. */
  static List<Entry> plan(Path root) throws IOException {
    Path file = root.resolve(FOLDER).resolve("plan.txt");
    List<Entry> plan = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      String[] parts = line.split(":", 2);
      if (!line.matches("[a-z0-9-]+: +\\S+ +\\S.*")
          || plan.stream().anyMatch(entry -> entry.name.equals(parts[0]))) {
        throw new IOException(file + ": write '" + line + "' as NAME: ARGUMENTS, with a new name");
      }
      Stream<String> commands = Stream.of((parts[1] + " --out " + OUT).split(";"));
      plan.add(
          new Entry(
              parts[0],
              commands.map(command -> List.of(command.strip().split(" +"))).toList(),
              file.resolveSibling(parts[0] + ".json")));
    }
    return plan;
  }

  /** Whether this is its name, or the start of its name and a star. */
  boolean isNamed(String pattern) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern);
  }

  /** The name of a scenario, or "replay". */
  String scenarioName() {
    List<String> last = commands.get(commands.size() - 1);
    return last.get(last.get(0).equals("bench") ? 1 : 0);
  }

  Scenario<?> scenario() {
    return Scenarios.named(scenarioName());
  }

  /** The commands as one would type them. */
  String typed() {
    return commands.stream()
        .map(words -> "headway " + String.join(" ", words))
        .collect(joining("\n"));
  }

  /** The stored result, if there is one. */
  Optional<Results> result() throws IOException {
    try {
      return Files.exists(stored) ? Optional.of(read(Files.readString(stored))) : Optional.empty();
    } catch (IOException e) {
      throw new IOException(stored + ": " + e.getMessage() + ". Restore it, or delete it", e);
    }
  }

  Results read(String json) throws IOException {
    boolean replay = scenarioName().equals("replay");
    return Results.read(json, replay ? ReplayLayout.figures() : scenario().layout());
  }
}
