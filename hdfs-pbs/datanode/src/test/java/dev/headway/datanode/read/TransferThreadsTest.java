package dev.headway.datanode.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TransferThreadsTest {
  private int inUse;
  private int limit = 4096;
  private final TransferThreads threads = new TransferThreads(() -> inUse, () -> limit);

  @Test
  void waitingReadsLeaveAQuarterOfTheThreadsFree() {
    assertThat(fill()).isEqualTo(3072);
  }

  @Test
  void theyLeaveAQuarterOfWhatOtherWorkLeaves() {
    inUse = 3096;
    assertThat(fill()).isEqualTo(750);
  }

  @Test
  void aWaitThatEndsMakesRoomForAnother() {
    fill();
    threads.waited();
    inUse--;
    assertThat(fill()).isOne();
  }

  @Test
  void aLimitThatIsRaisedCountsAtOnce() {
    fill();
    limit = 8192;
    assertThat(fill()).isEqualTo(3072);
  }

  /** Starts reads until one may not wait, and returns how many are waiting. */
  private int fill() {
    int started = 0;
    for (inUse++; threads.mayWait(); inUse++) {
      started++;
    }
    inUse--;
    return started;
  }
}
