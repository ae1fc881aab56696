package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Priority;
import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulingTest {
  private static final String JOB = "application_1_1";
  private static final TenantId SORT = new TenantId(JOB, "alice", JOB).inQueue("root.prod.etl");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "queue:root.prod.etl weight=3                     | root.prod=1.0 root.prod.etl=3.0",
        "queue:etl weight=3                               | root.prod=1.0 root.prod.etl=3.0",
        "queue:prod.etl weight=3, queue:prod weight=2     | root.prod=2.0 root.prod.etl=3.0",
        "queue:tl weight=3                                | root.prod=1.0 root.prod.etl=1.0",
        "queue:etl weight=3, queue:* weight=5             | root.prod=5.0 root.prod.etl=3.0",
        "queue:root weight=4                              | root=4.0 root.prod=1.0 root.prod.etl=1.0",
        "* weight=3, user:alice weight=2, queue:etl priority=low | ''",
      })
  void aJobLiesInItsQueuesOnceAnyHasAShare(String rules, String levels) {
    Ruling ruling = ruling(SORT, rules);

    assertThat(ruling.queues.keySet().stream().map(path -> path + "=" + weightOf(ruling, path)))
        .containsExactly(levels.isEmpty() ? new String[0] : levels.split(" "));
  }

  @Test
  void aQueueThatIsReportedWithoutItsRootOrLateStillGetsItsRule() {
    RuledShares rules = new RuledShares(ShareRule.parseAll("queue:root.etl cap=20%"));

    assertThat(rules.of(SORT.inQueue("")).cap()).isEqualTo(1);
    assertThat(rules.of(SORT.inQueue("etl")).cap()).isEqualTo(0.2);
  }

  @Test
  void namingATenantLeavesNeitherTheQueueNorTheUserNorAThrottle() {
    TenantId named = new TenantId("queue:root.vip", "alice", JOB).inQueue("root.etl");
    List<ShareRule> rules = ShareRule.parseAll("user:alice cap=30% together, queue:etl cap=50%");
    Shares shares = new RuledShares(rules, List.of(ShareRule.capping(JOB, "10%"))).shares(false);

    assertThat(shares.pathOf(named, null, Level.queue("", 1)))
        .startsWith(group("queue:root.etl"), group("user:alice"))
        .contains(Level.limit(JOB, Share.DEFAULT))
        .doesNotContain(group("queue:root.vip"));
    assertThat(shares.capOf(named, 1e8)).isEqualTo(0.1);
  }

  @ParameterizedTest
  @CsvSource({
    "user:alice, user:alice",
    "user:*, user:alice",
    "application_*, application_*",
    "*, *"
  })
  void togetherIsForEachUserOrElseForThePattern(String pattern, String group) {
    Ruling ruling = ruling(SORT, pattern + " cap=30% Together");

    assertThat(ruling.groups).containsExactly(group(group));
    assertThat(ruling.groups.get(0).share().cap()).isEqualTo(0.3);
    assertThat(ruling.own).isSameAs(Share.DEFAULT);
    assertThat(ruling.summary.cap()).isEqualTo(0.3);
  }

  @Test
  void withoutTogetherEachJobKeepsTheShareForItself() {
    Ruling ruling = ruling(SORT, "user:alice cap=30%");

    assertThat(ruling.groups).isEmpty();
    assertThat(ruling.own.cap()).isEqualTo(0.3);
  }

  @ParameterizedTest
  @CsvSource({"20MB/s, 20e6", "20 mb/s, 20e6", "1.5GB/s, 1.5e9", "2 MiB/s, 2097152"})
  void aCapMayBeARate(String cap, double rate) {
    Share share = ruling(SORT, "* cap = " + cap + " floor=20%").summary;

    assertThat(share.capBytesPerSecond()).isEqualTo(rate);
    assertThat(share.on(10 * rate)).extracting(Share::cap, Share::floor).containsExactly(0.1, 0.1);
  }

  @Test
  void thePriorityAndTheShareEachComeFromTheFirstRuleThatGivesOne() {
    Ruling ruling = ruling(SORT, "queue:prod priority=low, user:alice weight=3 priority=high");

    assertThat(ruling.priority()).hasValue(Priority.LOW);
    assertThat(ruling.own.weight()).isEqualTo(3);
    assertThat(ruling(SORT, "* priority=low").own).isSameAs(Share.DEFAULT);
    assertThat(ruling(RuledShares.SYSTEM, "* priority=low").priority()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "application_1_1, 1",
    "user:alice, 1",
    "queue:prod, 1",
    "*, 1",
    "user:bob, 0",
    "queue:dev, 0"
  })
  void aThrottleFitsAJobByItsIdItsUserOrAnyOfItsQueues(String pattern, int limits) {
    List<ShareRule> throttle = List.of(ShareRule.capping(pattern, "5 MB/s"));

    assertThat(new Ruling(SORT, List.of(), throttle, (rule, winner) -> {}).limits).hasSize(limits);
  }

  @Test
  void eachRuleTellsWhetherItHasMatchedOrWhatIsInItsWay() {
    String text =
        "* weight=2, user:alice weight=3, etl cap=5%, etl weight=2, etl priority=low, outside cap=5%";
    List<ShareRule> list = ShareRule.parseAll(text);
    RuledShares rules = new RuledShares(list);
    RuleUse use = rules.use();

    rules.priorityOf(() -> SORT);

    assertThat(list).filteredOn(use::hasMatched).containsExactly(list.get(0));
    assertThat(use.hiddenBy(list.get(1))).hasValue(list.get(0));
    assertThat(list)
        .filteredOn(rule -> use.whyNever(rule, true).isPresent())
        .containsExactly(list.get(3), list.get(5));
    assertThat(use.whyNever(list.get(1), false).orElseThrow())
        .contains("dfs.block.access.token.enable");
    RuledShares throttled =
        new RuledShares(ShareRule.parseAll(text), List.of(ShareRule.capping("a", "5%")));
    throttled.prepareFor(rules);
    assertThat(throttled.use()).isSameAs(use);
  }

  private static double weightOf(Ruling ruling, String path) {
    Optional<Level> level =
        ruling.groups.stream().filter(group("queue:" + path)::equals).findFirst();
    return level.orElseThrow().share().weight();
  }

  private static Level group(String name) {
    return Level.group(name, Share.DEFAULT);
  }

  private static Ruling ruling(TenantId tenant, String rules) {
    return new Ruling(tenant, ShareRule.parseAll(rules), List.of(), (rule, winner) -> {});
  }
}
