package dev.headway.bench.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Installation;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.harness.BenchRun;
import dev.headway.core.journal.WriteCycle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Profiles the disks as an operator does, so that the journal knows only what was measured. */
final class Calibration {
  private static final String COMMAND =
      "dev.headway.cli.Headway calibrate --size=192MiB --read-path=plain --json";

  private Calibration() {}

  /** Runs {@code headway calibrate} on each disk, and returns the first one's write cycle. */
  static Optional<WriteCycle> ofDisks(BenchRun run) throws IOException {
    List<Optional<WriteCycle>> cycles = new ArrayList<>();
    for (Path folder : run.disks().folders()) {
      int disk = cycles.size() + 1;
      run.say("Calibrating disk " + disk);
      Optional<WriteCycle> cycle = of(folder, run.out().claim("logs/calibrate-" + disk + ".log"));
      cycles.add(cycle);
      String found = cycle.map(WriteCycle::toString).orElse("none");
      run.results().fact("write_cycle_" + disk, found);
      run.say("  write cycle: " + found);
      if (cycle.isEmpty()) {
        run.results().note("Disk " + disk + " has no write cycle, so it takes no records.");
      }
    }
    return cycles.get(0);
  }

  private static Optional<WriteCycle> of(Path folder, Path log) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(COMMAND.split(" ")));
    arguments.add(folder.toString());
    String classPath = System.getProperty("java.class.path");
    try (Jvm jvm = Jvm.start("headway calibrate", Installation.java(), classPath, arguments, log)) {
      jvm.awaitSuccess(Duration.ofMinutes(5));
    }
    String said = Files.readString(log);
    JsonNode outcome = new ObjectMapper().readTree(said.substring(said.lastIndexOf("\n{") + 1));
    return Optional.of(outcome.path("write_cycle"))
        .filter(JsonNode::isObject)
        .map(
            cycle ->
                new WriteCycle(
                    Math.round(cycle.path("fast_ms").asDouble() * 1e6),
                    Math.round(cycle.path("middle_ms").asDouble() * 1e6),
                    Math.round(cycle.path("slow_ms").asDouble() * 1e6),
                    cycle.path("fast_bytes").asLong(),
                    cycle.path("middle_bytes").asLong(),
                    cycle.path("spread_permille").asLong()));
  }
}
