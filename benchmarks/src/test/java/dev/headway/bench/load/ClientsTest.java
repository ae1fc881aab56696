package dev.headway.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.harness.Arm.Plain;
import dev.headway.bench.harness.Findings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClientsTest {
  @Test
  void aFailureOrACrashEndsOnlyItsOwnClientAndCountsAsAnError() {
    Findings found = new Findings(new Plain("stock", "", false, Map.of()));
    AtomicInteger done = new AtomicInteger();
    try (Clients clients = new Clients()) {
      clients.start(
          4,
          client -> {
            switch (client) {
              case 0 -> throw new IOException("no space");
              case 1 -> throw new IllegalStateException("a bug");
              default -> done.incrementAndGet();
            }
          });
      clients.await();
      clients.describe(found);
    }

    assertThat(done).hasValue(2);
    assertThat(found.result().figure("errors")).hasValue(2);
    assertThat(found.result().ranAsClaimed()).isFalse();
  }

  @Test
  void arrivalsAreInOrderAndHaveTheGapsOfAPoissonProcess() {
    long[] due = Clients.dueNanos(10_000, Duration.ofSeconds(10), 1);

    assertThat(due).isSorted();
    // 1/e of such gaps are longer than their mean.
    assertThat(IntStream.range(1, due.length).filter(i -> due[i] - due[i - 1] > 1_000_000).count())
        .isBetween(3500L, 3900L);
  }
}
