package dev.headway.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.core.share.Ladder;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.Share;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrottlesTest {
  private static final Ranks RANKS = new Ranks(Ladder.PAPER, List.of("short", "middle", "long"));

  @Test
  void busyJobsGetThePapersSharesAndTheFirstIsNotLimited() {
    assertLimits(
        new double[] {1, 0.2, 0.1}, job("short", 0.7), job("middle", 0.2), job("long", 0.1));
  }

  @Test
  void aJobIsNotLimitedOnceNobodyElseWantsTheDisk() {
    assertLimits(new double[] {1, 1}, job("short", 0), job("long", 0.1));
  }

  @Test
  void whatAShorterJobLeavesGoesToTheLonger() {
    assertLimits(new double[] {1, 0.7}, job("short", 0.15), job("long", 0.1));
  }

  @Test
  void withoutRanksOnlyACapLimits() {
    Claimant capped = new Claimant("long", true, new Share(1, 0, 0.3), 0.5);
    List<Claimant> all = List.of(job("short", 0.5), capped);
    Ranks equal = new Ranks(Ladder.EQUAL, List.of("short", "long"));

    assertThat(all.stream().map(one -> Throttles.limit(one, all, equal)))
        .containsExactly(Throttles.NONE, 0.3);
  }

  @Test
  void anotherTenantsWeightAndAJobsCapHold() {
    Claimant hbase = new Claimant("hbase", false, new Share(3, 0, 1), 0.5);
    assertLimits(new double[] {0.25, 0.75}, job("short", 0.5), hbase);
    assertLimits(new double[] {0.3}, new Claimant("short", true, new Share(1, 0, 0.3), 1));
  }

  private static void assertLimits(double[] wanted, Claimant... all) {
    assertThat(
            Arrays.stream(all)
                .mapToDouble(one -> Throttles.limit(one, List.of(all), RANKS))
                .toArray())
        .containsExactly(wanted, within(1e-9));
  }

  private static Claimant job(String name, double use) {
    return new Claimant(name, true, Share.DEFAULT, use);
  }
}
