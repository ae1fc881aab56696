package dev.headway.bench.host;

import dev.headway.bench.Counters;
import dev.headway.bench.cluster.LocalCluster;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every counter at one moment, or the growth of each between two moments. */
public record Window(
    long startNanos, long nanos, Counters device, Counters cpu, Counters model, Counters agent) {
  private static final double NOISY_SHARE = 0.05;

  /** Reads the counters. The time is that of {@link System#nanoTime}. */
  public static Window now(LocalCluster cluster, Disks disks) throws IOException {
    return now(List.of(cluster), disks);
  }

  /** The same for several nodes. */
  public static Window now(List<LocalCluster> nodes, Disks disks) throws IOException {
    Counters agent = agents(nodes);
    return new Window(
        System.nanoTime(),
        0,
        BlockDevice.completed(disks.devices()),
        Machine.cpuTicks(),
        disks.modelCounters(),
        agent);
  }

  /** The sums of the agents' counters. There are none unless every DataNode has them. */
  public static Counters agents(Collection<LocalCluster> nodes) throws IOException {
    Counters sums = Counters.NONE;
    for (LocalCluster node : nodes) {
      Counters own = node.headwayCounters();
      if (own.values().isEmpty()) {
        return Counters.NONE;
      }
      sums = sums.plus(own);
    }
    return sums;
  }

  /** The growth since an earlier moment. */
  public Window since(Window start) {
    return new Window(
        start.startNanos,
        startNanos - start.startNanos,
        device.since(start.device),
        cpu.since(start.cpu),
        model.since(start.model),
        agent.since(start.agent));
  }

  /** The growth while the work is done. */
  public static Window during(LocalCluster cluster, Disks disks, Closeable work)
      throws IOException {
    Window start = now(cluster, disks);
    work.close();
    return now(cluster, disks).since(start);
  }

  /** When it ended. */
  public long endNanos() {
    return startNanos + nanos;
  }

  /** Its length. */
  public double seconds() {
    return nanos / 1e9;
  }

  /** Adds the figures that every arm has: its length, the CPU's load and the raw counters. */
  public void describe(Map<String, Object> figures) {
    figures.put("seconds", seconds());
    figures.put("cpu_busy_percent", 100 * (1 - cpuShare("idle") - cpuShare("steal")));
    figures.put("cpu_steal_percent", 100 * cpuShare("steal"));
    if (!agent.values().isEmpty()) {
      figures.put("agent", agent.values());
    }
    if (!model.values().isEmpty()) {
      figures.put("modelled_drive", model.values());
    }
  }

  /** Adds the speed of all that reached the disks, but for these bytes that others read. */
  public void describeBulk(Map<String, Object> figures, long othersBytes) {
    double read = Math.max(0, device.get("read_bytes") - othersBytes) / 1e6 / seconds();
    double written = device.get("written_bytes") / 1e6 / seconds();
    figures.put("bulk_mb_s", read + written);
    figures.put("bulk_read_mb_s", read);
    figures.put("bulk_write_mb_s", written);
  }

  /** Notes on what disturbed the measurement. */
  public List<String> noise() {
    List<String> notes = new ArrayList<>();
    if (cpuShare("steal") > NOISY_SHARE) {
      notes.add("the hypervisor took " + Math.round(100 * cpuShare("steal")) + "% of the CPU");
    }
    long late = model.getOrZero("late_replies");
    if (late > NOISY_SHARE * model.getOrZero("commands")) {
      notes.add("the modelled drive sent " + late + " replies over 1 ms late");
    }
    return notes;
  }

  /** Why an arm with the agent did not measure it at work, if so. */
  public Optional<String> agentTrouble() {
    if (agent.values().isEmpty()) {
      return Optional.of("the agent is not at work in the DataNode; see logs/datanode.log");
    }
    return agent.getOrZero("Faults") > 0
        ? Optional.of("the agent counted " + agent.get("Faults") + " faults; see logs/datanode.log")
        : Optional.empty();
  }

  private double cpuShare(String name) {
    return (double) cpu.get(name) / Math.max(1, cpu.get("total"));
  }
}
