package dev.headway.bench.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.Counters;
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
  void armsAreComparedOnlyIfTheyDidTheSameWorkThroughTheJournal() {
    Map<String, Long> journal =
        Map.of("JournalSyncs", 10L, "JournalPredictions", 8L, "JournalMispredictions", 2L);
    ArmResult steered = result("mios-e", 10, 1.0, 300, journal);
    List<ArmResult> arms =
        List.of(
            result("stock", 3, 40.0, 0, Map.of()),
            result("ssd-log", 10, 2.0, 1000, journal),
            result("mios-d", 9, 1.0, 900, journal),
            steered);

    assertThat(steered.figure("prediction_accuracy")).hasValue(0.75);
    assertThat(result("ssd-log", 10, 2.0, 0, Map.of("Faults", 0L)).ranAsClaimed()).isFalse();
    assertThat(new SyncLayout().comparisons(arms))
        .containsExactly(
            "ssd-log: mean 20.0x below stock",
            "mios-e: SSD bytes 30%, mean 0.50x and p99 0.50x of ssd-log");
  }

  private Path trace(String... lines) throws IOException {
    String text = "time_s,op,offset_bytes,size_bytes\n" + String.join("\n", lines) + "\n";
    return Files.writeString(folder.resolve("trace.csv"), text);
  }

  private static ArmResult result(
      String name, int syncs, double millis, long ssdBytes, Map<String, Long> agent) {
    Arm arm = Arm.ALL.get(Arm.names().indexOf(name));
    Counters cpu = new Counters(Map.of("idle", 1L, "steal", 0L, "total", 2L));
    Window window = new Window(0, 1, Counters.NONE, cpu, Counters.NONE, new Counters(agent));
    Samples samples = new Samples(Collections.nCopies(syncs, millis), 0, 0);
    return new Measurement(arm, 10, samples, window, ssdBytes).result();
  }
}
