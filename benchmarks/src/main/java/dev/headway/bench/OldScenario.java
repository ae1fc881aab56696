package dev.headway.bench;

import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.report.Results;
import java.io.IOException;
import java.util.List;

/** Something that {@code headway bench} can run. Each is listed in {@link Scenarios}. */
public interface OldScenario {
  /** Its name on the command line and in result.json. */
  String name();

  /** Lines for --help, of at most 78 characters: what it measures, then its arms. */
  List<String> help();

  /**
   * Runs the arms that the options ask for, through a {@link OldRun}. Throws
   * IllegalArgumentException before anything starts if they name an unknown one.
   */
  Results run(BenchOptions options, Progress progress) throws IOException;
}
