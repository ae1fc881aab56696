package dev.headway.bench.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.bulk.SmallReaders.Outcome;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.LinuxFile.Extent;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.load.StreamLog.Tick;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BulkTest {
  private static final long SECOND = 1_000_000_000;
  private static final long MB = 1_000_000;
  private static final BulkScenario SCENARIO = new BulkScenario();

  /** In 10 s the disk reads 1,010 MB and writes 400. Of the reads, some are two preads'. */
  private static ArmResult measure(long clientMb, long preadBytes) throws IOException {
    Counters device = new Counters(Map.of("read_bytes", 1010 * MB, "written_bytes", 400 * MB));
    Counters cpu = new Counters(Map.of("total", 1L, "idle", 0L, "steal", 0L));
    Window window = new Window(0, 10 * SECOND, device, cpu, Counters.NONE, Counters.NONE);
    Command pread = new Command(SECOND, 0, 0, preadBytes, false, true);
    StreamLog log =
        new StreamLog(
            List.of(
                new Tick(11, 5 * SECOND, clientMb * MB, 2 * SECOND),
                new Tick(12, 6 * SECOND, MB, 3 * SECOND)));
    Samples samples =
        Samples.parse(List.of(Samples.line(true, SECOND), Samples.line(true, 3 * SECOND)));
    Outcome preads =
        new Outcome("preads", 2, 1 << 20, samples, new Footprint(List.of(new Extent(0, MB))));
    BulkArm arm = SCENARIO.select(List.of("stock-beside-16"), true).get(0);
    Findings found = new Findings(arm);
    new Measurement(arm, window, List.of(pread, pread), log, List.of(preads)).describe(found);
    return found.result();
  }

  private static ArmResult arm(String name, double speed) {
    return new ArmResult(name, "", Map.of("bulk_mb_s", speed), List.of());
  }

  @Test
  void theBulkSpeedLeavesOutTheSmallReaders() throws IOException {
    ArmResult result = measure(1000, 5 * MB);

    assertThat(result.ranAsClaimed()).isTrue();
    assertThat(result.figure("bulk_mb_s")).hasValue(140);
    assertThat(result.figure("bulk_write_mb_s")).hasValue(40);
    assertThat(result.figure("longest_wait_s")).hasValue(3);
    assertThat(result.figure("longest_read_wait_s")).hasValue(2);
    assertThat(result.figure("preads.mean_ms")).hasValue(2000);
    assertThat(result.figure("preads.max_ms")).hasValue(3000);
    assertThat(result.figure("preads.p99_ms")).as("two samples are too few").isEmpty();
  }

  @Test
  void readsFromTheCacheSpoilAnArm() throws IOException {
    assertThat(measure(2000, 5 * MB).notes())
        .singleElement()
        .asString()
        .contains("100 of the readers' 200");
    assertThat(measure(1000, 4096).notes()).singleElement().asString().contains("page cache");
  }

  @Test
  void stockIsTheFasterOfItsTwoRuns() {
    Map<String, Object> faster =
        BulkScenario.faster(List.of(arm("stock-128k", 100), arm("stock-4m", 125)));
    ArmResult stock = new ArmResult("stock", "", faster, List.of());

    assertThat(
            SCENARIO
                .layout()
                .comparisons(List.of(arm("one-stream", 200), stock, arm("headway", 150))))
        .containsExactly(
            "headway against one-stream: bulk 0.75x", "headway against stock: bulk 1.20x");
  }

  @Test
  void theBusyArmsRunOnlyIfNamedAndAreComparedWithEachOther() {
    assertThat(SCENARIO.select(List.of(), false)).noneMatch(arm -> arm.name().endsWith("-busy"));
    assertThat(
            SCENARIO.layout().comparisons(List.of(arm("stock-busy", 100), arm("headway-busy", 90))))
        .containsExactly("headway-busy against stock-busy: bulk 0.90x");
  }

  @Test
  void theNameStockRunsBothReadaheadsOrElseTheDevicesOwn() {
    List<BulkArm> arms = SCENARIO.select(List.of("stock"), false);

    assertThat(arms).extracting(BulkArm::name).containsExactly("stock-128k", "stock-4m");
    assertThat(arms.stream().map(BulkArm::withReadaheadAsItIs).distinct())
        .extracting(BulkArm::name)
        .containsExactly("stock");
  }
}
