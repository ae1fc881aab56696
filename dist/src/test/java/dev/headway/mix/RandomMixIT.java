package dev.headway.mix;

import static dev.headway.mix.Ending.Cause.POWER_CUT;
import static dev.headway.mix.Ending.Cause.SIGKILL;
import static dev.headway.mix.Ending.Cause.SIGTERM;
import static dev.headway.mix.Ending.Comeback.AS_STOCK;
import static dev.headway.mix.Ending.Comeback.DRAINED_AS_STOCK;
import static dev.headway.mix.Ending.Comeback.WITHOUT_ITS_LOG;
import static dev.headway.mix.Ending.Comeback.WITH_AGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Daemon;
import dev.headway.mix.Ending.Cause;
import dev.headway.mix.Ending.Comeback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Seeded random work on three DataNodes with everything on, in rounds that each end with kills or
 * power cuts. Nothing may be wrong, and nothing lost or unreadable that stock Hadoop keeps.
 */
class RandomMixIT {
  /** Every run begins with these. Later endings are random. */
  private static final List<Ending> FIRST_ENDINGS =
      List.of(
          new Ending(true, POWER_CUT, AS_STOCK),
          new Ending(true, POWER_CUT, WITHOUT_ITS_LOG),
          new Ending(false, SIGTERM, AS_STOCK),
          new Ending(true, SIGKILL, WITH_AGENT),
          new Ending(false, POWER_CUT, DRAINED_AS_STOCK));

  private static final List<String> TAGS =
      List.of("p=high,t=hbase,k=wal", "p=high,t=web-%d", "t=etl", "t=etl-%d", "p=low,t=reports-%d");

  private static final long SEED = Long.getLong("mix.seed", 1);
  private static final int ENDINGS = Integer.getInteger("mix.endings", FIRST_ENDINGS.size());
  private static final boolean WITH_HEADWAY = !Boolean.getBoolean("mix.stock");

  private final Random random = new Random(SEED);
  private final MixCluster cluster = new MixCluster();
  private final List<MixClient> clients = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger steps = new AtomicInteger();
  private final Map<String, Long> totals = new TreeMap<>();
  private volatile boolean working;

  @AfterEach
  void stop() throws IOException {
    working = false;
    threads.shutdownNow();
    cluster.close();
  }

  @Test
  void nothingIsLostOrUnreadableThatStockKeeps() throws Exception {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
    Path logs = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "mix-logs-");
    System.out.println("The seed is " + SEED + ", and the logs are in " + logs);
    cluster.start(logs, WITH_HEADWAY);
    for (String tag : TAGS) {
      clients.add(new MixClient(cluster, "client" + clients.size(), tag, random.nextLong()));
    }

    for (int round = 0; round < ENDINGS; round++) {
      Ending ending = round < FIRST_ENDINGS.size() ? FIRST_ENDINGS.get(round) : randomEnding();
      // The first node has files that no other has, so it keeps its log.
      int subject = random.nextInt(ending.comeback() == WITHOUT_ITS_LOG ? 1 : 0, 3);
      System.out.printf(
          "%tT round %d, node %d: %s%n", System.currentTimeMillis(), round, subject, ending);
      round(ending, cluster.nodes.get(subject));
    }

