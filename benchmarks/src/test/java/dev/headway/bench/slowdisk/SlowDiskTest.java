package dev.headway.bench.slowdisk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.slowdisk.Measurement.Mark;
import dev.headway.bench.ycsb.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlowDiskTest {
  private static final SlowDiskArm ARM = new SlowDiskArm(SlowDiskArm.Setup.HEADWAY, false);

  /** Gets that are due in the 5 s after the freeze take 20 s, and so end in later stages. */
  @Test
  void aGetCountsInTheStageInWhichItWasDue() {
    List<Operation> gets = new ArrayList<>();
    for (long dueMs = 0; dueMs < Stage.total().toMillis(); dueMs += 50) {
      boolean swallowed =
          dueMs >= Stage.MENDED.end().toMillis() && dueMs < Stage.FREEZING.end().toMillis();
      int ms = swallowed ? 20_000 : 15;
      gets.add(new Operation(false, true, dueMs + ms, ms));
    }
    List<Mark> marks = new ArrayList<>(List.of(mark(0, 0)));
    long elsewhere = 0;
    for (Stage stage : Stage.values()) {
      elsewhere += stage == Stage.FROZEN ? 20 * stage.length.toSeconds() : 0;
      marks.add(mark(stage.end().toMillis(), elsewhere));
    }
    Findings found = new Findings(ARM);

    new Measurement(ARM, gets, marks, Collections.nCopies(marks.size(), 0L)).describe(found);

    ArmResult arm = found.result();
    assertThat(arm.ranAsClaimed()).isTrue();
    assertThat(arm.figure("freezing.p50_ms")).hasValue(20_000);
    assertThat(arm.figure("frozen.p95_ms")).hasValue(15);
    assertThat(arm.figure("frozen.elsewhere_percent")).hasValue(100);
    assertThat(arm.figure("healthy.elsewhere_percent")).hasValue(0);
    assertThat(SlowDiskLayout.layout().plots(List.of(arm), "a drive"))
        .singleElement()
        .satisfies(plot -> assertThat(plot.svg()).contains("headway-quiet", "frozen"));
  }

  private static Mark mark(long atMs, long elsewhere) {
    Counters cpu = new Counters(Map.of("total", atMs, "idle", atMs, "steal", 0L));
    Counters all = new Counters(Map.of("HighReads", atMs / 50));
    return new Mark(
        atMs,
        new Window(atMs * 1_000_000, 0, Counters.NONE, cpu, Counters.NONE, all),
        new Counters(Map.of("HighReads", elsewhere)));
  }
}
