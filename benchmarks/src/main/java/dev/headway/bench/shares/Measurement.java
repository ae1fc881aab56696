package dev.headway.bench.shares;

import static dev.headway.bench.report.Table.number;
import static dev.headway.bench.shares.SharesArm.WINDOW_SECONDS;

import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param trace covers the warm-up too, as the log does
 * @param reads those of the trace's commands that read each tenant's files
 */
record Measurement(
    SharesArm arm,
    long startNanos,
    int seconds,
    List<Command> trace,
    List<List<Command>> reads,
    StreamLog log) {

  /** A random reader finds a little of what it read in the last half second. */
  private static final double LEAST_FROM_DISK = 0.9;

  private static final double LEAST_OWNED = 0.95;

  /** The earlier arms give each workload's speed alone. */
  void describe(Findings found, List<ArmResult> earlier) {
    if (!arm.alone()) {
      describeMix(found, earlier);
    }
    found.put("mb_s", Arrays.stream(speeds()).sum());
    List<Command> commands = DiskTrace.between(trace, at(0), at(seconds));
    DiskTrace.describe(commands, at(seconds) - at(0), found.figures());
    found.require(
        Arrays.stream(diskSeconds(0, seconds)).sum() / DiskTrace.seconds(commands) >= LEAST_OWNED,
        "the tenants' files account for too little of the disk's time: is something else using it?");
    Map<String, Object> tenants = new LinkedHashMap<>();
    for (int i = 0; i < reads.size(); i++) {
      tenants.put(arm.tenants().get(i).name(), describeTenant(i, found));
    }
    found.put("tenants", tenants);
  }

  private void describeMix(Findings found, List<ArmResult> earlier) {
    List<Double> windows =
        steps(WINDOW_SECONDS).stream().map(time -> Indices.fairness(arm.wanted(), time)).toList();
    found.put("fairness", Collections.max(windows));
    found.put("fairness_by_window", windows);
    found.put("fairness_overall", Indices.fairness(arm.wanted(), diskSeconds(0, seconds)));
    found.put("fairness_of_bytes", Indices.fairness(arm.wanted(), speeds()));
    double[] alone =
        arm.tenants().stream()
            .mapToDouble(tenant -> ArmResult.soundFigure(earlier, tenant.aloneArm(), "mb_s"))
            .toArray();
    double efficiency = Indices.efficiency(speeds(), alone);
    if (Double.isFinite(efficiency)) {
      found.put("efficiency", efficiency);
    } else {
      found.require(arm.needs().isEmpty(), "it has no sound run alone to be compared with");
    }
  }

  private Map<String, Object> describeTenant(int i, Findings found) {
    Tenant tenant = arm.tenants().get(i);
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("workload", "" + tenant.workload());
    figures.put("weight", tenant.weight());
    figures.put("streams", tenant.streams());
    figures.put("wanted_percent", 100 * arm.wanted()[i]);
    figures.put("received_percent", percents(i, seconds).get(0));
    figures.put("received_of_elapsed_percent", 100 * diskSeconds(0, seconds)[i] / seconds);
    Map<String, Object> limited = new LinkedHashMap<>(figures);
    limited.put("tenant", tenant.name());
    arm.limitOn(tenant).ifPresent(limit -> found.put(limit.kind(), limited));
    figures.put("mb_s", speeds()[i]);
    figures.put("longest_wait_s", streams(i).longestWaitSeconds(at(0), at(seconds)));
    // Over the arm's whole life, which began with a cold cache, so that staging cannot blur it.
    double fromDisk = (double) DiskTrace.bytes(reads.get(i)) / Math.max(1, streams(i).bytes());
    figures.put("disk_bytes_per_byte", fromDisk);
    found.require(
        fromDisk >= LEAST_FROM_DISK,
        "the disk gave only " + number(100 * fromDisk, 0) + "% of what " + tenant.name() + " read");
    figures.put("percent_by_window", percents(i, WINDOW_SECONDS));
    figures.put("percent_by_second", percents(i, 1));
    return figures;
  }

  private List<Double> percents(int tenant, int stepSeconds) {
    return steps(stepSeconds).stream().map(time -> 100 * Indices.shares(time)[tenant]).toList();
  }

  private List<double[]> steps(int stepSeconds) {
    return IntStream.range(0, seconds / stepSeconds)
        .mapToObj(i -> diskSeconds(i * stepSeconds, (i + 1) * stepSeconds))
        .toList();
  }

  /** Each tenant's disk time between two seconds of the measurement. */
  private double[] diskSeconds(int from, int to) {
    return reads.stream()
        .mapToDouble(own -> DiskTrace.seconds(DiskTrace.between(own, at(from), at(to))))
        .toArray();
  }

  private double[] speeds() {
    return IntStream.range(0, reads.size())
        .mapToDouble(tenant -> streams(tenant).megabytesPerSecond(at(0), at(seconds)))
        .toArray();
  }

  private StreamLog streams(int tenant) {
    List<String> owners = arm.streams().stream().map(stream -> stream.tenant()).toList();
    return log.of(stream -> owners.get(stream).equals(arm.tenants().get(tenant).name()));
  }

  private long at(int second) {
    return startNanos + second * 1_000_000_000L;
  }
}
