package dev.headway.bench.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.Counters;
import dev.headway.bench.DriveKind;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.sync.Schedule.Entry;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void burstsAreTheSameEachTimeAndHaveTheStatedRatesAndSizes() throws IOException {
    Schedule schedule = Schedule.bursts(MINUTE);
    List<Entry> entries = schedule.entries();

    assertThat(Schedule.read(schedule.write(folder.resolve("s"))))
        .isEqualTo(Schedule.bursts(MINUTE));
    assertThat(entries.size() / 60).isBetween(480, 520);
    assertThat(entries).allMatch(entry -> entry.bytes() >= 4096 && entry.bytes() <= 65536);
    long busySlots = entries.stream().map(e -> e.timeNanos() / 10_000_000).distinct().count();
    assertThat(busySlots / 6000.0).isBetween(0.25, 0.3);
  }

  @Test
  void aTraceGivesItsWritesAndSaysWhatWasLeftOut() throws IOException {
    Path trace = trace("1.0,R,0,4096", "2.0,W,0,8192", "2.5,W,8192,9999360", "99.0,W,0,512");
    List<String> notes = new ArrayList<>();

    assertThat(Schedule.of(trace, MINUTE, notes::add).entries())
        .containsExactly(new Entry(0, 8192), new Entry(500_000_000, Schedule.MOST_RECORD_BYTES));
    assertThat(notes)
        .anyMatch(note -> note.contains("first 2 writes"))
        .anyMatch(note -> note.contains("1 of the trace's writes were shortened"));
  }

  @Test
  void aTraceWithNoWritesIsRefused() throws IOException {
    Path trace = trace("1.0,R,0,4096");
    assertThatThrownBy(() -> Schedule.of(trace, MINUTE, note -> {}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has no writes");
  }

  @Test
  void adviceOnATraceNamesNoOptionOfReplayAndCanBeFollowed() throws IOException {
    String rows = "\n1.5,W,7,8,a\n2.5,W,9,4096,b\n";
    Path file = Files.writeString(folder.resolve("t.csv"), "time,op,offset,size,device" + rows);
    List<String> notes = new ArrayList<>();
    Schedule.of(file, MINUTE, notes::add);
    assertThat(String.join(" ", notes))
        .contains("time_us", "size_sectors", "offset_sectors", "keep only the rows of one of")
        .doesNotContain("--");

    Files.writeString(file, "time_us,op,offset_sectors,size_sectors,device" + rows);
    assertThat(Schedule.of(file, MINUTE, note -> {}).entries())
        .containsExactly(new Entry(0, 4096), new Entry(1000, 2 << 20));

    Files.writeString(file, "time,op,offset,size\n0,W,0,512\n5000000,W,512,512\n");
    assertThatThrownBy(() -> Schedule.of(file, MINUTE, note -> {}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("apart: name the column like time_us");
  }

  @Test
  void aKindOfDriveThatHasNoWriteBufferIsRefused() {
    BenchOptions options =
        new BenchOptions(
            List.of(), null, null, DriveKind.NETWORK, null, List.of(), Map.of(), true, folder);
    assertThatThrownBy(() -> new SyncScenario(null, 1).needs(options, SyncArm.ALL))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("--drive network", "leave --drive out");
  }

  @Test
  void armsAreComparedOnlyIfTheyDidTheSameWorkThroughTheJournal() {
    Map<String, Long> journal =
        Map.of("JournalSyncs", 10L, "JournalPredictions", 8L, "JournalMispredictions", 2L);
    ArmResult steered = result("mios-e", 1000, 1.0, 300, journal);
    List<ArmResult> arms =
        List.of(
            result("stock", 3, 40.0, 0, Map.of()),
            result("ssd-log", 1000, 2.0, 1000, journal),
            result("mios-d", 999, 1.0, 900, journal),
            steered);

    assertThat(steered.figure("prediction_accuracy")).hasValue(0.75);
    assertThat(result("ssd-log", 1000, 2.0, 0, Map.of("Faults", 0L)).ranAsClaimed()).isFalse();
    assertThat(new SyncScenario(null, 1).layout().comparisons(arms))
        .containsExactly(
            "ssd-log against stock: mean 20x lower",
            "mios-e against ssd-log: SSD 3.33x lower, mean 0.50x, p99 0.50x");
  }

  private Path trace(String... lines) throws IOException {
    String text = "time_s,op,offset_bytes,size_bytes\n" + String.join("\n", lines) + "\n";
    return Files.writeString(folder.resolve("trace.csv"), text);
  }

  private static ArmResult result(
      String name, int syncs, double millis, long ssdBytes, Map<String, Long> agent) {
    SyncArm arm = new SyncScenario(null, 1).select(List.of(name), false).get(0);
    Counters cpu = new Counters(Map.of("idle", 1L, "steal", 0L, "total", 2L));
    Window window = new Window(0, 1, Counters.NONE, cpu, Counters.NONE, new Counters(agent));
    Samples samples = new Samples(Collections.nCopies(syncs, millis), 0, 0);
    Findings found = new Findings(arm);
    found.put("ssd_bytes", ssdBytes);
    arm.describe(found, 1000, samples, window);
    return found.result();
  }
}
