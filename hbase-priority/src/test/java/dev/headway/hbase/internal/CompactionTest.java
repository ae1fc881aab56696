package dev.headway.hbase.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;
import org.junit.jupiter.api.Test;

class CompactionTest {
  private double pressure;
  private long nowNanos;

  @Test
  void itRisesInMidCourseWhenAStoreIsPressedAndStaysUp() {
    pressure = 0.49;
    int depth = Compaction.enter(() -> pressure, () -> nowNanos);
    assertThat(afterNanos(Compaction.ASK_EVERY_NANOS)).isEqualTo(Priority.LOW);

    pressure = 0.5;
    assertThat(afterNanos(Compaction.ASK_EVERY_NANOS - 1)).isEqualTo(Priority.LOW);
    assertThat(afterNanos(1)).isEqualTo(Priority.NORMAL);
    pressure = 0;
    assertThat(afterNanos(Compaction.ASK_EVERY_NANOS)).isEqualTo(Priority.NORMAL);

    Compaction.exit(depth);
    assertThat(ScopeStack.current()).isNull();
  }

  @Test
  void oneThatHasEndedLeavesTheThreadsNextScopeAlone() {
    Compaction.exit(Compaction.enter(() -> pressure, () -> nowNanos));
    pressure = 1;
    int depth = ScopeStack.push(Tag.NONE.withPriority(Priority.HIGH).toString());

    assertThat(afterNanos(Compaction.ASK_EVERY_NANOS)).isEqualTo(Priority.HIGH);
    ScopeStack.popTo(depth);
  }

  private Priority afterNanos(long nanos) {
    nowNanos += nanos;
    Compaction.reconsider();
    return Tag.parse(ScopeStack.current()).priority();
  }
}
