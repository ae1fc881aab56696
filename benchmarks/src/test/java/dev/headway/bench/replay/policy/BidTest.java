package dev.headway.bench.replay.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The staging queues that replay gives the production scheduler. */
class BidTest {
  @Test
  void aQueueIsServedInOrderOfPlace() {
    Drive drive =
        new Drive(new Bid(128), 1).read("A3", 0, 300).read("A1", 0, 100).read("A2", 0, 200);
    assertThat(drive.order(0)).containsExactly("A1", "A2", "A3");
  }

  @Test
  void aProcessesReadsDoNotWaitForItsWritesToGather() {
    Drive drive = new Drive(new Bid(128), 1).write("Aw", 0, 100).read("Ar", 1, 200);
    assertThat(drive.order(0)).containsExactly("Ar", "Aw");
    assertThat(drive.startMs("Aw")).isGreaterThan(500);
  }

  @Test
  void theLongestQueueGoesAtOnceWhenThereIsNoRoomForMore() {
    Drive drive = new Drive(new Bid(3), 1).write("A1", 0, 0).write("A2", 1, 16).write("B", 2, 900);
    assertThat(drive.order(0)).containsExactly("A1", "A2", "B");
    assertThat(drive.startMs("A1")).isEqualTo(2);
  }

  @Test
  void ofEquallyLongQueuesThatIsTheOneThatHasHadRequestsLongest() {
    Drive drive = new Drive(new Bid(4), 1).write("B1", 0, 900).write("A1", 1, 0);
    drive.write("A2", 2, 16).write("B2", 3, 916);
    assertThat(drive.order(0)).containsExactly("B1", "B2", "A1", "A2");
    assertThat(drive.startMs("B1")).isEqualTo(3);
    assertThat(drive.startMs("A1")).isGreaterThan(500);
  }
}
