package dev.headway.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.client.internal.ScopeStack;
import java.time.Duration;
import java.util.concurrent.Callable;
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
  @SuppressWarnings("try")
  void aTenantAndAPriorityAddUpAndAreCarriedAsOne() throws Exception {
    Callable<String> carried;
    try (PriorityScope high = PriorityScope.open(Priority.HIGH, Duration.ofMillis(5));
        PriorityScope tenant = PriorityScope.openForTenant("a;b,p=low");
        PriorityScope low = PriorityScope.open(Priority.LOW)) {
      carried = PriorityScope.carry((Callable<String>) ScopeStack::all);
    }

    try (PriorityScope other = PriorityScope.openForTenant("other")) {
      assertThat(Tag.parse(carried.call()))
          .isEqualTo(Tag.NONE.withPriority(Priority.LOW).withTenant("a;b,p=low"));
      Tag defaults = Tag.NONE.withPriority(Priority.LOW);
      assertThat(Scopes.of(ScopeStack.all()).over(defaults))
          .isEqualTo(defaults.withTenant("other"));
    }
  }

  @Test
  void withoutTheAgentScopesHaveNoEffect() {
    assertThat(PriorityScope.hasEffect()).isFalse();
  }

  @Test
  void anInnerTenantTravelsUnlessItWouldCostThePriority() {
    Tag high = Tag.NONE.withPriority(Priority.HIGH);
    Tag named = high.withInner(new InnerTenant("web shop", "shop:orders", "alice"));
    String escaped = " ".repeat(128);

    assertThat(Tag.parse(named.toString())).isEqualTo(named);
    assertThat(Tag.parse(high.withInner(new InnerTenant(escaped, escaped, "")).toString()))
        .isEqualTo(high);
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
