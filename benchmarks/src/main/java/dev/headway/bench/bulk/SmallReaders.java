package dev.headway.bench.bulk;

import dev.headway.bench.OldRun;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/** The three kinds of small reader of one arm, each in a JVM of its own. */
final class SmallReaders {
  static final String GETS = "gets";
  static final int GETS_PER_SECOND = 5;

  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Duration EVICT_EVERY = Duration.ofMillis(500);

  /**
   * What one kind measured.
   *
   * @param planned how many reads it was to make
   * @param readBytes the least that one of them needs from the disk
   */
  record Outcome(String key, int planned, int readBytes, Samples samples, Footprint footprint) {}

  private record Client(SmallRead kind, Jvm jvm, Path samples) {}

  private final OldRun run;
  private final LocalCluster cluster;
  private final BlockFiles table;
  private final Duration duration;
  private final YcsbClient ycsb;
  private final List<Client> clients = new ArrayList<>();

  /** Starts the clients, which the closer ends, and waits until they have warmed up. */
  SmallReaders(OldRun run, LocalCluster cluster, BlockFiles table, int rows, Arm arm, Closer closer)
      throws IOException {
    this.run = run;
    this.cluster = cluster;
    this.table = table;
    this.duration = arm.duration(run.options().quick());
    Plan plan = new Plan(Plan.Kind.READS, GETS_PER_SECOND, count(GETS_PER_SECOND), rows);
    ycsb =
        closer.register(
            new YcsbClient(
                cluster, plan, Dataset.TABLE, false, samples(arm, GETS), log(arm, GETS)));
    for (SmallRead kind : SmallRead.values()) {
      Path samples = samples(arm, kind.key());
      List<String> arguments =
          new ArrayList<>(List.of(Jvm.LIGHT_COMPILER, SmallReadClient.class.getName()));
      arguments.addAll(List.of(kind.name(), "" + count(SmallRead.PER_SECOND), samples.toString()));
      run.disks().volumes().forEach(volume -> arguments.add(volume.toString()));
      Jvm jvm =
          cluster.startClient("the client for " + kind.key(), arguments, log(arm, kind.key()));
      clients.add(new Client(kind, closer.register(jvm), samples));
    }
    ycsb.awaitReady();
    for (Client client : clients) {
      Wait.until(
          "a small reader to warm up", LIMIT, () -> client.jvm.hasPrinted(SmallReadClient.READY));
    }
    table.evict();
  }

  /** Makes the reads, and returns when the last is over. */
  void readBeside(BulkLoad bulk) throws IOException {
    ycsb.go();
    for (Client client : clients) {
      client.jvm.endInput();
    }
    long end = System.nanoTime() + duration.toNanos();
    Wait.until(
        "YCSB to finish: see the logs in " + run.out().path(),
        duration.plus(LIMIT),
        () -> {
          bulk.runFor(EVICT_EVERY);
          table.evict();
          return System.nanoTime() - end >= 0 && ycsb.finished();
        });
    for (Client client : clients) {
      client.jvm.awaitSuccess(LIMIT);
    }
  }

  List<Outcome> outcomes() throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    int hfileBlockBytes = 64 << 10;
    outcomes.add(
        new Outcome(
            GETS, count(GETS_PER_SECOND), hfileBlockBytes, ycsb.samples(), Footprint.of(table)));
    for (Client client : clients) {
      outcomes.add(
          new Outcome(
              client.kind.key(),
              count(SmallRead.PER_SECOND),
              client.kind.bytes(),
              Samples.parse(Files.readAllLines(client.samples)),
              Footprint.of(BlockFiles.of(cluster, client.kind.folder(), run.disks()))));
    }
    return outcomes;
  }

  private int count(int perSecond) {
    return Math.toIntExact(duration.toSeconds() * perSecond);
  }

  private Path samples(Arm arm, String key) throws IOException {
    return run.out().claim("samples/" + arm.name() + "-" + key + ".csv");
  }

  private Path log(Arm arm, String key) throws IOException {
    return run.out().claim("logs/" + arm.name() + "-" + key + ".log");
  }
}
