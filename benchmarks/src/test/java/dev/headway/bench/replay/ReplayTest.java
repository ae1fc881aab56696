package dev.headway.bench.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.DriveKind;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.policy.Request;
import dev.headway.bench.replay.trace.Operation;
import dev.headway.bench.replay.trace.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class ReplayTest {
  private static final Path TOOLS = Path.of("src/test/resources/traces/tools");

  @TempDir Path folder;
  private DriveKind drive = DriveKind.SATA;

  private JsonNode replay(Path trace, Integer capacityGib) throws IOException {
    Path out = folder.resolve("out");
    new Replay(
            List.of(trace),
            List.of(Policies.values()),
            null,
            Units.UNNAMED,
            128,
            drive,
            capacityGib,
            out)
        .run(new Progress(new PrintWriter(Writer.nullWriter())));
    return new ObjectMapper().readTree(out.resolve("result.json").toFile());
  }

  private JsonNode replay(String text) throws IOException {
    return replay(Files.writeString(folder.resolve("trace"), text), null);
  }

  @ParameterizedTest
  @CsvSource({"no-cache, 0.75", "network, 0.45"})
  void oneSequentialStreamCostsItsTransferTimeUnderEveryPolicy(String kind, double seconds)
      throws IOException {
    drive = DriveKind.named(kind);
    StringBuilder trace = new StringBuilder("time_ms,op,offset,size\n");
    for (int i = 0; i < 1000; i++) {
      trace.append(2 * i + ",R," + 180_000 * i + ",180000\n");
    }
    JsonNode result = replay(trace.toString());
    assertThat(result.get("format").asInt()).isEqualTo(1);
    assertThat(result.get("scenario").asText()).isEqualTo("replay");
    assertThat(result.get("device").asText()).isEqualTo("modelled");
    assertThat(result.at("/setup/drive").asText()).isEqualTo(kind);
    assertThat(folder.resolve("out/report.html")).content().contains(drive.description());
    for (Policies policy : Policies.values()) {
      JsonNode arm = result.get("arms").get(policy.label());
      assertThat(arm.get("requests").asLong()).isEqualTo(1000);
      assertThat(arm.get("bytes").asLong()).isEqualTo(180_000_000);
      assertThat(arm.get("disk_seconds").asDouble()).isEqualTo(seconds);
      assertThat(arm.get("seeks").asLong()).isZero();
    }
  }

  @Test
  void aCachedWriteEndsAtOnceAndItsWayToThePlatterStillCounts() throws IOException {
    String farWrite = "time_ms,op,offset,size\n0,W," + (60L << 30) + ",4096\n";
    JsonNode cached = replay(farWrite).at("/arms/noop");
    drive = DriveKind.NO_CACHE;
    JsonNode direct = replay(farWrite).at("/arms/noop");

    assertThat(cached.get("write_max_ms").asDouble()).isLessThan(0.1);
    assertThat(direct.get("write_max_ms").asDouble()).isGreaterThan(14);
    assertThat(cached.get("disk_seconds").asDouble()).isGreaterThan(0.014);
    assertThat(cached.get("seeks").asLong()).isOne();
  }

  @ParameterizedTest
  @FieldSource("dev.headway.bench.batch.JobKind#EXAMPLES")
  void anExcerptOfARealJobIsServedWholeAndBidSeeksNoMoreThanNoop(JobKind job) throws IOException {
    Path excerpt = Path.of("src/test/resources/traces", job.label() + ".blkparse");
    LongSummaryStatistics bytes =
        Pattern.compile(" \\+ (\\d+) ")
            .matcher(Files.readString(excerpt))
            .results()
            .mapToLong(sectors -> 512 * Long.parseLong(sectors.group(1)))
            .summaryStatistics();

    JsonNode cached = replay(excerpt, null).get("arms");
    // The BID paper's drive. A write cache sorts writes itself, whatever the policy.
    drive = DriveKind.NO_CACHE;
    JsonNode arms = replay(excerpt, null).get("arms");

    assertThat(arms).hasSize(Policies.values().length).hasSameSizeAs(cached);
    for (JsonNode arm : cached) {
      assertThat(arm.get("bytes").asLong()).isEqualTo(bytes.getSum());
    }
    for (JsonNode arm : arms) {
      assertThat(arm.get("requests").asLong()).isEqualTo(bytes.getCount());
      assertThat(arm.get("bytes").asLong()).isEqualTo(bytes.getSum());
      long onDisk = bytes.getSum() - arm.get("ssd_bytes").asLong();
      assertThat(arm.get("disk_seconds").asDouble()).isGreaterThan(onDisk / 240e6);
    }
    assertThat(arms.at("/bid/seeks").asLong()).isBetween(1L, arms.at("/noop/seeks").asLong());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          biosnoop.txt           | 2 | 1 | 659456 | 524288 | 1     | its C events were replayed
          ftrace.txt             | 1 | 1 | 655360 | 524288 | 0.5   |
          negative-time.blkparse | 2 | 3 | 24576  | 16384  | 1.02  | read as times just before 0
          short-ns.disksim       | 4 | 1 | 49152  | 8192   | 0.001 | read as ns, since
          long-ns.disksim        | 2 | 1 | 24576  | 8192   | 400   | To choose, give --time-unit
          sdx                    | 6 | 0 | 24576  | 0      | 1     | sdx.blktrace.2 is missing.
          sectors-no-unit.csv    | 2 | 1 | 659456 | 524288 | 0.002 | Sizes have no unit, and were read as sectors
          systor-blank-op.csv    | 1 | 1 | 69632  | 4096   | 1     | 1 row with no operation was left out
          """)
  void aToolsOwnOutputGivesItsRequestsAndSaysWhatWasAssumed(
      String name, int reads, int writes, long bytes, long written, double seconds, String note)
      throws IOException {
    JsonNode result = replay(TOOLS.resolve(name), null);

    assertThat(Stream.of("reads", "writes", "bytes", "written_bytes"))
        .map(figure -> result.at("/arms/noop/" + figure).asLong())
        .containsExactly((long) reads, (long) writes, bytes, written);
    assertThat(result.at("/setup/trace_seconds").asDouble())
        .isCloseTo(seconds, withinPercentage(0.1));
    assertThat(result.get("notes").toString()).contains(note == null ? "[]" : note);
  }

  @Test
  void diskSimRowsInNanosecondsFareAsUnderAHeaderThatSaysSo() throws IOException {
    drive = DriveKind.NETWORK;
    String rows = Files.readString(TOOLS.resolve("short-ns.disksim"));

    JsonNode arms = replay(rows).get("arms");

    assertThat(arms)
        .isEqualTo(replay("time_ns device lba size_sectors is_read\n" + rows).get("arms"));
    // All five come within 1 ms, and each takes 4 ms.
    assertThat(arms.at("/noop/elapsed_seconds").asDouble()).isEqualTo(0.02);
    assertThat(arms.at("/noop/read_mean_ms").asDouble()).isEqualTo(11.592);
  }

  @Test
  void hybridKeepsScatteredWritesAndTheirReadsOffTheDisk() throws IOException {
    StringBuilder trace = new StringBuilder("time_ms,pid,op,offset,size\n");
    for (long i = 0; i < 40; i++) {
      trace.append(10 * i + ",1,W," + 450_000 * i + ",450000\n");
      trace.append(10 * i + ",2,W," + ((i + 1) << 30) + ",4096\n");
      trace.append(20_000 + i + ",3,R," + ((i + 1) << 30) + ",4096\n");
    }
    JsonNode arms = replay(trace.toString()).get("arms");
    assertThat(arms.at("/bid/ssd_bytes").asLong()).isZero();
    assertThat(arms.at("/bid/seeks").asLong()).isGreaterThan(70);
    assertThat(arms.at("/bid-hybrid/ssd_bytes").asLong()).isEqualTo(40 * 4096);
    assertThat(arms.at("/bid-hybrid/requests").asLong()).isEqualTo(120);
    assertThat(arms.at("/bid-hybrid/seeks").asLong()).isZero();
    // 18 MB at 240 MB/s, and a wait for the sector whenever the cache starts to write.
    assertThat(arms.at("/bid-hybrid/disk_seconds").asDouble()).isBetween(0.075, 0.085);
  }

  @Test
  void theReportHasTwoPlotsForEachPolicyAndKeepsATracesTextAsText() throws IOException {
    replay("<script>alert(1)</script>\n0,0,512,r,0\n");
    String page = Files.readString(folder.resolve("out/report.html"));
    assertThat(page.split("<svg")).hasSize(2 * Policies.values().length + 1);
    assertThat(page.replace("xmlns='http://www.w3.org/2000/svg'", ""))
        .contains("&lt;script&gt;", "modelled drive")
        .doesNotContain("<script", "http", "NaN", "Infinity");
  }

  @Test
  void anUnreadableTraceLeavesTheLastResults() throws IOException {
    replay("0,0,512,r,0\n");
    assertThatIllegalArgumentException().isThrownBy(() -> replay("0,0,512,r,0\n0,0,"));
    assertThat(folder.resolve("out/result.json")).isNotEmptyFile();
  }

  @Test
  void theDriveGrowsToHoldTheTraceUnlessItsSizeIsGiven() throws IOException {
    assertThat(replay("0,4194304000,512,r,0\n").at("/setup/capacity_gib").asInt()).isEqualTo(2001);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> replay(folder.resolve("trace"), 2000))
        .withMessageContaining("at least 2001 GiB");
  }

  @Test
  void aPlotStaysSmallHoweverLongTheTrace() {
    HeadPlot plot = new HeadPlot(0, 1L << 40, 512 * 50_000, 1000);
    Random random = new Random(1);
    for (long i = 0; i < 50_000; i++) {
      Operation operation = i % 2 == 0 ? Operation.READ : Operation.WRITE;
      Request request = new Request(i, 1, operation, random.nextLong(1L << 40), 512, 0);
      plot.served(request, i * 100_000, i * 100_000 + 1);
    }
    assertThat(plot.plots("noop").stream().mapToInt(each -> each.svg().length()).sum())
        .isBetween(50_000, 300_000);
  }
}
