package dev.headway.datanode.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.junit.jupiter.api.Test;

class ChangeoversTest {
  private static final ExtendedBlockId BLOCK = new ExtendedBlockId(1, "a");

  private final Changeovers changeovers = new Changeovers(System::nanoTime);

  @Test
  void theScannerPassesOverOnlyTheBlockThatIsInTwoPlaces() {
    assertThat(changeovers.begin(BLOCK)).isTrue();
    assertThat(changeovers.enterScan(BLOCK)).isFalse();
    assertThat(changeovers.enterScan(new ExtendedBlockId(1, "b"))).isTrue();
    changeovers.end(BLOCK);
    assertThat(changeovers.enterScan(BLOCK)).isTrue();
  }

  @Test
  void noChangeoverBeginsUntilEachOfHadoopsTasksHasLeft() {
    changeovers.enterMove(BLOCK);
    assertThat(changeovers.enterScan(BLOCK)).isTrue();
    changeovers.leave(BLOCK);
    assertThat(changeovers.begin(BLOCK)).isFalse();
    changeovers.leave(BLOCK);
    assertThat(changeovers.begin(BLOCK)).isTrue();
  }

  @Test
  void hadoopsMoveWaitsForTheOldFilesToGo() {
    assertThat(changeovers.begin(BLOCK)).isTrue();
    Thread mover = new Thread(() -> changeovers.enterMove(BLOCK));
    mover.start();
    await().until(() -> mover.getState() == Thread.State.TIMED_WAITING);
    changeovers.end(BLOCK);
    await().until(() -> !mover.isAlive());
  }
}
