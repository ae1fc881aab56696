package dev.headway.bench.shares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.LinuxFile.Extent;
import dev.headway.bench.load.Stream;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.load.StreamLog.Tick;
import dev.headway.bench.report.ArmResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
  private static final long SECOND = 1_000_000_000;
  private static final long MB = 1_000_000;
  private static final SharesScenario SCENARIO = new SharesScenario();
  private static final int[] FIRST_STREAM = {0, 3, 5};
  private static final List<ArmResult> ALONE =
      List.of(
          new ArmResult("alone-r", "", Map.of("mb_s", 10.0), List.of()),
          new ArmResult("alone-l", "", Map.of("mb_s", 20.0), List.of()));

  private final List<Command> trace = new ArrayList<>();
  private final List<Tick> ticks = new ArrayList<>();

  private static SharesArm arm(String name) {
    return SharesArm.ALL.stream().filter(arm -> arm.name().equals(name)).findFirst().orElseThrow();
  }

  /** In a 10 s window, each tenant reads 20 MB in this many seconds of the disk's time. */
  private void window(int number, int... diskSeconds) {
    long at = (10L * number + 5) * SECOND;
    for (int tenant = 0; tenant < diskSeconds.length; tenant++) {
      trace.add(new Command(at, diskSeconds[tenant] * SECOND, tenant * MB, 20 * MB, false, true));
      ticks.add(new Tick(FIRST_STREAM[tenant], at, 20 * MB, 0));
    }
  }

  private ArmResult result(String name, List<ArmResult> earlier) {
    List<List<Command>> reads =
        IntStream.range(0, 3)
            .mapToObj(i -> new Footprint(List.of(new Extent(i * MB, MB))).reads(trace))
            .toList();
    Findings found = new Findings(arm(name));
    new Measurement(arm(name), 0, 20, trace, reads, new StreamLog(ticks)).describe(found, earlier);
    return found.result();
  }

  @Test
  void fairnessIsOfDiskTimeInTheWorstWindow() {
    window(-1, 9, 0, 0);
    window(0, 1, 3, 5);
    window(1, 3, 3, 3);

    ArmResult result = result("stock-rll", ALONE);

    assertThat(result.ranAsClaimed()).isTrue();
    assertThat(result.figure("fairness").orElseThrow()).isCloseTo(4 / 9.0, within(1e-9));
    assertThat(result.figure("fairness_overall").orElseThrow()).isCloseTo(2 / 9.0, within(1e-9));
    assertThat(result.figure("efficiency").orElseThrow()).isCloseTo(0.2 + 0.1 + 0.1, within(1e-9));
    assertThat(result.figure("disk_busy_percent").orElseThrow()).isCloseTo(90, within(1e-9));
    assertThat(result.figure("seeks")).hasValue(6);
    assertThat(SCENARIO.layout().plots(List.of(result), "the modelled drive").get(0).svg())
        .contains("modelled drive", "285.5,160.0 317.8,160.0", "d='M124 160.0H770'");
  }

  @Test
  void readsFromTheCacheOrAnotherUserOfTheDiskSpoilAnArm() {
    window(0, 1, 3, 5);
    ticks.add(new Tick(4, SECOND, 20 * MB, 0));
    trace.add(new Command(SECOND, SECOND, 9 * MB, MB, false, true));

    ArmResult result = result("stock-rll", ALONE);

    assertThat(result.ranAsClaimed()).isFalse();
    assertThat(String.join("\n", result.notes()))
        .contains("50% of what middle read", "something else");
  }

  @Test
  void aFloorIsSetAgainstWhatItsTenantReceived() {
    window(0, 2, 2, 4);
    window(1, 2, 2, 4);

    ArmResult result = result("headway-floor", List.of());

    assertThat(result.figure("floor.received_percent")).hasValue(25);
    assertThat(result.figure("floor.received_of_elapsed_percent")).hasValue(20);
    assertThat(result.figure("efficiency")).isEmpty();
    assertThat(result.figure("floor.wanted_percent")).hasValue(60);
    assertThat(result.ranAsClaimed()).isTrue();
    assertThat(arm("headway-floor").settings().values())
        .containsExactly("light weight=1, middle weight=3 floor=60%, heavy weight=5");
  }

  @Test
  void aMixWithNoRunAloneIsInDoubt() {
    window(0, 1, 3, 5);

    assertThat(result("stock-sss", ALONE).notes()).singleElement().asString().contains("alone");
  }

  @Test
  void theOthersSplitWhatALimitLeaves() {
    assertThat(arm("headway-floor").wanted())
        .containsExactly(new double[] {0.4 / 6, 0.6, 2.0 / 6}, within(1e-9));
    assertThat(arm("headway-cap").wanted())
        .containsExactly(new double[] {0.175, 0.525, 0.3}, within(1e-9));
  }

  @Test
  void theLightestOpensTheMostStreams() {
    assertThat(arm("headway-cap").streams())
        .extracting(Stream::tenant)
        .containsExactly("light", "light", "light", "middle", "middle", "heavy");
    assertThat(arm("stock-sss").streams()).flatExtracting(Stream::files).doesNotHaveDuplicates();
  }

  @Test
  void aMixBringsTheRunsAloneThatItNeeds() {
    assertThat(SCENARIO.select(List.of("headway-rll"), true))
        .extracting(SharesArm::name)
        .containsExactly("alone-r", "alone-l", "headway-rll");
    assertThat(SCENARIO.select(List.of("headway-cap"), true)).hasSize(1);
    assertThat(SCENARIO.select(List.of("stock"), true)).hasSize(7).noneMatch(SharesArm::agent);
  }

  @Test
  void theWorstMixIsTakenForEachFigureApart() {
    List<ArmResult> arms = new ArrayList<>();
    double[][] figures = {{0.01, 0.7}, {0.3, 1.1}, {0.02, 0.95}, {0.03, 0.9}};
    for (double[] mix : figures) {
      String name = SharesArm.mixArm("headway", SharesArm.MIXES.get(arms.size()));
      arms.add(
          new ArmResult(name, "", Map.of("fairness", mix[0], "efficiency", mix[1]), List.of()));
    }

    ArmResult worst = new ArmResult("headway", "", SharesScenario.worst(arms), List.of());

    assertThat(worst.figure("fairness")).hasValue(0.3);
    assertThat(worst.figure("efficiency")).hasValue(0.7);
    assertThat(worst.figure("mixes.LLL.efficiency")).hasValue(0.95);
  }
}
