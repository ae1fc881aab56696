package dev.headway.bench.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Counters;
import dev.headway.bench.bulk.SmallReaders.Outcome;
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
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BulkTest {
  private static final long SECOND = 1_000_000_000;
  private static final long MB = 1_000_000;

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
    Arm arm = Arm.select(List.of("stock-beside-16"), true).get(0);
    return new Measurement(
            arm, 128, 0, window, Optional.of(List.of(pread, pread)), log, List.of(preads))
        .result(List.of());
  }

  private static ArmResult arm(String name, double speed, boolean sound) {
    return new ArmResult(name, "", Map.of("bulk_mb_s", speed, "ran_as_claimed", sound), List.of());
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
    assertThat(result.figure("preads.p99_ms")).hasValue(3000);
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
    ArmResult small = arm("stock-128k", 100, true);
    ArmResult stock =
        BulkScenario.betterStock(List.of(small, arm("stock-4m", 125, true))).orElseThrow();

    assertThat(BulkScenario.betterStock(List.of(small))).isEmpty();
    assertThat(
            new BulkLayout()
                .comparisons(
                    List.of(arm("one-stream", 200, true), stock, arm("headway", 150, true))))
        .containsExactly("headway: bulk 75.0% of one-stream", "headway: bulk 120.0% of stock");
  }

  @Test
  void stockIsNoBaselineIfEitherRunIsInDoubt() {
    ArmResult stock =
        BulkScenario.betterStock(List.of(arm("stock-128k", 100, true), arm("stock-4m", 90, false)))
            .orElseThrow();

    assertThat(new BulkLayout().comparisons(List.of(stock, arm("headway", 150, true)))).isEmpty();
  }

  @Test
  void theNameStockRunsBothReadaheadsOrElseTheDevicesOwn() {
    List<Arm> arms = Arm.select(List.of("stock"), false);

    assertThat(arms).extracting(Arm::name).containsExactly("stock-128k", "stock-4m");
    assertThat(arms.stream().map(Arm::withReadaheadAsItIs).distinct())
        .extracting(Arm::name)
        .containsExactly("stock");
  }
}
