package dev.headway.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.client.internal.ScopeStack;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PriorityScopeTest {
  @Test
  void closingOutOfOrderLeavesNothingOpen() {
    PriorityScope outer = PriorityScope.open(Priority.HIGH);
    PriorityScope inner = PriorityScope.open(Priority.LOW);
    assertThat(ScopeStack.current()).isEqualTo("v=1,p=low");

    outer.close();
    assertThat(ScopeStack.current()).isNull();
    inner.close();
    assertThat(ScopeStack.current()).isNull();
  }

  @Test
  @SuppressWarnings("try")
  void closingAgainDoesNotEndALaterScope() {
    PriorityScope first = PriorityScope.open(Priority.HIGH);
    first.close();
    try (PriorityScope second = PriorityScope.open(Priority.LOW)) {
      first.close();
      assertThat(ScopeStack.current()).isEqualTo("v=1,p=low");
    }
  }

  @Test
  void anotherThreadNeitherSeesNorClosesAScope() {
    try (PriorityScope scope = PriorityScope.open(Priority.HIGH)) {
      assertThat(CompletableFuture.supplyAsync(ScopeStack::current).join()).isNull();
      assertThatThrownBy(() -> CompletableFuture.runAsync(scope::close).join())
          .hasRootCauseInstanceOf(IllegalStateException.class);
      assertThat(ScopeStack.current()).isEqualTo("v=1,p=high");
    }
  }

  @Test
  void badArgumentsOpenNothing() {
    assertThatThrownBy(() -> PriorityScope.open(null)).hasMessageContaining("high, normal or low");
    for (Duration bad : new Duration[] {Duration.ZERO, Duration.ofSeconds(Long.MAX_VALUE)}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> PriorityScope.open(Priority.HIGH, bad))
          .withMessageContaining("from 1ms to 60s");
    }
    assertThat(ScopeStack.depth()).isZero();
  }
}
