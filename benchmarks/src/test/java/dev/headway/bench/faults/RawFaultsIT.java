package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static dev.headway.bench.faults.SeededFile.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * High reads through SG_IO whose commands go wrong, or whose block changes while the drive has
 * them. A node gives the path up for longer than a test, so the first is then restarted.
 */
class RawFaultsIT {
  private static final int FILE_BYTES = 2 * MIB + 100;
  private static final int READ_BYTES = 64 * KIB;
  private static FaultRig rig;
  private static FaultNode first;
  private static int names;

  @BeforeAll
  static void start() throws IOException {
    rig = new FaultRig("raw-faults", Map.of());
    rig.fillUp();
    first = rig.nodes.get(0);
  }

  @AfterEach
  void theFirstNodeStillReadsRaw() throws IOException {
    long raw = first.count("SgioReads");
    newReplica(first).read("p=high", 0, READ_BYTES);
    assertThat(first.count("SgioReads")).isEqualTo(raw + 1);
  }

  @AfterAll
  static void stop() throws IOException {
    try (FaultRig last = rig) {
      last.awaitIdle();
    }
  }

  @Test
  void aFailedCommandRestsThePathAndFailsNoRead() throws IOException {
    FaultNode node = rig.nodes.get(1);
    readUnder("sgio fail", node);
    assertThat(node.drive().counters().get("refused_commands")).isOne();
    assertThat(node.count("Faults")).isOne();
  }

  @Test
  void wrongBytesEndThePathAtOnceAndReachNoClient() throws IOException {
    FaultNode node = rig.nodes.get(2);
    long commands = node.drive().counters().get("sgio_reads");
    readUnder("sgio wrong", node);
    assertThat(node.drive().counters().get("sgio_reads")).isEqualTo(commands + 1);
    assertThat(node.count("Faults")).isOne();
  }

  @Test
  void aCommandThatHangsAndTimesOutHoldsUpOnlyItsOwnRead() throws IOException {
    Replica stuck = newReplica(first);
    Replica other = newReplica(first);
    long faults = first.count("Faults");
    try (Closeable mend = first.drive().fault("sgio hold")) {
      CompletableFuture<Void> read = startHeldRead(stuck, 0);
      other.readUncached("p=low");
      other.readUncached("p=normal");
      newReplica(first);
      assertThat(read).isNotDone();
      try (Closeable timeOut = first.drive().fault("sgio timeout")) {
        read.join();
      }
    }
    assertThat(first.count("Faults")).isEqualTo(faults + 1);
    assertThat(first.readPath()).isEqualTo("plain");
    restartFirst();
  }

  @Test
  void wrongBytesWithoutChecksumsEndThePathAfterOneRead() throws IOException {
    Replica replica = newReplica(first).withChecksums(false);
    try (Closeable mend = first.drive().fault("sgio wrong")) {
      assertThatThrownBy(() -> replica.read("p=high", 0, READ_BYTES))
          .hasMessageContaining("wrong bytes");
      await("the sample to end the path", () -> first.readPath().equals("plain"));
      replica.read("p=high", MIB, READ_BYTES);
    }
    assertThat(rig.holders(replica.file())).containsExactly(first);
    restartFirst();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBlockThatIsDeletedDuringARawReadIsReadToTheEnd(boolean checksums) throws IOException {
    Replica replica = newReplica(first).withChecksums(checksums);
    readDuring(
            replica,
            MIB,
            random -> {
              rig.hdfs().delete(replica.file().path(), false);
              await("the block's files to go", replica.files()::deleted);
            })
        .join();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBlockThatIsAppendedToDuringARawReadKeepsItsBytes(boolean checksums) throws IOException {
    Replica replica = newReplica(first).withChecksums(checksums);
    readDuring(
            replica,
            FILE_BYTES - READ_BYTES,
            random -> {
              try (FSDataOutputStream out = rig.hdfs().append(replica.file().path())) {
                replica.file().write(out, FILE_BYTES, 5000);
              }
            })
        .join();
    replica.file().verify(rig.hdfs(), FILE_BYTES + 5000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRangeThatATruncationLeavesKeepsItsBytes(boolean checksums) throws IOException {
    Replica replica = newReplica(first).withChecksums(checksums);
    readDuring(replica, 0, random -> truncate(replica)).join();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRangeThatATruncationTakesFailsAsOnStock(boolean checksums) throws IOException {
    Replica replica = newReplica(first).withChecksums(checksums);
    CompletableFuture<Void> read = readDuring(replica, MIB, random -> truncate(replica));
    assertThatThrownBy(read::join)
        .cause()
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(ChecksumException.class)
        .hasMessageNotContaining("wrong bytes");
  }

  private static void restartFirst() throws IOException {
    first.kill();
    first.start();
  }

  private static void readUnder(String fault, FaultNode node) throws IOException {
    Replica replica = newReplica(node);
    Random random = new Random(SeededFile.SEED);
    assertThat(node.readPath()).isEqualTo("sgio");
    try (Closeable mend = node.drive().fault(fault)) {
      for (int i = 0; i < 10; i++) {
        replica.files().evict();
        replica.read("p=high", random.nextInt(FILE_BYTES - READ_BYTES), READ_BYTES);
      }
    }
    assertThat(node.readPath()).isEqualTo("plain");
    assertThat(node.count("SgioReads")).isZero();
    assertThat(rig.holders(replica.file())).containsExactly(node);
  }

  /** Changes a block while the drive has a raw read of it, whose bytes must then be refused. */
  private static CompletableFuture<Void> readDuring(
      Replica replica, long offset, Workers.Round change) throws IOException {
    long raw = first.count("SgioReads");
    long refusals = first.count("SgioRefusals");
    CompletableFuture<Void> read;
    try (Closeable release = first.drive().fault("sgio hold")) {
      read = startHeldRead(replica, offset);
      change.run(new Random(SeededFile.SEED));
      // Another file may now get the sectors, which the drive reads only on release.
      newReplica(first);
    }
    await("the read to end", read::isDone);
    assertThat(first.count("SgioRefusals")).isEqualTo(refusals + 1);
    assertThat(first.count("SgioReads")).isEqualTo(raw);
    return read;
  }

  private static CompletableFuture<Void> startHeldRead(Replica replica, long offset)
      throws IOException {
    CompletableFuture<Void> read =
        Workers.once(random -> replica.read("p=high", offset, READ_BYTES));
    await("the drive to hold the read", () -> first.drive().counters().get("held_replies") == 1);
    return read;
  }

  private static void truncate(Replica replica) throws IOException {
    SeededFile file = replica.file();
    rig.hdfs().truncate(file.path(), MIB / 2 + 1);
    await("the truncation", () -> rig.hdfs().isFileClosed(file.path()));
    file.verify(rig.hdfs(), MIB / 2 + 1);
  }

  private static Replica newReplica(FaultNode node) throws IOException {
    return rig.store("/file" + names++, 1, FILE_BYTES, node).get(0);
  }
}
