package dev.headway.bench.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Installation;
import dev.headway.bench.OldRun;
import dev.headway.bench.cluster.Jvm;
import dev.headway.core.journal.WriteCycle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Profiles the disks as an operator does, so that the journal knows only what was measured. */
final class Profiles {
  private Profiles() {}

  /** Runs {@code headway calibrate} on each disk, and returns the first one's write cycle. */
  static Optional<WriteCycle> measure(OldRun run) throws IOException {
    List<Optional<WriteCycle>> cycles = new ArrayList<>();
    for (Path folder : run.disks().folders()) {
      run.progress().say("Calibrating disk " + (cycles.size() + 1));
      Path log = run.out().claim("logs/calibrate-" + (cycles.size() + 1) + ".log");
      Optional<WriteCycle> cycle = cycleIn(calibrate(folder, log));
      cycles.add(cycle);
      String found = cycle.map(WriteCycle::toString).orElse("none");
      run.results().fact("write_cycle_" + cycles.size(), found);
      run.progress().say("  write cycle: " + found);
      if (cycle.isEmpty()) {
        run.results()
            .note("Disk " + cycles.size() + " has no write cycle, so it takes no records.");
      }
    }
    return cycles.get(0);
  }

  private static JsonNode calibrate(Path folder, Path log) throws IOException {
    List<String> arguments =
        List.of(
            "dev.headway.cli.Headway",
            "calibrate",
            "--size=192MiB",
            "--read-path=plain",
            "--json",
            folder.toString());
    String classPath = System.getProperty("java.class.path");
    try (Jvm jvm = Jvm.start("headway calibrate", Installation.java(), classPath, arguments, log)) {
      jvm.awaitSuccess(Duration.ofMinutes(5));
    }
    String said = Files.readString(log);
    return new ObjectMapper().readTree(said.substring(said.lastIndexOf("\n{") + 1));
  }

  private static Optional<WriteCycle> cycleIn(JsonNode outcome) {
    JsonNode cycle = outcome.path("write_cycle");
    return cycle.isObject()
        ? Optional.of(
            new WriteCycle(
                Math.round(cycle.path("fast_ms").asDouble() * 1e6),
                Math.round(cycle.path("middle_ms").asDouble() * 1e6),
                Math.round(cycle.path("slow_ms").asDouble() * 1e6),
                cycle.path("fast_bytes").asLong(),
                cycle.path("middle_bytes").asLong(),
                cycle.path("spread_permille").asLong()))
        : Optional.empty();
  }
}
