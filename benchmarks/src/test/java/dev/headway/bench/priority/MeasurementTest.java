package dev.headway.bench.priority;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Samples;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasurementTest {
  private static ArmResult measure(String name, String agent, long tableRuns) {
    return measure(name, agent, tableRuns, 0);
  }

  private static ArmResult measure(String name, String agent, long tableRuns, long lostBytes) {
    return measure(name, agent, tableRuns, lostBytes, "", "");
  }

  private static Counters counters(String text) {
    return Counters.parse(text.replace(';', '\n'));
  }

  private static ArmResult measure(
      String name, String agent, long tableRuns, long lostBytes, String model, String disturbed) {
    PriorityArm arm = new PriorityScenario().select(List.of(name), true).get(0);
    Window window =
        new Window(
            0,
            10_000_000_000L,
            Counters.parse("read_commands 9000\nread_bytes 1030000000\nwritten_bytes 200000000"),
            Counters.parse("total 1000\nidle 500\nsteal 10"),
            counters(model),
            counters(agent));
    Samples samples = new Samples(Collections.nCopies(300, 20.0), 0, 10);
    Findings found = new Findings(arm);
    new Measurement(
            arm,
            arm.plan(true),
            samples,
            window,
            new Cached(30_000_000, tableRuns),
            lostBytes,
            counters(disturbed))
        .describe(found);
    return found.result();
  }

  @Test
  void bulkIsTheDevicesBytesLessTheTables() {
    assertThat(measure("stock", "", 300).figures())
        .containsEntry("bulk_mb_s", 120.0)
        .containsEntry("bulk_read_mb_s", 100.0)
        .containsEntry("bulk_write_mb_s", 20.0)
        .containsEntry("disk_commands_per_read", 1.0)
        .containsEntry("cpu_steal_percent", 1.0);
  }

  @ParameterizedTest
  @CsvSource({
    "stock, '', 300, ''",
    "stock, '', 30, 0.10 disk commands",
    "headway, '', 300, not at work",
    "headway, HighReads 300;SgioCommands 300;TurnReadBytes 1, 0, ''",
    "headway, HighReads 0;TurnReadBytes 1, 300, HighReads is 0",
    "headway, HighReads 300, 300, took no turns",
    "headway, HighReads 300;TurnReadBytes 1;Faults 2, 300, 2 faults",
    "sgio-only, HighReads 300;PlainReads 300, 300, SgioReads is 0",
    "ioprio, HighReads 300;KernelReads 300, 300, ''",
    "untagged, NormalReads 300;HighReads 300;TurnReadBytes 1, 300, nothing was tagged",
  })
  void saysWhenAnArmDidNotRunAsItClaims(String arm, String agent, long tableRuns, String note) {
    ArmResult result = measure(arm, agent, tableRuns);

    assertThat(result.figures()).containsEntry("ran_as_claimed", note.isEmpty());
    assertThat(String.join("", result.notes())).contains(note);
    assertThat(result.notes()).hasSize(note.isEmpty() ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource({
    "plain-hsync, hsyncs 99, true, ''",
    "plain-hsync, hsyncs 40, true, only 40 of 100 hsyncs",
    "plain-sync, syncs 1, true, ''",
    "plain-sync, syncs 0, false, none of the syncs",
    "plain-pressure, memory_limit_hits 9;dirty_pages_met_by_reclaim 9, true, ''",
    "plain-pressure, memory_limit_hits 9;dirty_pages_met_by_reclaim 0, true, no dirty page",
    "plain-pressure, memory_limit_hits 0;dirty_pages_met_by_reclaim 9, false, never reached",
  })
  void saysWhenADisturbanceFellShort(String arm, String counts, boolean claimed, String note) {
    ArmResult result =
        measure(arm, "HighReads 300;PlainReads 300;TurnReadBytes 1", 300, 0, "", counts);

    assertThat(result.figures()).containsAllEntriesOf(counters(counts).values());
    assertThat(result.ranAsClaimed()).isEqualTo(claimed);
    assertThat(String.join("", result.notes())).contains(note);
    assertThat(result.notes()).hasSize(note.isEmpty() ? 0 : 1);
  }

  @Test
  void onlyAModelledDriveCountsPriorityCommands() {
    assertThat(measure("headway", "", 0, 0, "priority_commands 270", "").figures())
        .containsEntry("priority_commands_per_read", 0.9);
    assertThat(measure("headway", "", 0).figures()).doesNotContainKey("priority_commands_per_read");
  }

  @Test
  void theLongArmsKeepTheirLengthInAQuickRun() {
    assertThat(new PriorityScenario().select(List.of("idle-long", "plain-long"), true))
        .extracting(arm -> arm.plan(true).operations())
        .containsExactly(2000, 2000);
  }

  @Test
  void cachedReadsAreNotClaimedIfTheTableLeftTheCache() {
    assertThat(measure("stock-zipfian", "", 0, 4096).figures())
        .containsEntry("ran_as_claimed", false)
        .doesNotContainKey("disk_commands_per_read");
  }

  @Test
  void everyArmHasEnoughOperations() {
    assertThat(PriorityArm.ALL).allMatch(arm -> arm.plan(true).operations() >= 300);
    assertThat(new PriorityScenario().select(List.of(), true))
        .hasSize(8)
        .allMatch(arm -> arm.plan(false).operations() == 1000);
  }

  @Test
  void dirtyPagesAreSteadyOnceTheyStopSettingPeaks() {
    assertThat(BulkLoad.steady(mib(LongStream.range(0, 20).map(s -> 100 * s)))).isFalse();
    assertThat(BulkLoad.steady(mib(LongStream.range(0, 20).map(s -> s % 3 * 200)))).isTrue();
    assertThat(BulkLoad.steady(mib(LongStream.of(0, 0, 0)))).isFalse();
  }

  private static List<Long> mib(LongStream readings) {
    return readings.map(mib -> mib << 20).boxed().toList();
  }
}
