package dev.headway.core.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shares that several tenants have together, caps on bytes, and throttles. */
class GroupedSharesTest {
  private final SharedDisk disk = new SharedDisk(1, false);
  private final Map<String, List<Level>> groups = new HashMap<>();
  private final Map<String, List<Level>> limits = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "S, 1, 1, 1",
    "S, 8, 1, 1",
    "S, 1, 8, 1",
    "R, 4, 1, 1",
    "S, 3, 1, 0.1",
    "S, 3, 1, 50"
  })
  void queuesGetOneToThreeWhateverTheirJobsNumbersAndWeights(
      char workload, int light, int heavy, double heavyJobsWeight) {
    IntStream.range(0, light).forEach(i -> groups.put("light " + i, List.of(group("light", 1))));
    IntStream.range(0, heavy).forEach(i -> groups.put("heavy " + i, List.of(group("heavy", 3))));
    disk.shares.put("heavy 0", new Share(heavyJobsWeight, 0, 1));

    run(workload);

    assertThat(seconds("light")).isCloseTo(15, withinPercentage(6));
    assertThat(seconds("heavy")).isCloseTo(45, withinPercentage(3));
  }

  @Test
  void aQueuesChildrenDivideItsShareAndItsFloor() {
    Level prod = Level.group("prod", new Share(1, 0.6, 1));
    groups.put("etl", List.of(prod, group("etl", 2)));
    groups.put("ml", List.of(prod, group("ml", 1)));
    groups.put("dev", List.of(group("dev", 9)));

    run('S');

    assertThat(seconds("etl")).isCloseTo(24, withinPercentage(6));
    assertThat(seconds("ml")).isCloseTo(12, withinPercentage(6));
  }

  @Test
  void aGroupWithOnlyLowWorkGetsAQuarter() {
    groups.put("low", List.of(group("low", 1)));
    divide();
    disk.stream("low", Long.MAX_VALUE, true);
    disk.stream("normal", Long.MAX_VALUE, false);

    disk.run(60_000);

    assertThat(seconds("low")).isCloseTo(12, withinPercentage(8));
  }

  @ParameterizedTest
  @ValueSource(chars = {'R', 'S'})
  void aUsersCapHoldsOverHerJobsInAllQueues(char workload) {
    Level alice = Level.group("alice", new Share(1, 0, 0.3));
    groups.put("alice 1", List.of(group("a", 1), alice));
    groups.put("alice 2", List.of(group("a", 1), alice));
    groups.put("alice 3", List.of(group("b", 1), alice));

    run(workload);

    assertThat(seconds("alice")).isCloseTo(18, withinPercentage(4));
    assertThat(seconds("alice 3")).isCloseTo(9, withinPercentage(15));
  }

  @ParameterizedTest
  @CsvSource({"S, 20e6", "S, 2e6", "L, 5e6", "R, 1e6"})
  void aCapOnBytesHoldsAndLeavesTheRestToOthers(char workload, double rate) {
    disk.shares.put("capped", new Share(100, 0, 1, rate, ""));
    disk.start(workload, "capped", 4);
    disk.start('S', "other", 1);
    disk.run(10_000);

    disk.run(120_000);

    assertThat(disk.bytes.get("capped") / 120.0).isCloseTo(rate, withinPercentage(6));
    assertThat(seconds("capped") + seconds("other")).isGreaterThan(118);
    assertThat(disk.longestWait.get("capped")).isLessThan(12_000_000_000L);
  }

  @Test
  void aThrottleSlowsRunningWorkUntilItIsLiftedAndChangesNoWeight() {
    disk.shares.put("job", new Share(3, 0.5, 1));
    groups.put("job", List.of());
    groups.put("other", List.of());
    run('S');
    limits.put("job", List.of(Level.limit("job", new Share(1, 0, 0.1))));
    divide();

    disk.run(3_000);
    disk.run(60_000);
    assertThat(seconds("job")).isCloseTo(6, withinPercentage(6));

    limits.put("job", List.of(Level.limit("job", new Share(1, 0, 0.9))));
    divide();
    disk.run(5_000);
    disk.run(60_000);
    assertThat(seconds("job")).isCloseTo(45, withinPercentage(4));
  }

  private void divide() {
    Map<String, List<Level>> present = Map.copyOf(limits);
    disk.scheduler.configure(
        disk.ruled(false)
            .within(id -> groups.getOrDefault(id.name(), List.of()))
            .limitedBy(id -> present.getOrDefault(id.name(), List.of())),
        disk.now);
  }

  private void run(char workload) {
    divide();
    groups.keySet().forEach(job -> disk.start(workload, job, workload == 'S' ? 2 : 8));
    disk.run(5_000);
    disk.run(60_000);
  }

  private double seconds(String prefix) {
    return disk.diskNanos.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .mapToDouble(disk::seconds)
        .sum();
  }

  private static Level group(String name, double weight) {
    return Level.group(name, new Share(weight, 0, 1));
  }
}
