package dev.headway.bench.outside;

import com.google.common.io.Closer;
import dev.headway.bench.Counters;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.LinuxFile.Cached;
import dev.headway.bench.host.Machine;
import dev.headway.bench.interference.Timeline;
import dev.headway.bench.report.Table;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One row in one arm, while it runs. Closing ends what its load has started. */
final class Trial implements Closeable {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final Duration LIMIT = Duration.ofMinutes(20);

  final BenchRun run;
  final LocalCluster cluster;
  final OutsideArm arm;
  final Findings found;

  private final String name;
  private final BlockFiles table;
  private final Closer closer = Closer.create();
  private final List<Timeline.Slice> slices = new ArrayList<>();
  private List<Phase> phases = List.of();
  private Cached tableReads = Cached.NONE;
  private Counters agent = Counters.NONE;
  private Counters model = Counters.NONE;

  Trial(BenchRun run, LocalCluster cluster, BlockFiles table, OutsideArm arm, String name) {
    this.run = run;
    this.cluster = cluster;
    this.table = table;
    this.arm = arm;
    this.name = name;
    this.found = new Findings(arm);
  }

  <C extends Closeable> C keep(C resource) {
    return closer.register(resource);
  }

  /** The log of one of the load's programs. */
  Path log(String program) throws IOException {
    return run.file("logs", "-" + name + "-" + program + ".log");
  }

  /** How long a load that has no end of its own is measured. A p95 needs 20 s of Gets. */
  Duration length() {
    return Duration.ofSeconds(run.quick() ? 30 : 100);
  }

  /** Measures for {@link #length}, and takes the step twice a second. */
  void watchForLength(Closeable step) throws IOException {
    long endNanos = System.nanoTime() + length().toNanos();
    watchUntil(
        () -> {
          step.close();
          return System.nanoTime() - endNanos >= 0;
        });
  }

  /** Measures, with the table kept out of the page cache. Several calls add up. */
  void watchUntil(Wait.Condition ended) throws IOException {
    Counters agentBefore = cluster.headwayCounters();
    Counters modelBefore = run.disks().modelCounters();
    Counters last = meters();
    long startMs = System.currentTimeMillis();
    long lastMs = startMs;
    do {
      Wait.pause(TICK);
      cluster.checkAlive();
      Counters now = meters();
      long nowMs = System.currentTimeMillis();
      slices.add(new Timeline.Slice(lastMs, nowMs, now.since(last)));
      last = now;
      lastMs = nowMs;
      if (nowMs - startMs > LIMIT.toMillis()) {
        throw new IOException("it did not end in " + LIMIT.toMinutes() + " minutes");
      }
    } while (!ended.holds());
    model = model.plus(run.disks().modelCounters().since(modelBefore));
    agent = agent.plus(cluster.headwayCounters().since(agentBefore));
  }

  /** Only these times count for the Gets, so that a job's start does not dilute its figures. */
  void tasksRan(List<Phase> stretches) {
    phases = Phase.merged(stretches);
  }

  /** What has been watched so far. */
  Measurement measurement() {
    return new Measurement(new Timeline(List.copyOf(slices)), phases, model, agent);
  }

  /** What is known before the arm ends, and YCSB tells of the Gets. */
  String summary() {
    Map<String, Object> figures = new LinkedHashMap<>(found.figures());
    figures.putAll(measurement().load());
    return figures.entrySet().stream()
        .filter(figure -> figure.getValue() instanceof Double)
        .map(figure -> figure.getKey() + " " + Table.number((Double) figure.getValue(), 1))
        .collect(Collectors.joining(", "));
  }

  private Counters meters() throws IOException {
    List<BlockDevice> devices = run.disks().devices();
    tableReads = tableReads.plus(table.countAndEvict());
    Map<String, Long> meters = new HashMap<>(BlockDevice.completed(devices).values());
    meters.putAll(Machine.cpuTicks().values());
    meters.put(Timeline.TABLE_BYTES, tableReads.bytes());
    meters.put(Timeline.TABLE_COMMANDS, tableReads.runs());
    meters.put(Timeline.DISK_BUSY_MS, run.disks().busyMillis(devices));
    return new Counters(meters);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