    System.out.println(ENDINGS + " endings and " + steps + " steps: " + totals);
    assertThat(totals).containsKey("checked bytes");
    if (WITH_HEADWAY) {
      assertThat(totals).containsKeys("JournalSyncs", "SsdBlocks");
    }
  }

  private Ending randomEnding() {
    Cause cause = List.of(POWER_CUT, POWER_CUT, SIGKILL, SIGTERM).get(random.nextInt(4));
    Comeback[] ways = Comeback.values();
    return new Ending(random.nextBoolean(), cause, ways[random.nextInt(ways.length)]);
  }

  private void round(Ending ending, MixNode subject) throws Exception {
    List<MixNode> ended = ending.allNodes() ? cluster.nodes : List.of(subject);
    working = true;
    List<Future<?>> work = new ArrayList<>();
    clients.forEach(client -> work.add(threads.submit(() -> work(client))));
    operate(work);
    if (subject.hasAgent() && ending.comeback() != WITH_AGENT) {
      await("a sync in the journal", subject::dependsOnItsLog, work);
    }
    addUpCounters(ended);
    cluster.end(ended, ending.cause(), random);
    working = false;
    for (Future<?> client : work) {
      client.get();
    }

    List<Future<Boolean>> starts = new ArrayList<>();
    for (MixNode node : ended) {
      starts.add(
          threads.submit(() -> node.comeBack(node == subject ? ending.comeback() : WITH_AGENT)));
    }
    boolean allAreBack = true;
    for (Future<Boolean> start : starts) {
      allAreBack &= start.get();
    }

    try (DistributedFileSystem hdfs = cluster.newClient("t=audit")) {
      Audit audit = new Audit(hdfs, cluster.scannerRaces, ending.cause(), totals);
      dropStrays(hdfs);
      check(audit, false, ending.allNodes());
      if (!allAreBack) {
        totals.merge("refused starts", 1L, Long::sum);
        subject.comeBack(random.nextBoolean() ? WITH_AGENT : DRAINED_AS_STOCK);
      }
      check(audit, true, ended.contains(cluster.nodes.get(0)));
      for (MixClient client : clients) {
        client.files.removeAll(audit.awaitSpareReplicas(client.files));
      }
    }
    cluster.syncFilesystems();
    clients.forEach(client -> client.files.forEach(ModelFile::settled));
    cluster.calm();
  }

  private Void work(MixClient client) throws IOException {
    try {
      while (working) {
        client.step();
        steps.incrementAndGet();
      }
    } catch (IOException e) {
      if (!cluster.isDisturbed() && !hasMisjudgedFile(client)) {
        throw e;
      }
    } finally {
      client.die();
    }
    return null;
  }

  private boolean hasMisjudgedFile(MixClient client) throws IOException {
    try (DistributedFileSystem hdfs = cluster.newClient("t=audit")) {
      for (ModelFile file : client.files) {
        if (cluster.scannerRaces.struck(hdfs, file)) {
          return true;
        }
      }
      return false;
    }
  }

  /** Lets the clients work, and changes one node's settings or mode meanwhile. */
  private void operate(List<Future<?>> work) throws Exception {
    MixNode node = cluster.nodes.get(random.nextInt(3));
    int change = random.nextInt(8);
    Random values = new Random(random.nextLong());
    awaitSteps(random.nextInt(40), work);
    if (node.hasAgent() && change < 3) {
      node.reconfigure(values);
    } else if (node.hasAgent() && change < 5) {
      node.orderMode(values.nextBoolean() ? "off" : "observe");
      awaitSteps(values.nextInt(20), work);
      node.orderMode("reset");
    }
    awaitSteps(40 + random.nextInt(100), work);
  }

  private void awaitSteps(int more, List<Future<?>> work) throws Exception {
    int goal = steps.get() + more;
    await("the clients' steps", () -> steps.get() >= goal, work);
  }

  /** Throws the failure of any client meanwhile. */
  private static void await(String what, Wait.Condition condition, List<Future<?>> work)
      throws Exception {
    Wait.until(
        what, MixCluster.LIMIT, () -> condition.holds() || work.stream().anyMatch(Future::isDone));
    for (Future<?> client : work) {
      if (client.isDone()) {
        client.get();
      }
    }
  }

  private void addUpCounters(List<MixNode> nodes) throws IOException {
    for (MixNode node : nodes) {
      node.counters()
          .fields()
          .forEachRemaining(
              counter -> {
                if (counter.getValue().asLong() > 0) {
                  totals.merge(counter.getKey(), counter.getValue().asLong(), Long::sum);
                }
              });
    }
  }

  /**
   * Deletes the files with one replica of which a block went to another node than the first. Hadoop
   * does that while the first is away, and after an append to a partial block.
   */
  private void dropStrays(DistributedFileSystem hdfs) throws IOException {
    MixNode home = cluster.nodes.get(0);
    List<String> elsewhere;
    try (Stream<String> log = Files.lines(home.cluster.log(Daemon.NAMENODE))) {
      String atHome = ":" + home.address().getPort() + " for ";
      elsewhere =
          log.filter(line -> line.contains("BLOCK* allocate") && !line.contains(atHome)).toList();
    }
    for (ModelFile file : files(true)) {
      if (elsewhere.stream().anyMatch(line -> line.endsWith(" for " + file.path))) {
        hdfs.delete(file.path, false);
        clients.forEach(client -> client.files.remove(file));
      }
    }
  }

  private void check(Audit audit, boolean sole, boolean allReplicasEnded) throws IOException {
    List<ModelFile> dropped = audit.check(files(sole), allReplicasEnded);
    clients.forEach(client -> client.files.removeAll(dropped));
  }

  private List<ModelFile> files(boolean sole) {
    return clients.stream()
        .flatMap(client -> client.files.stream())
        .filter(file -> file.isSole == sole)
        .toList();
  }
}
