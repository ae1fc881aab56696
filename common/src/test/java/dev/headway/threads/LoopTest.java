package dev.headway.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class LoopTest {
  private static final Duration PAUSE = Duration.ofMillis(1);

  private final List<String> events = new CopyOnWriteArrayList<>();

  @Test
  void itOutlivesFailuresAndEndsWithItsLastStep() {
    Loop.Step failing =
        () -> {
          if (events.isEmpty()) {
            throw new AssertionError("error");
          }
          throw new IOException("exception");
        };
    Loop loop = new Loop("test", PAUSE, failing, this::last, e -> events.add(e.getMessage()));
    await().until(() -> events.size() >= 3);

    loop.stop(Duration.ofMinutes(1));

    assertThat(events).startsWith("error", "exception").endsWith("last").containsOnlyOnce("last");
  }

  @Test
  void stoppingNeitherWaitsForAStuckStepNorInterruptsIt() {
    CompletableFuture<Void> stuck = new CompletableFuture<>();
    Loop.Step step =
        () -> {
          events.add("began");
          stuck.join();
          events.add(Thread.interrupted() ? "interrupted" : "ended");
        };
    Loop loop = new Loop("test", PAUSE, step, this::last, e -> events.add(e.toString()));
    await().until(() -> !events.isEmpty());

    loop.stop(Duration.ZERO);
    stuck.complete(null);

    await().until(() -> events.contains("last"));
    assertThat(events).containsExactly("began", "ended", "last");
  }

  private void last() {
    events.add("last");
  }
}
