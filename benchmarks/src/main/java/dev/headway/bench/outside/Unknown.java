package dev.headway.bench.outside;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The row {@code unknown}: a program that Headway is not told of, beside HDFS readers. */
record Unknown(Streams program) implements Load {
  /** One for each reader. */
  static final List<PatternFile> FILES = PatternFile.numbered("/outside/input", 4, 128L << 20);

  private static final Duration LEAD = Duration.ofSeconds(3);
  private static final String NAMED = "named_after_s";

  @Override
  public void run(Trial trial) throws IOException {
    List<Stream> readers = FILES.stream().map(file -> Stream.reader(List.of(file))).toList();
    BulkLoad bulk = BulkLoad.warm(trial.run, trial.cluster, readers, LEAD);
    long startNanos = System.nanoTime();
    program.start(trial, List.of());
    trial.watchForLength(
        () -> {
          program.checkRunning();
          bulk.checkAlive();
          if (trial.arm.agent()
              && !trial.found.figures().containsKey(NAMED)
              && namesDd(trial.cluster.headwayStatus())) {
            trial.found.put(NAMED, (System.nanoTime() - startNanos) / 1e9);
          }
        });
    long endNanos = System.nanoTime();
    double streams = bulk.finish().megabytesPerSecond(startNanos, endNanos);
    trial.found.put("streams_mb_s", streams);
    trial.found.put(
        "program_mb_s", Math.max(0, trial.measurement().readMegabytesPerSecond() - streams));
    trial.found.expect(
        !trial.arm.agent() || trial.found.figures().containsKey(NAMED),
        "the status never named the program");
  }

  /** Whether a disk's part {@code outside} of the DataNode's status has a process dd. */
  static boolean namesDd(JsonNode status) {
    return status.findValues("outside").stream()
        .anyMatch(outside -> outside.findValuesAsText("name").contains("dd"));
  }
}
