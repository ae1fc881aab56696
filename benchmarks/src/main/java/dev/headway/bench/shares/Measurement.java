package dev.headway.bench.shares;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Footprint;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.shares.Arm.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What was seen during one arm, and the figures and doubts that follow from it. */
final class Measurement {
  private static final long SECOND_NANOS = 1_000_000_000;

  /** A random reader finds a little of what it read in the last half second. */
  private static final double LEAST_FROM_DISK = 0.9;

  private static final double MOST_UNOWNED = 0.05;

  private final Arm arm;
  private final long startNanos;
  private final long endNanos;
  private final int seconds;
  private final List<Command> trace;
  private final List<List<Command>> reads;
  private final List<StreamLog> streams = new ArrayList<>();

  /** The trace and the log cover the warm-up too. There is a footprint for each part of the arm. */
  Measurement(
      Arm arm,
      long startNanos,
      int seconds,
      List<Command> trace,
      List<Footprint> footprints,
      StreamLog log) {
    this.arm = arm;
    this.startNanos = startNanos;
    this.endNanos = startNanos + seconds * SECOND_NANOS;
    this.seconds = seconds;
    this.trace = trace;
    this.reads = footprints.stream().map(footprint -> footprint.reads(trace)).toList();
    int next = 0;
    for (Part part : arm.parts()) {
      int first = next;
      next += part.tenant().streams();
      streams.add(log.of(stream -> stream >= first && stream < first + part.tenant().streams()));
    }
  }

  /** The earlier arms give each workload's speed alone. */
  ArmResult result(Window window, List<ArmResult> earlier) {
    Map<String, Object> figures = new LinkedHashMap<>();
    List<String> unmet = new ArrayList<>();
    if (!arm.alone()) {
      describeFairness(figures);
      double efficiency = efficiency(earlier);
      if (Double.isFinite(efficiency)) {
        figures.put("efficiency", efficiency);
      }
    }
    arm.limit().ifPresent(limit -> figures.put(limit.kind(), describe(limit)));
    figures.put("mb_s", Arrays.stream(speeds()).sum());
    List<Command> commands = DiskTrace.between(trace, startNanos, endNanos);
    DiskTrace.describe(commands, endNanos - startNanos, figures);
    double unowned = 1 - Arrays.stream(diskSeconds(0, seconds)).sum() / busySeconds(commands);
    if (!(unowned <= MOST_UNOWNED)) {
      unmet.add(
          "the tenants' files account for too little of the disk's time: is something else using it?");
    }
    Map<String, Object> tenants = new LinkedHashMap<>();
    for (int part = 0; part < reads.size(); part++) {
      tenants.put(arm.parts().get(part).tenant().label(), describe(part, unmet));
    }
    figures.put("tenants", tenants);
    window.describe(figures);
    if (arm.agent()) {
      window.agentTrouble().ifPresent(unmet::add);
    }
    return ArmResult.checked(arm.name(), arm.meaning(), figures, unmet, window.noise());
  }

  private void describeFairness(Map<String, Object> figures) {
    List<Double> windows = new ArrayList<>();
    for (int from = 0; from < seconds; from += Arm.WINDOW_SECONDS) {
      windows.add(Indices.fairness(arm.wanted(), diskSeconds(from, from + Arm.WINDOW_SECONDS)));
    }
    figures.put("fairness", Collections.max(windows));
    figures.put("fairness_by_window", windows);
    figures.put("fairness_overall", Indices.fairness(arm.wanted(), diskSeconds(0, seconds)));
    figures.put("fairness_of_bytes", Indices.fairness(arm.wanted(), speeds()));
  }

  private double efficiency(List<ArmResult> earlier) {
    double[] alone =
        arm.parts().stream()
            .mapToDouble(part -> ArmResult.soundFigure(earlier, part.workload().aloneArm(), "mb_s"))
            .toArray();
    return Indices.efficiency(speeds(), alone);
  }

  private Map<String, Object> describe(Arm.Limit limit) {
    int part = arm.parts().stream().map(Part::tenant).toList().indexOf(limit.tenant());
    double received = 100 * diskSeconds(0, seconds)[part] / seconds;
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("tenant", limit.tenant().label());
    figures.put("wanted_percent", limit.percent());
    figures.put("received_percent", 100 * Indices.shares(diskSeconds(0, seconds))[part]);
    figures.put("received_of_elapsed_percent", received);
    return figures;
  }

  private Map<String, Object> describe(int part, List<String> unmet) {
    Tenant tenant = arm.parts().get(part).tenant();
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("workload", arm.parts().get(part).workload().name());
    figures.put("weight", tenant.weight());
    figures.put("streams", tenant.streams());
    figures.put("wanted_percent", 100 * arm.wanted()[part]);
    figures.put("received_percent", 100 * Indices.shares(diskSeconds(0, seconds))[part]);
    figures.put("mb_s", speeds()[part]);
    figures.put("longest_wait_s", streams.get(part).longestWaitSeconds(startNanos, endNanos));
    // Over the arm's whole life, which began with a cold cache, so that staging cannot blur it.
    double fromDisk =
        (double) reads.get(part).stream().mapToLong(Command::bytes).sum()
            / Math.max(1, streams.get(part).bytes());
    figures.put("disk_bytes_per_byte", fromDisk);
    if (fromDisk < LEAST_FROM_DISK) {
      unmet.add(
          "the disk gave only "
              + number(100 * fromDisk, 0)
              + "% of what "
              + tenant.label()
              + " read");
    }
    figures.put("percent_by_window", percents(part, Arm.WINDOW_SECONDS));
    figures.put("percent_by_second", percents(part, 1));
    return figures;
  }

  private List<Double> percents(int part, int step) {
    return IntStream.range(0, seconds / step)
        .mapToObj(i -> 100 * Indices.shares(diskSeconds(i * step, (i + 1) * step))[part])
        .toList();
  }

  /** Each part's disk time between two seconds of the measurement. */
  private double[] diskSeconds(int fromSecond, int toSecond) {
    long from = startNanos + fromSecond * SECOND_NANOS;
    long to = startNanos + toSecond * SECOND_NANOS;
    return reads.stream()
        .mapToDouble(own -> busySeconds(DiskTrace.between(own, from, to)))
        .toArray();
  }

  private static double busySeconds(List<Command> commands) {
    return commands.stream().mapToLong(Command::serviceNanos).sum() / 1e9;
  }

  private double[] speeds() {
    return streams.stream()
        .mapToDouble(log -> log.megabytesPerSecond(startNanos, endNanos))
        .toArray();
  }
}
