package dev.headway.bench.outside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Counters;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.LinuxFile.Extent;
import dev.headway.bench.interference.Timeline;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Table;
import dev.headway.bench.ycsb.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutsideTest {
  private static final long MB = 1_000_000;
  private static final long SECOND = 1_000_000_000;

  /** A job starts for 10 s, maps for 30 s and reduces for 10 s. YCSB runs before and after too. */
  private static final List<Phase> PHASES =
      List.of(
          new Phase(Phase.Kind.MAP, 10_000, 40_000), new Phase(Phase.Kind.REDUCE, 40_000, 50_000));

  private static final List<Operation> GETS =
      IntStream.range(-100, 600)
          .mapToObj(i -> get(100L * i, i < 100 || i >= 500 ? 1 : i < 400 ? 50 : 10))
          .toList();

  @Test
  void onlyTheTimeOfAJobsTasksCountsAndEachPhaseHasItsOwnGets() {
    ArmResult row = describe(OutsideArm.STOCK, job(1000, 10), Counters.NONE);

    assertThat(row.notes()).isEmpty();
    assertThat(row.figure("seconds")).hasValue(40);
    assertThat(row.figure("samples")).hasValue(400);
    assertThat(row.figure("mean_ms")).hasValue(40);
    assertThat(row.figure("disk_busy_percent")).hasValue(100);
    assertThat(row.figure("bulk_mb_s")).hasValue(100);
    assertThat(row.figure("disk_read_mb")).hasValue(2400);
    assertThat(row.figure("phases.map.p95_ms")).hasValue(50);
    assertThat(row.figure("phases.reduce.mean_ms")).hasValue(10);
    assertThat(row.figure("phases.reduce.p95_ms")).as("too few Gets").isEmpty();
    assertThat(row.figure("phases.shuffle.seconds")).isEmpty();
  }

  @Test
  void aDiskThatWasNotFullIsNoted() {
    ArmResult row = describe(OutsideArm.STOCK, job(500, 10), Counters.NONE);
    assertThat(row.notes()).containsExactly("the disk was only 50% busy");
  }

  @Test
  void cachedGetsAnotherPathOrAJobWithoutTurnsAreComparedWithNothing() {
    Counters noTurns = new Counters(Map.of("HighReads", 500L, "PlainReads", 500L));
    Counters plain = noTurns.plus(new Counters(Map.of("LocalFiles", 9L)));
    assertThat(describe(OutsideArm.HEADWAY, job(1000, 10), noTurns).ranAsClaimed()).isFalse();
    assertThat(describe(OutsideArm.HEADWAY, job(1000, 10), plain).ranAsClaimed()).isTrue();
    assertThat(describe(OutsideArm.HEADWAY, job(1000, 1), plain).ranAsClaimed()).isFalse();
    assertThat(describe(OutsideArm.SGIO, job(1000, 10), plain).ranAsClaimed()).isFalse();
  }

  @Test
  void aProgramsSpeedLeavesOutTheTable() {
    Measurement seen = new Measurement(job(1000, 10), List.of(), Counters.NONE, Counters.NONE);
    assertThat(seen.readMegabytesPerSecond()).isEqualTo(2400.0 / 50);
  }

  @Test
  void partsCountOnlyWhileBothJobsUseTheDiskAndFollowAPlaceThatChangesHands() {
    Parts parts = new Parts();
    List<Command> commands = new ArrayList<>();
    for (long second = 0; second < 30; second++) {
      long now = second * SECOND;
      // The light job's first place goes to the heavy one, after 5 s in which nobody has used it.
      long light = second < 10 ? MB : 2 * MB;
      long heavy = second < 15 ? 3 * MB : MB;
      parts.saw(now, Parts.LIGHT, List.of(new Extent(light, MB), new Extent(0, MB)));
      parts.saw(now, Parts.HEAVY, List.of(new Extent(heavy, MB)));
      commands.add(new Command(now, SECOND / 10, 0, MB, true, true));
      commands.add(new Command(now, SECOND / 10, light, MB, false, true));
      if (second >= 5 && second <= 25) {
        commands.add(new Command(now, SECOND / 5, heavy, 3 * MB, true, true));
      }
    }
    // A small write, long after the heavy job's end.
    commands.add(new Command(29 * SECOND, 1, MB, 4096, true, true));
    Findings found = new Findings(OutsideArm.HEADWAY);
    parts.describe(commands, found);

    assertThat(found.result().figure("both_seconds")).hasValue(20);
    assertThat(found.result().figure("bytes_ratio")).hasValue(3);
    assertThat(found.result().figure("time_ratio")).hasValueCloseTo(2.0, within(1e-9));
  }

  @Test
  void jobsThatNeverMetHaveNoParts() {
    Parts parts = new Parts();
    parts.saw(0, Parts.LIGHT, List.of(new Extent(MB, MB)));
    Findings found = new Findings(OutsideArm.HEADWAY);
    parts.describe(List.of(new Command(SECOND, 1, MB, MB, true, true)), found);
    assertThat(found.result().ranAsClaimed()).isFalse();
  }

  @Test
  void sparksPhasesAreFoundAmongItsLog() {
    assertThat(SparkSort.phases("INFO phase MAP 1 2\nphase SHUFFLE 3 4\nphase OTHER 5 6\n"))
        .containsExactly(new Phase(Phase.Kind.SHUFFLE, 3, 4));
  }

  @Test
  void onlyAProcessAmongWhatIsOutsideCountsAsNamed() throws IOException {
    String status = "{'disks': [{'tenants': [{'name': 'dd'}], 'outside': [{'name': '%s'}]}]}";
    ObjectMapper json = new ObjectMapper().enable(JsonParser.Feature.ALLOW_SINGLE_QUOTES);
    assertThat(Unknown.namesDd(json.readTree(status.formatted("dd")))).isTrue();
    assertThat(Unknown.namesDd(json.readTree(status.formatted("tar")))).isFalse();
  }

  @Test
  void theReportSetsEachRowAgainstIdleAndStock() {
    List<ArmResult> arms =
        List.of(
            sorted("idle", Map.of("samples", 300, "p95_ms", 30.0, "seconds", 30)),
            sorted("stock", Map.of("samples", 300, "p95_ms", 480.0, "job_seconds", 50)),
            sorted("headway", Map.of("samples", 300, "p95_ms", 60.0, "job_seconds", 55)));
    Layout layout = OutsideLayout.create();

    assertThat(layout.comparisons(arms))
        .containsExactly(
            "headway against idle: in sort, p95 2.00x",
            "headway against stock: in sort, p95 8.00x lower, job 1.10x");
    assertThat(layout.tables(arms).stream().map(Table::rows).map(List::size))
        .containsExactly(3, 2, 0, 0, 0, 0);
  }

  private static ArmResult sorted(String arm, Map<String, Object> figures) {
    return new ArmResult(arm, "", Map.of("sort", figures), List.of());
  }

  private static Operation get(long startMs, long latencyMs) {
    return new Operation(false, true, startMs + latencyMs, latencyMs);
  }

  private static ArmResult describe(OutsideArm arm, Timeline timeline, Counters agent) {
    Findings found = new Findings(arm);
    new Measurement(timeline, PHASES, Counters.NONE, agent).describe(arm, GETS, found);
    return found.result();
  }

  /** Each second of its tasks reads 60 MB and writes 40, beside 1 MB of the table. */
  private static Timeline job(long busyMs, long tableCommands) {
    List<Timeline.Slice> slices = new ArrayList<>();
    for (long second = 0; second < 50; second++) {
      long tasks = second < 10 ? 0 : 1;
      Map<String, Long> growth =
          Map.of(
              Timeline.DISK_BUSY_MS,
              tasks * busyMs,
              Timeline.READ_BYTES,
              MB + tasks * 60 * MB,
              Timeline.WRITTEN_BYTES,
              tasks * 40 * MB,
              Timeline.TABLE_BYTES,
              MB,
              Timeline.TABLE_COMMANDS,
              tableCommands,
              "total",
              200L,
              "idle",
              100L,
              "steal",
              0L);
      slices.add(new Timeline.Slice(1000 * second, 1000 * (second + 1), new Counters(growth)));
    }
    return new Timeline(slices);
  }
}
