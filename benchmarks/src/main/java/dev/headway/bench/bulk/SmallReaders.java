package dev.headway.bench.bulk;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The three kinds of small reader of one arm. Each has data of its own. */
final class SmallReaders {
  static final List<String> KEYS = List.of("gets", "preads", "seek_reads");
  static final Dataset DATA =
      new Dataset(12, List.of(BulkArm.INPUTS, files("preads"), files("seek_reads")));

  private static final int GETS_PER_SECOND = 5;
  private static final int HFILE_BLOCK_BYTES = 64 << 10;
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Duration EVICT_EVERY = Duration.ofMillis(500);

  /**
   * What one kind measured.
   *
   * @param readBytes the least that one read needs from the disk
   */
  record Outcome(String key, int planned, int readBytes, Samples samples, Footprint footprint) {}

  private final BenchRun run;
  private final BlockFiles table;
  private final Plan gets;
  private final YcsbClient ycsb;
  private final List<PacedReads> readers = new ArrayList<>();

  /** Starts the clients and waits until they have warmed up. */
  SmallReaders(BenchRun run, LocalCluster cluster, BlockFiles table, Duration time)
      throws IOException {
    run.say("  warming up the small readers");
    this.run = run;
    this.table = table;
    int count = Math.toIntExact(time.toSeconds() * GETS_PER_SECOND);
    gets = new Plan(Plan.Kind.READS, GETS_PER_SECOND, count, DATA.rows());
    Path samples = run.file("samples", "-gets.csv");
    Path log = run.file("logs", "-gets.log");
    ycsb =
        run.keep(
            new YcsbClient(cluster, gets.traffic(), false, Dataset.TABLE, false, samples, log));
    for (PacedReads.Kind kind : PacedReads.Kind.values()) {
      readers.add(new PacedReads(run, cluster, kind, files(kind.key)));
    }
    ycsb.awaitReady();
    table.evict();
  }

  private static List<PatternFile> files(String key) {
    return PatternFile.numbered("/small/" + key, 8, 64L << 20);
  }

  /** Makes the reads, and returns when the last is over. */
  void readBeside(BulkLoad bulk) throws IOException {
    ycsb.go();
    readers.forEach(reader -> reader.start(gets.duration()));
    Wait.until(
        "the small readers to finish: see the logs in " + run.out().path(),
        gets.duration().multipliedBy(2).plus(LIMIT),
        () -> {
          bulk.runFor(EVICT_EVERY);
          table.evict();
          return ycsb.finished() && readers.stream().allMatch(PacedReads::finished);
        });
  }

  List<Outcome> outcomes() throws IOException {
    List<Outcome> all = new ArrayList<>();
    all.add(
        new Outcome(
            "gets", gets.operations(), HFILE_BLOCK_BYTES, ycsb.samples(), Footprint.of(table)));
    for (PacedReads reader : readers) {
      all.add(reader.outcome());
    }
    return all;
  }
}
