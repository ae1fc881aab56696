package dev.headway.datanode.shortcircuit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.shortcircuit.Refusals.Verdict;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class RefusalsTest {
  private static final long BLOCK = 7;
  private static final long ALLOWED = Refusals.MOST_DEBT_BYTES / Refusals.WORTHWHILE_BYTES + 1;

  @Property(seed = "1", tries = 100)
  void aClientWhoseReadsAreLongIsAlwaysRefused(
      @ForAll List<@LongRange(min = Refusals.WORTHWHILE_BYTES, max = 1L << 60) Long> lengths) {
    Refusals refusals = new Refusals(() -> 0);
    assertThat(lengths).allMatch(length -> isRefused(refusals, "bulk", length));
  }

  @Example
  void shortReadsEndTheRefusalsOfThatClientOnlyAndTimeAllowsAnother() {
    AtomicLong clock = new AtomicLong(Long.MAX_VALUE - 5);
    Refusals refusals = new Refusals(clock::get);
    assertThat(refusalsInARow(refusals)).isEqualTo(ALLOWED);
    assertThat(isRefused(refusals, "other", 1)).isTrue();

    clock.addAndGet(Refusals.FORGIVEN_NANOS);
    assertThat(refusalsInARow(refusals)).isOne();

    clock.addAndGet(Refusals.FORGIVEN_NANOS);
    assertThat(isRefused(refusals, "short", 1 << 30)).isTrue();
    assertThat(refusalsInARow(refusals)).isEqualTo(ALLOWED);
  }

  @Example
  void aClientThatNeverReadsAfterARefusalIsNeverRefusedTwiceAndSoonNotAtAll() {
    Refusals refusals = new Refusals(() -> 0);
    for (int i = 0; i < ALLOWED; i++) {
      assertThat(refusals.judge("old", BLOCK)).isEqualTo(Verdict.REFUSE);
      assertThat(refusals.judge("old", BLOCK)).isEqualTo(Verdict.ASKED_AGAIN);
    }
    assertThat(refusals.judge("old", BLOCK)).isEqualTo(Verdict.IN_DEBT);
    assertThat(refusals.followedByRead(BLOCK, 0)).isNull();
  }

  private static int refusalsInARow(Refusals refusals) {
    int count = 0;
    while (count < 1000 && isRefused(refusals, "short", 100)) {
      count++;
    }
    return count;
  }

  private static boolean isRefused(Refusals refusals, String client, long length) {
    if (refusals.judge(client, BLOCK) != Verdict.REFUSE) {
      return false;
    }
    refusals.followedByRead(BLOCK, 1000).readEnded(1000 + length);
    return true;
  }
}
