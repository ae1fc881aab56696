package dev.headway.nodes;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Objective;
import dev.headway.status.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says whether the latency objectives hold, and if not, why and what would help. */
final class ObjectiveLines {
  private static final double MS = 1e-3;

  private ObjectiveLines() {}

  /** A line for each objective, over all the disks that have lately had reads under it. */
  static List<String> of(Stream<DataNodeStatus> documents) {
    Map<String, List<Objective>> byName = new TreeMap<>();
    documents
        .flatMap(document -> document.disks.stream())
        .flatMap(disk -> disk.objectives.stream())
        .forEach(one -> byName.computeIfAbsent(one.name, any -> new ArrayList<>()).add(one));
    return byName.entrySet().stream().map(all -> line(all.getKey(), all.getValue())).toList();
  }

  /** One for each of a disk's objectives that is not met. */
  static List<String> problems(DataNodeStatus.Disk disk) {
    return disk.objectives.stream()
        .filter(objective -> objective.cause != null)
        .map(
            objective ->
                String.format(
                    Locale.ROOT,
                    "the objective %s is out of reach on %s, where %.1f%% of high reads are in time: %s",
                    objective.name,
                    disk.name,
                    100 * objective.get(Figure.ATTAINMENT),
                    advice(objective)))
        .toList();
  }

  private static String line(String name, List<Objective> disks) {
    double reads = disks.stream().mapToDouble(one -> one.get(Figure.RECENT_READS)).sum();
    double inTime =
        disks.stream()
            .mapToDouble(one -> one.get(Figure.RECENT_READS) * one.get(Figure.ATTAINMENT))
            .sum();
    return String.format(
        Locale.ROOT,
        "%s: met on %d of %d disks; %.2f%% of %.0f recent high reads in time",
        name,
        disks.stream().filter(one -> one.cause == null).count(),
        disks.size(),
        100 * inTime / Math.max(1, reads),
        reads);
  }

  private static String advice(Objective objective) {
    String idle = String.format(Locale.ROOT, "%.0f ms", objective.get(Figure.IDLE_LATENCY) / MS);
    return switch (String.valueOf(objective.cause)) {
      case "idle_latency" ->
          "it is under the idle disk's own latency of about "
              + idle
              + ". Allow more time, or keep this data in memory or on an SSD";
      case "outside_io" ->
          "I/O from outside is in the way. Start such programs with headway run, or move their"
              + " files to another disk";
      case "slow_disk" ->
          "the disk is slow, and would take about "
              + idle
              + " if it were idle. Check it with smartctl, and replace it or run headway calibrate";
      case "too_many_reads" ->
          "there are too many high reads, which wait for each other. Spread them over more disks,"
              + " cache more, mark fewer as high, or allow more time";
      case "work_in_flight" ->
          "the reads wait for flushes and for bulk work that is already at the disk. Use the"
              + " profile latency or the sync journal, or allow more time";
      default -> "use its release's command to see why";
    };
  }
}
