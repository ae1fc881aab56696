package dev.headway.bench.shortest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.LinuxFile.Extent;
import dev.headway.bench.report.ArmResult;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JobsTest {
  private static final long SECOND = 1_000_000_000;
  private static final long MB = 1_000_000;
  private static final JobsScenario SCENARIO = new JobsScenario();

  @Test
  void timesRunFromEachSubmissionAndTheLastFromTheFirst() {
    ArmResult arm = arm("headway", SECOND, 10 * MB);
    assertThat(arm.figure("short_completion_s")).hasValue(10);
    assertThat(arm.figure("mean_completion_s")).hasValue(15.5);
    assertThat(arm.figure("last_completion_s")).hasValue(21);
    assertThat(arm.series("jobs.short.disk_percent").get(3)).isEqualTo(100);
    assertThat(arm.ranAsClaimed()).isTrue();
    assertThat(SCENARIO.layout().plots(List.of(arm), "<disk>").get(0).svg())
        .contains("short runs", "&lt;disk&gt;");
  }

  @Test
  void anArmWhoseDiskIdledOrMissedBytesIsComparedWithNothing() {
    ArmResult idle = arm("stock", SECOND / 2, 10 * MB);
    assertThat(idle.notes()).singleElement().asString().contains("the disk was not the limit");
    assertThat(arm("stock", SECOND, 11 * MB).notes())
        .allMatch(note -> note.contains("before its output"))
        .hasSize(2);

    ArmResult headway = arm("headway", SECOND, 10 * MB);
    assertThat(SCENARIO.layout().comparisons(List.of(idle, headway))).isEmpty();
    assertThat(SCENARIO.layout().comparisons(List.of(arm("stock", SECOND, 10 * MB), headway)))
        .hasSize(1);
  }

  @Test
  void aSortBeginsWithItsFirstReadAndItsSpillsAreCountedApart() {
    List<Command> all =
        LongStream.range(0, 4)
            .mapToObj(s -> new Command(s * SECOND + 1, SECOND, s * MB, MB, s > 0, false))
            .toList();
    Measurement.Outcome sort =
        new Measurement.Outcome("short", MB, 0, 4 * SECOND, all.subList(0, 1), all.subList(3, 4));
    Findings found = new Findings(SCENARIO.select(List.of("stock-spill"), true).get(0));
    new Measurement(List.of(sort), all, 0).describe(found);

    assertThat(found.result().figure("writing_s")).hasValue(3);
    assertThat(found.result().figure("other_written_mb")).hasValue(2);
  }

  @Test
  void aWriteToAPlaceThatWasLaterReusedIsNotTheJobs() {
    Command deleted = new Command(1, 1, 4096, 4096, true, false);
    Command own = new Command(2, 1, 0, 16384, true, false);
    assertThat(new Footprint(List.of(new Extent(0, 16384))).writes(List.of(deleted, own)))
        .containsExactly(own);
  }

  /**
   * The disk writes a megabyte each second: the long job's first and last, and the short one's
   * between.
   */
  private static ArmResult arm(String name, long serviceNanos, long jobBytes) {
    List<Command> all =
        LongStream.rangeClosed(0, 19)
            .mapToObj(s -> new Command(s * SECOND + 1, serviceNanos, s * MB, MB, true, false))
            .toList();
    List<Command> shorts = all.subList(1, 11);
    List<Command> longs = all.stream().filter(command -> !shorts.contains(command)).toList();
    List<Measurement.Outcome> jobs =
        List.of(
            new Measurement.Outcome("long", jobBytes, 0, 21 * SECOND, List.of(), longs),
            new Measurement.Outcome("short", jobBytes, SECOND, 11 * SECOND, List.of(), shorts));
    Findings found = new Findings(SCENARIO.select(List.of(name), true).get(0));
    new Measurement(jobs, all, 0).describe(found);
    return found.result();
  }
}
