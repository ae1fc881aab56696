package dev.headway.bench.parity;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.Counters;
import dev.headway.bench.Installation;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Takes one arm's {@link ParityClient} through the rows, each from clean disks and a cold cache.
 */
final class ArmRun {
  /** The JIT compilers need this long, and so does an agent to learn a new disk. */
  private static final int WARM_UP_SECONDS = 25;

  private final BenchRun run;
  private final List<LocalCluster> nodes;
  private final BlockFiles inputs;
  private final Arm arm;
  private final Path counts;
  private final Jvm client;
  private int passes;
  private long errors;

  ArmRun(BenchRun run, List<LocalCluster> nodes, BlockFiles inputs, Arm arm) throws IOException {
    this.run = run;
    this.nodes = nodes;
    this.inputs = inputs;
    this.arm = arm;
    this.counts = run.file("logs", "-last-row.txt");
    List<String> arguments = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER));
    if (arm.agent()) {
      arguments.add("-javaagent:" + Installation.agentJar());
    }
    String priority = arm.agent() ? arm.name() : "normal";
    arguments.addAll(List.of(ParityClient.class.getName(), priority, counts.toString()));
    run.disks().folders().forEach(folder -> arguments.add(folder.toString()));
    Path log = run.file("logs", "-client.log");
    this.client = run.keep(nodes.get(0).startClient("the client", arguments, log));
  }

  void measure(List<Row> rows, Findings found) throws IOException {
    for (Row row : rows) {
      long errorsBefore = errors;
      ArmResult result = measure(row, row == rows.get(0));
      result.figures().put("errors", errors - errorsBefore);
      found.put(row.key(), result.figures());
      result.notes().forEach(note -> found.expect(false, row.key() + ": " + note));
      found.expect(errors == errorsBefore, row.key() + ": operations failed; see the client's log");
      run.say("  " + row.key() + ": " + number(result.figure("speed"), 1) + " " + row.unit);
    }
    found.put("errors", errors);
    if (rows.stream().anyMatch(Row::writes)) {
      BlockFiles.delete(nodes.get(0), Row.OUTPUT, run.disks());
    }
  }

  private ArmResult measure(Row row, boolean first) throws IOException {
    if (first || row == Row.BURST) {
      pass(row, row == Row.BURST ? row.quickSeconds : WARM_UP_SECONDS);
    }
    if (row != Row.BURST) {
      return pass(row, run.quick() ? row.quickSeconds : row.quickSeconds * 5 / 2);
    }
    List<ArmResult> bursts = new ArrayList<>();
    while (bursts.size() < (run.quick() ? 3 : 7)) {
      bursts.add(pass(row, row.quickSeconds));
    }
    bursts.sort(Comparator.comparing(burst -> burst.figure("speed").orElse(0)));
    return bursts.get(bursts.size() / 2);
  }

  private ArmResult pass(Row row, int seconds) throws IOException {
    run.disks().sync();
    inputs.evict();
    long rawBefore = rawBytes();
    Window start = Window.now(nodes, run.disks());
    client.sendLine(++passes + " " + row + " " + seconds);
    Wait.until(
        "the row " + row.key(),
        Duration.ofMinutes(3),
        () -> client.hasPrinted(ParityClient.DONE + passes));
    for (LocalCluster node : nodes) {
      node.checkAlive();
    }
    Window window = Window.now(nodes, run.disks()).since(start);
    Counters counted = Counters.parse(Files.readString(counts));
    errors += counted.get("errors");
    return findings(arm, row, counted, window, rawBytes() - rawBefore).result();
  }

  /** What priority commands have read of the modelled drives, which the kernel does not count. */
  private long rawBytes() throws IOException {
    long bytes = 0;
    for (ModelledDrive drive : run.disks().models()) {
      bytes += drive.counters().get("sgio_read_bytes");
    }
    return bytes;
  }

  /** The figures and doubts of one pass. The window covers all of it, not only what was timed. */
  static Findings findings(Arm arm, Row row, Counters counted, Window window, long rawBytes) {
    Findings found = new Findings(arm);
    double seconds = counted.get("nanos") / 1e9;
    found.put("speed", counted.get("bytes") / seconds / row.bytesPerUnit);
    found.put("unit", row.unit);
    found.add(window);
    found.put("seconds", seconds);
    found.expect(counted.get("cut_off") == 0, "calls that outlasted the row were interrupted");
    if (row == Row.BESIDE_OUTSIDE) {
      found.put("outside_mb_s", counted.get("outside_bytes") / seconds / 1e6);
    }
    if (row == Row.HSYNC_BESIDE_HIGH) {
      found.put("high_reads", counted.get("high_reads"));
      found.require(counted.get("high_reads") > 0, "no high read was served");
    }
    // Nothing counts the bytes of priority commands to a given disk.
    boolean uncounted = rawBytes == 0 && window.agent().getOrZero("SgioCommands") > 0;
    if (!row.writes() && !uncounted && counted.get("all_bytes") > 0) {
      double share =
          (double) (window.device().get("read_bytes") + rawBytes) / counted.get("all_bytes");
      found.put("disk_bytes_per_byte", share);
      found.require(share >= 0.9, "the disks read " + number(share, 2) + " bytes for each byte");
    }
    if (arm.agent()) {
      String name = Character.toUpperCase(arm.name().charAt(0)) + arm.name().substring(1);
      String counter = name + (row.writes() ? "Writes" : "Reads");
      found.require(window.agent().getOrZero(counter) > 0, counter + " did not grow");
    }
    return found;
  }
}
