package dev.headway.bench.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BlockingTest {
  private long second;

  @Test
  void waitsThatOverlapCountOnceAndTheTimeBetweenWaitsNotAtAll() {
    Blocking blocking = new Blocking(() -> TimeUnit.SECONDS.toNanos(second));
    second = 1;
    blocking.refused(true);
    second = 2;
    blocking.refused(false);
    blocking.refused(true);
    second = 3;
    blocking.over();
    second = 5;
    blocking.over();
    second = 20;
    blocking.refused(true);
    second = 22;
    blocking.over();

    assertThat(blocking.seconds()).isEqualTo(6);
    assertThat(blocking.refusals()).isEqualTo(4);
  }
}
