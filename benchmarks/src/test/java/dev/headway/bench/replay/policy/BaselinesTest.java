package dev.headway.bench.replay.policy;

import static dev.headway.bench.replay.trace.Operation.READ;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each baseline does what it is known for. */
class BaselinesTest {
  private static final long FAR = 10_000_000;

  private static Drive drive(Policies policy, long serviceMs) {
    return new Drive(policy.create(128), serviceMs);
  }

  private static Drive backlog(Drive drive, char process, int requests, long fromLba) {
    for (int i = 0; i < requests; i++) {
      drive.read(process + "" + i, 0, fromLba + 8L * i);
    }
    return drive;
  }

  @Test
  void mqDeadlineSortsFromTheExpiredRequestWhereThePapersServesInOrderOfExpiry() {
    Drive linux =
        drive(Policies.MQ_DEADLINE, 1).read("A", 0, 100).read("C", 1, 300).read("B", 2, 200);
    Drive paper = drive(Policies.DEADLINE, 1).read("A", 0, 100).read("C", 1, 300).read("B", 2, 200);
    assertThat(linux.order(1000)).containsExactly("A", "B", "C");
    assertThat(paper.order(1000)).containsExactly("A", "C", "B");
  }

  @Test
  void mqDeadlineLetsWritesInAfterTwoBatchesOfReads() {
    Drive drive = backlog(drive(Policies.MQ_DEADLINE, 1), 'A', 40, 0).write("W", 0, FAR);
    assertThat(drive.letters()).isEqualTo("A".repeat(32) + "W" + "A".repeat(8));
  }

  @Test
  void cfqKeepsAllBackgroundWritesInOneQueue() {
    Drive drive = backlog(drive(Policies.CFQ, 1), 'A', 4, 0);
    drive.write("W", 0, 100).write("X", 0, 200).write("Y", 0, 300).write("Z", 0, 400);
    assertThat(drive.letters()).isEqualTo("AAWXAAYZ");
  }

  @Test
  void slicedCfqGivesEachProcess100MsFromItsFirstCompletion() {
    Drive drive = backlog(backlog(drive(Policies.CFQ_SLICED, 10), 'A', 15, 0), 'B', 15, FAR);
    assertThat(drive.letters()).isEqualTo("A".repeat(11) + "B".repeat(11) + "AAAABBBB");
  }

  @Test
  void slicedCfqShortensSlicesToKeepARoundNear300Ms() {
    Drive drive = drive(Policies.CFQ_SLICED, 10);
    for (char process = 'A'; process <= 'F'; process++) {
      backlog(drive, process, 20, process * FAR);
    }
    assertThat(drive.letters()).startsWith("AAAAAABBBBBBCCCCCC");
  }

  @Test
  void slicedCfqTakesTheDriveFromBackgroundWritesForARead() {
    Drive drive = drive(Policies.CFQ_SLICED, 2).write("W", 0, 0).write("X", 0, 8).read("A", 1, FAR);
    assertThat(drive.letters()).isEqualTo("WAX");
  }

  @ParameterizedTest
  @EnumSource(names = {"CFQ_SLICED", "ANTICIPATORY"})
  void theDriveIdlesForAReaderThatComesBackSoon(Policies policy) {
    Drive drive = drive(policy, 1).read("A1", 0, 0).read("B", 0.5, FAR).read("A2", 3, 8);
    assertThat(drive.order(0)).containsExactly("A1", "A2", "B");
    assertThat(drive.startMs("B")).isEqualTo(policy == Policies.CFQ_SLICED ? 4 + 8 : 4 + 6);
  }

  @ParameterizedTest
  @EnumSource(names = {"CFQ_SLICED", "ANTICIPATORY"})
  void theDriveDoesNotIdleForAReaderThatThinksLong(Policies policy) {
    Drive drive = drive(policy, 1);
    for (int i = 0; i <= 20; i++) {
      drive.read("A" + i, 50 * i, 8 * i);
    }
    drive.read("B", 1000.5, FAR).order(0);
    assertThat(drive.startMs("B")).isEqualTo(1001);
  }

  @ParameterizedTest
  @EnumSource(names = {"CFQ_SLICED", "ANTICIPATORY"})
  void theDriveDoesNotIdleForAReaderThatJumpsAbout(Policies policy) {
    Drive drive = drive(policy, 1);
    for (int i = 0; i <= 20; i++) {
      drive.read("A" + i, 2 * i, i % 2 * 10 * FAR);
    }
    drive.read("B", 40.5, FAR).order(0);
    assertThat(drive.startMs("B")).isEqualTo(41);
  }

  @Test
  void anticipatoryAlternatesTimedBatchesOfReadsAndWrites() {
    Drive drive = backlog(drive(Policies.ANTICIPATORY, 25), 'A', 30, 0);
    for (int i = 0; i < 10; i++) {
      drive.write("W" + i, 0, FAR + 8 * i);
    }
    assertThat(drive.letters()).isEqualTo("A".repeat(20) + "WWWWW" + "A".repeat(10) + "WWWWW");
  }

  @Test
  void fairQueuesDivideBytesAndNotRequests() {
    for (Policy policy : new Policy[] {new StartTimeFairQueue(), new DeficitRoundRobin(4096)}) {
      Drive drive = backlog(new Drive(policy, 1), 'A', 8, 0);
      drive.submit("B1", 0, READ, FAR, 32).submit("B2", 0, READ, FAR + 32, 32);
      assertThat(drive.letters())
          .isEqualTo(policy instanceof DeficitRoundRobin ? "AAAABAAAAB" : "ABAAABAAAA");
    }
  }

  @Test
  void sfqGivesALateProcessNoCreditForThePast() {
    Drive drive = backlog(new Drive(new StartTimeFairQueue(), 1), 'A', 8, 0);
    drive.read("B1", 4, FAR).read("B2", 4, FAR).read("B3", 4, FAR);
    assertThat(drive.letters()).isEqualTo("AAAABABABAA");
  }

  @Test
  void onlyTheOutstandingRequestsAreSorted() {
    Drive drive = new Drive(new Outstanding(new Noop(), 2), 1);
    drive.read("D", 0, 400).read("C", 0, 300).read("B", 0, 200).read("A", 0, 100);
    assertThat(drive.letters()).isEqualTo("CDAB");
  }
}
