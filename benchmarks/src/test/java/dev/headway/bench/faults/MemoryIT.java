package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.Wait;
import dev.headway.bench.host.MemoryGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.Test;

/** The bounds on what Headway takes of the heap, of native memory and of the page cache. */
class MemoryIT {
  private static final int READERS = 1900;
  private static final int WRITERS = 100;
  private static final int NAMES = 100_000;
  private static final int PAGE_BYTES = 4 * KIB;

  /** Ours is what a DataNode holds beyond the same DataNode without the agent. */
  @Test
  void twoThousandStreamsAndManyTenantsTakeUnder256Mib() throws IOException {
    // A drive with no seeks spares the test's time.
    Map<String, String> settings = Map.of("headway.disk.kind", "hdd");
    try (FaultRig rig = new FaultRig("memory", settings)) {
      FaultNode node =
          rig.add(Memory.FIXED_HEAP, List.of(rig.newDrive(Filesystem.EXT4, List.of("--ssd"))));
      List<Replica> replicas = rig.store("/input", 4, 64 * MIB, node);
      nameTenants(node, replicas);
      Memory with = underStreams(rig, node, replicas);
      assertThat(node.count("TurnReadBytes")).isPositive();
      assertThat(node.count("Faults") + node.count("MalformedTags")).isZero();

      node.cluster().restart(node.options().withAgentOn());
      Memory without = underStreams(rig, node, replicas);

      System.out.println("With the agent: " + with + "\nWithout: " + without);
      assertThat(without.ownObjects()).isZero();
      assertThat(
              with.heapBytes() + with.nativeBytes() - without.heapBytes() - without.nativeBytes())
          .isLessThan(256L * MIB);
    }
  }

  @Test
  void slowReadersInOneGibMakeTheDiskReadLittleMoreThanTheyReceive() throws IOException {
    try (FaultRig rig = new FaultRig("slow-readers", Map.of())) {
      MemoryGroup memory = rig.own(new MemoryGroup(1L << 30));
      FaultNode node =
          rig.add(memory.joinCommand(), List.of(rig.newDrive(Filesystem.EXT4, List.of())));
      List<Replica> replicas = rig.store("/input", 200, 10 * MIB, node);
      Counters before = node.drive().counters();

      List<CompletableFuture<Void>> readers =
          replicas.stream().map(replica -> Workers.once(random -> readSlowly(replica))).toList();
      readers.forEach(CompletableFuture::join);

      long received = replicas.stream().mapToLong(Replica::bytes).sum();
      double ratio = (double) node.drive().counters().since(before).get("read_bytes") / received;
      System.out.printf("The disk read %.3f times what 200 slow readers received%n", ratio);
      assertThat(ratio).isBetween(1.0, 1.1);
      assertThat(node.count("TurnReadBytes")).isGreaterThan(received * 9 / 10);
    }
  }

  /** All together at less than a third of the drive's speed. */
  private static void readSlowly(Replica replica) throws IOException {
    try (Replica.Connection connection = replica.connect()) {
      Replica.Reply reply = connection.stream("p=low", 0);
      for (long at = 0; at < replica.bytes(); at += Streams.STEP_BYTES) {
        reply.read(Streams.STEP_BYTES);
        Wait.pause(Duration.ofMillis(250));
      }
    }
  }

  /** The scheduler learns a name only from a read that goes to the disk. */
  private static void nameTenants(FaultNode node, List<Replica> replicas) throws IOException {
    for (int pass = 0; node.count("SmallReads") < NAMES; pass++) {
      assertThat(pass).as("passes over the data").isLessThan(8);
      String prefix = "p=normal,t=" + "n".repeat(100) + pass + "-";
      replicas.stream()
          .map(replica -> Workers.once(random -> readPages(replica, prefix, replicas.size())))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static void readPages(Replica replica, String prefix, int readers) throws IOException {
    replica.files().evict();
    long pages = replica.bytes() / PAGE_BYTES;
    try (Replica.Connection connection = replica.withChecksums(false).connect()) {
      for (long i = 0; i < NAMES / 2 / readers; i++) {
        String tag = prefix + replica.block().getBlock().getBlockId() + "-" + i;
        connection.request(tag, i * 1657 % pages * PAGE_BYTES, PAGE_BYTES).read(PAGE_BYTES);
      }
    }
  }

  /** Measures while every stream is in the middle of its block, each as a tenant of its own. */
  private static Memory underStreams(FaultRig rig, FaultNode node, List<Replica> replicas)
      throws IOException {
    for (Replica replica : replicas) {
      replica.files().evict();
    }
    try (Closer streams = Closer.create()) {
      List<Replica.Reply> replies = new ArrayList<>();
      for (int i = 0; i < READERS; i++) {
        Replica replica = replicas.get(i % replicas.size());
        replies.add(streams.register(replica.connect()).stream("p=low,t=s" + i, i * 16L * KIB));
        // Past its first window, a stream has all its state even if that window was cached.
        replies.get(i).read(320 * KIB);
      }
      for (int i = 0; i < WRITERS; i++) {
        SeededFile file = new SeededFile("/output/" + i);
        FSDataOutputStream out = streams.register(rig.create("p=low", file, List.of(node)));
        file.write(out, 0, 512 * KIB);
        out.hflush();
      }
      await("all streams to be open", () -> node.transferThreads() >= READERS + WRITERS);
      Memory memory = Memory.of(node);
      for (Replica.Reply reply : replies) {
        reply.read(64 * KIB);
      }
      return memory;
    }
  }
}
