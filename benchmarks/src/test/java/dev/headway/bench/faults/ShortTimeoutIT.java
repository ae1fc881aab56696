package dev.headway.bench.faults;

import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Clients with a time-out of 2 s, on a busy disk of one of five DataNodes that keep 60 s. */
class ShortTimeoutIT {
  private static final int TIMEOUT_MS = 2000;
  private static final String RS = "RS-3-2-1024k";
  private static final int STRIPED_BYTES = 48 * MIB;
  private static final int PREADS = 16;
  private static final Duration WINDOW = Duration.ofSeconds(30);

  private static FaultRig rig;
  private static FaultNode busy;
  private static List<Replica> bulk;

  @BeforeAll
  static void start() throws IOException {
    rig = new FaultRig("short-timeout", Map.of());
    while (rig.nodes.size() < 5) {
      rig.add("", List.of(rig.newDrive(Filesystem.EXT4, List.of())));
    }
    busy = rig.nodes.get(0);
    bulk = rig.store("/bulk", 46, 32 * MIB, busy);
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
  }

  @Test
  void anErasureCodedPreadBesideTwentyStreamsGetsTheRightBytes() throws IOException {
    SeededFile file = new SeededFile("/striped");
    Path cell = dataCellOnTheBusyNode(file);
    Configuration conf = busy.cluster().configuration();
    conf.setInt("dfs.client.socket-timeout", TIMEOUT_MS);
    int wrong = 0;
    try (Workers workers = new Workers();
        FileSystem client = FileSystem.newInstance(conf)) {
      List<AtomicLong> received =
          bulk.stream().limit(20).map(block -> Streams.read(workers, block, "p=normal")).toList();
      for (AtomicLong bytes : received) {
        workers.awaitRounds(bytes, 8 * MIB);
      }
      for (int i = 0; i < PREADS; i++) {
        FaultRig.writeOutAndEvict(cell);
        wrong += isReadRight(client, file) ? 0 : 1;
      }
    }
    System.out.printf("%d of %d erasure-coded reads were wrong%n", wrong, PREADS);
    assertThat(wrong).isZero();
    // After a time-out the client turns to a parity cell.
    assertThat(rig.nodes.stream().skip(1).filter(ShortTimeoutIT::hasServedReads)).hasSize(2);
  }

  @Test
  void fortyLowStreamsBesideAFloodOfHighReadsDoNotTimeOut() throws IOException {
    AtomicLong timeouts = new AtomicLong();
    AtomicLong highReads = new AtomicLong();
    long faults = busy.count("Faults");
    try (Workers streams = new Workers();
        Workers flood = new Workers()) {
      for (Replica replica : bulk.subList(40, 46)) {
        flood.start(
            random -> {
              replica.files().evict();
              replica.read("p=high", random.nextInt(500) * 64L * KIB, 64 * KIB);
              highReads.incrementAndGet();
            });
      }
      flood.awaitProgress();
      for (Replica replica : bulk.subList(0, 40)) {
        streams.start(random -> timeouts.addAndGet(timesOut(streams, replica) ? 1 : 0));
      }
      Wait.pause(WINDOW);
    }
    System.out.printf(
        "%d time-outs beside %d high reads; %d waits were given up%n",
        timeouts.get(), highReads.get(), busy.count("Faults") - faults);
    assertThat(timeouts).hasValue(0);
  }

  private static boolean timesOut(Workers workers, Replica replica) throws IOException {
    replica.files().evict();
    try (Replica.Connection connection = replica.connect()) {
      connection.peer().setReadTimeout(TIMEOUT_MS);
      Replica.Reply reply = connection.stream("p=low", 0);
      for (long at = 0; at < replica.bytes() && !workers.stopping(); at += Streams.STEP_BYTES) {
        reply.read(Streams.STEP_BYTES);
      }
      return false;
    } catch (SocketTimeoutException e) {
      return true;
    }
  }

  private static boolean isReadRight(FileSystem client, SeededFile file) throws IOException {
    byte[] bytes = new byte[STRIPED_BYTES];
    try (FSDataInputStream in = client.open(file.path())) {
      in.readFully(0, bytes);
    }
    try {
      file.check(0, bytes, bytes.length);
      return true;
    } catch (IOException wrongBytes) {
      return false;
    }
  }

  private static boolean hasServedReads(FaultNode node) {
    try {
      return node.activity("ReadsFromLocalClient") + node.activity("ReadsFromRemoteClient") > 0;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** The NameNode deals the cells out at random. A group's first three blocks hold its data. */
  private static Path dataCellOnTheBusyNode(SeededFile file) throws IOException {
    rig.hdfs().enableErasureCodingPolicy(RS);
    for (int tries = 0; tries < 30; tries++) {
      try (FSDataOutputStream out = rig.hdfs().createFile(file.path()).ecPolicyName(RS).build()) {
        file.write(out, 0, STRIPED_BYTES);
      }
      long group = rig.blocks(file).get(0).getBlock().getBlockId();
      List<String> names = Stream.of(0, 1, 2).map(index -> "blk_" + (group + index)).toList();
      try (Stream<Path> files = Files.walk(busy.options().volumes().get(0))) {
        var cell = files.filter(path -> names.contains(path.getFileName().toString())).findAny();
        if (cell.isPresent()) {
          return cell.get();
        }
      }
      rig.hdfs().rename(file.path(), file.path().suffix("-" + tries));
    }
    throw new IOException("the busy node got only parity cells");
  }
}
