package dev.headway.bench.parity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.Counters;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ParityTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  private final ParityScenario scenario = new ParityScenario(List.of());

  /** Two seconds in which the clients moved 8,192,000 bytes. */
  private static ArmResult pass(
      String arm, Row row, long kernelBytes, long rawBytes, String agent) {
    Counters counted =
        Counters.parse("nanos 2000000000\nbytes 8192000\nall_bytes 10000000\ncut_off 0");
    Window window =
        new Window(
            0,
            1,
            Counters.parse("read_bytes " + kernelBytes),
            Counters.parse("idle 1\nsteal 0\ntotal 2"),
            Counters.NONE,
            Counters.parse(agent));
    return ArmRun.findings(ParityScenario.arm(arm), row, counted, window, rawBytes).result();
  }

  private static ArmResult arm(String name, double burst, double random, boolean randomIsSound) {
    Map<String, Object> figures =
        Map.of(
            "burst", Map.of("speed", burst),
            "random", Map.of("speed", random, "ran_as_claimed", randomIsSound));
    return new ArmResult(name, "", figures, List.of());
  }

  @Test
  void rowsArePickedByNameAndKeepTheirOrder() {
    assertThat(Row.named(List.of())).containsExactly(Row.values());
    assertThat(Row.named(List.of("hsync", " One-Stream", "hsync")))
        .containsExactly(Row.ONE_STREAM, Row.HSYNC);
    assertThatThrownBy(() -> new ParityScenario(List.of("fsync")))
        .hasMessageStartingWith("there is no row 'fsync': use any of one-stream, four-streams,");
  }

  @Test
  void headwayStandsForTheThreePriorities() {
    assertThat(scenario.select(List.of("headway"), true))
        .extracting(Arm::name)
        .containsExactly("high", "normal", "low");
  }

  @Test
  void scansStayInsideTheirFile() {
    assertThat(RowLoad.offsets(10, 2, 4)).containsExactly(0, 4, 8);
    assertThat(RowLoad.offsets(9, 2, 4)).containsExactly(0, 4);
    assertThat(RowLoad.offsets(6, 2, -2)).containsExactly(4, 2, 0);
  }

  @Test
  void aSpeedIsInItsRowsUnit() {
    assertThat(pass("stock", Row.HSYNC, 0, 0, "").figure("speed")).hasValue(1000);
    assertThat(pass("stock", Row.BURST, 0, 0, "").figure("speed")).hasValue(4.096);
  }

  @Test
  void readsMustComeFromTheDisk() {
    assertThat(pass("stock", Row.STRIDED, 9_500_000, 0, "").ranAsClaimed()).isTrue();
    assertThat(pass("stock", Row.STRIDED, 5_000_000, 0, "").notes())
        .containsExactly("did not run as it claims: the disks read 0.50 bytes for each byte");
    String raw = "HighReads 9\nSgioCommands 9";
    assertThat(pass("high", Row.STRIDED, 0, 9_500_000, raw).ranAsClaimed()).isTrue();
    assertThat(pass("high", Row.STRIDED, 0, 5_000_000, raw).ranAsClaimed()).isFalse();
  }

  @Test
  void theArmsPriorityMustReachTheDataNode() {
    assertThat(pass("low", Row.BURST, 0, 0, "LowWrites 3").ranAsClaimed()).isTrue();
    assertThat(pass("low", Row.BURST, 0, 0, "NormalWrites 3").notes())
        .containsExactly("did not run as it claims: LowWrites did not grow");
  }

  @Test
  void aRowInDoubtLeavesTheOtherRowsCompared() {
    List<ArmResult> marked = List.of(arm("high", 100, 900, false), arm("low", 180, 50, true));
    List<ArmResult> arms = new ArrayList<>(List.of(arm("stock", 200, 100, true)));
    arms.add(new ArmResult("headway", "", ParityScenario.slowest(marked), List.of()));
    arms.addAll(marked);

    assertThat(scenario.layout().tables(arms).get(0).rows())
        .containsExactly(
            List.of("burst MB/s", "200.0", "100.0", "50", "100.0", "50", "180.0", "90"),
            List.of("random reads/s", "100.0", "50.0", "-", "900.0", "-", "50.0", "50"));
  }

  @Test
  void aFailureIsCountedAndTheOtherThreadsGoOn() throws InterruptedException {
    Pass pass = new Pass();
    pass.once(
        () -> {
          throw new IOException("a failure that this test makes");
        });
    pass.once(() -> pass.bytes.add(7));

    Counters counted = pass.run(Duration.ZERO, LONG, LONG);

    assertThat(counted.values()).containsEntry("errors", 1L).containsEntry("bytes", 7L);
    assertThat(pass.cutOff()).isFalse();
  }

  @Test
  void aCallThatNeverReturnsIsCutOffAndIsNoError() throws InterruptedException {
    Pass pass = new Pass();
    CountDownLatch interrupted = new CountDownLatch(1);
    pass.once(
        () -> {
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            interrupted.countDown();
            throw new InterruptedIOException();
          }
        });

    pass.run(Duration.ZERO, Duration.ZERO, Duration.ZERO);

    interrupted.await();
    assertThat(pass.cutOff()).isTrue();
    assertThat(pass.totals().get("errors")).isZero();
  }
}
