package dev.headway.bench.scans;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.Background;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Samples;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.client.Connection;

/**
 * Takes one arm through the rows.
 *
 * @param timed the files of the table whose Gets are timed
 * @param loaded those of the load's table
 */
record ArmRun(
    BenchRun run,
    LocalCluster cluster,
    Connection connection,
    BlockFiles timed,
    BlockFiles loaded,
    ScansArm arm) {
  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final Duration EVICT_EVERY = Duration.ofMillis(500);

  /** The rest may come from a cache: a row twice, or what was read ahead before the start. */
  private static final double FROM_DISK = 0.7;

  void measure(List<Row> rows, Findings found) throws IOException {
    if (rows.stream().anyMatch(Row::timesGets)) {
      gets(false).warmUp();
    }
    // With nothing beside them, rows differ only in the block cache.
    Map<Boolean, ArmResult> alone = new HashMap<>();
    long errors = 0;
    for (Row row : rows.stream().filter(arm::measures).toList()) {
      boolean isAlone = arm.equals(ScansArm.IDLE) && row.timesGets();
      ArmResult result = isAlone ? alone.get(row.blockCache) : null;
      if (result == null) {
        result = measure(row);
        errors += (long) result.figure("errors").orElse(0);
      }
      if (isAlone) {
        alone.put(row.blockCache, result);
      }
      found.put(row.key(), result.figures());
      result.notes().forEach(note -> found.expect(false, row.key() + ": " + note));
      run.say("  " + row.key() + ": " + ScansScenario.IN_A_ROW.summary(result));
    }
    found.put("errors", errors);
  }

  private ArmResult measure(Row row) throws IOException {
    Findings found = new Findings(arm);
    if (row == Row.RECOVERY) {
      new Recovery(run, cluster, connection).measure(!arm.equals(ScansArm.IDLE), found);
    } else if (arm.equals(ScansArm.IDLE)) {
      watch(row, found);
    } else {
      besideLoad(row, found);
    }
    return found.result();
  }

  private void besideLoad(Row row, Findings found) throws IOException {
    Path file = run.file("samples", "-" + row.key() + ".txt");
    List<String> arguments = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER));
    arguments.addAll(List.of(LoadClient.class.getName(), row.name(), "" + arm.marks(), "" + file));
    run.disks().volumes().forEach(volume -> arguments.add(volume.toString()));
    loaded.evict();
    Path log = run.file("logs", "-" + row.key() + ".log");
    try (Jvm load = cluster.startClient("the load", arguments, log)) {
      Wait.until("the load to start", LIMIT, () -> load.hasPrinted(LoadClient.STARTED));
      // Cached Gets are all processor time, so the JIT compilers have to be done.
      Wait.pause(Duration.ofSeconds(row == Row.CACHED_GETS ? 25 : 5));
      Duration cpuBefore = cluster.cpuTime(Daemon.REGIONSERVER);
      load.sendLine();
      Window window = watch(row, found);
      load.endInput();
      Duration cpu = cluster.cpuTime(Daemon.REGIONSERVER).minus(cpuBefore);
      load.awaitSuccess(LIMIT);
      describe(
          row, Files.readAllLines(file).stream().map(Double::valueOf).toList(), window, cpu, found);
    }
  }

  private Window watch(Row row, Findings found) throws IOException {
    Duration time = Duration.ofSeconds((row.timesGets() ? 25 : 15) * (run.quick() ? 1 : 4));
    timed.evict();
    Window start = Window.now(cluster, run.disks());
    if (row.timesGets()) {
      timeGets(row, time, found);
    } else {
      Wait.pause(time);
    }
    Window window = Window.now(cluster, run.disks()).since(start);
    cluster.checkAlive();
    found.add(window);
    return window;
  }

  private void timeGets(Row row, Duration time, Findings found) throws IOException {
    AtomicLong commands = new AtomicLong();
    long raw = cluster.headwayCounters().getOrZero("SgioCommands");
    Closeable evictions =
        Background.repeat(
            "evictions",
            EVICT_EVERY,
            () -> {
              commands.addAndGet(timed.countAndEvict().runs());
              if (row == Row.FLOOD) {
                loaded.countAndEvict();
              }
            });
    Samples samples;
    try (evictions) {
      samples = gets(row.blockCache).run(time, (run.stem() + row).hashCode());
    }
    commands.addAndGet(cluster.headwayCounters().getOrZero("SgioCommands") - raw);
    samples.describe(found.figures());
    found.put("errors", samples.errors());
    double each = (double) commands.get() / Math.max(1, samples.latenciesMs().size());
    found.require(each >= FROM_DISK, "it took " + number(each, 2) + " disk commands per Get");
  }

  /** The counts are those that {@link LoadClient} wrote. */
  private static void describe(
      Row row, List<Double> counts, Window window, Duration cpu, Findings found) {
    double seconds = counts.get(0);
    double rows = counts.stream().skip(2).mapToDouble(Double::doubleValue).sum();
    found.figures().merge("errors", counts.get(1).intValue(), (a, b) -> (int) a + (int) b);
    found.require(rows > 0, "the load read nothing");
    if (row.load == Row.Load.SCANS) {
      double bytes = rows * Rows.VALUE_BYTES;
      found.put("scan_mb_s", bytes / 1e6 / seconds);
      found.require(
          window.device().get("read_bytes") >= FROM_DISK * bytes, "a cache served the scans");
    } else {
      found.put("gets_per_s", rows / seconds);
    }
    if (row == Row.WEIGHTS) {
      found.put("heavy_to_light", counts.get(3) / Math.max(1, counts.get(2)));
    } else if (row == Row.CACHED_GETS) {
      found.put("server_us_per_get", cpu.toNanos() / 1e3 / Math.max(1, rows));
    }
  }

  private TimedGets gets(boolean blockCache) {
    Reads reads = new Reads(connection, Dataset.TABLE, arm.marks(), blockCache);
    return new TimedGets(reads, ScansScenario.TIMED.rows());
  }
}
