package dev.headway.nodes;

import static dev.headway.nodes.Columns.name;
import static dev.headway.nodes.Columns.number;

import dev.headway.settings.Mode;
import dev.headway.settings.RuledShares;
import dev.headway.status.DataNodeStatus.Disk;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What the mode {@code on} could gain on the disks of the nodes that are in {@code observe}. */
final class Gain {
  private static final double MILLI = 1e3;
  private static final int MOST_NAMED = 3;

  /** One or two slow reads may be anything. */
  private static final int LEAST_DELAYED_READS = 3;

  /** Beside bulk work, a protected read is also somewhat slower than on a free disk. */
  private static final double WORTHWHILE_FACTOR = 1.5;

  private static final double WORTHWHILE_SECONDS = 0.005;

  /** A free hard disk's p95 against its mean seek. */
  private static final double TAIL_FACTOR = 1.5;

  private record Observed(Address node, Disk disk) {
    double freeP95() {
      return disk.has(Figure.FREE_P95)
          ? disk.get(Figure.FREE_P95)
          : TAIL_FACTOR * disk.get(Figure.FREE_ESTIMATE);
    }

    /** By how much its small reads are slower than they need be. The p99 has twice the leeway. */
    double excess() {
      return Math.max(disk.get(Figure.SMALL_P95), disk.get(Figure.SMALL_P99) / 2)
          - Math.max(WORTHWHILE_FACTOR * freeP95(), freeP95() + WORTHWHILE_SECONDS);
    }

    boolean gains() {
      return disk.get(Figure.SMALL_BESIDE_BULK) >= LEAST_DELAYED_READS && excess() > 0;
    }

    String free() {
      return disk.has(Figure.FREE_P50)
          ? ms(Figure.FREE_P50) + " ms (p95 " + ms(Figure.FREE_P95) + ")"
          : "an estimated " + ms(Figure.FREE_ESTIMATE) + " ms";
    }

    String ms(Figure figure) {
      return number(disk, figure, MILLI, 1);
    }

    String inTheWay() {
      List<String> names = new ArrayList<>();
      disk.tenants.stream()
          .filter(tenant -> tenant.get(Figure.IN_THE_WAY) >= 0.005)
          .sorted(Comparator.comparingDouble(tenant -> -tenant.get(Figure.IN_THE_WAY)))
          .limit(MOST_NAMED)
          .forEach(
              tenant ->
                  names.add(
                      name(tenant.name) + " " + number(tenant, Figure.IN_THE_WAY, 100, 0) + "%"));
      // It is in no books, so its part is not known.
      String outside = RuledShares.OUTSIDE.name();
      if (!disk.outside.isEmpty()) {
        names.add(outside + " (" + name(disk.outside.get(0).name) + ")");
      } else if (Figures.named(disk.tenants, outside)
          .filter(it -> Rate.bytes(it) > 1e6)
          .isPresent()) {
        names.add(outside);
      }
      return names.isEmpty() ? "work that is in no books" : String.join(", ", names);
    }
  }

  /** The one with most to gain first. */
  private final List<Observed> disks = new ArrayList<>();

  Gain(List<NodeStatus> running) {
    for (NodeStatus node : running) {
      if (node.document().mode.equals(Mode.OBSERVE.toString())) {
        node.document().disks.stream()
            .filter(disk -> disk.has(Figure.SMALL_READS))
            .forEach(disk -> disks.add(new Observed(node.node(), disk)));
      }
    }
    disks.sort(
        Comparator.comparing((Observed each) -> !each.gains())
            .thenComparingDouble(each -> -each.excess()));
  }

  long disksThatGain() {
    return disks.stream().filter(Observed::gains).count();
  }

  /** Empty if no disk is observed. */
  Optional<String> verdict() {
    if (disks.isEmpty()) {
      return Optional.empty();
    }
    Observed worst = disks.get(0);
    if (!worst.gains()) {
      return Optional.of(
          "There is nothing to gain at present: in the last minute, "
              + (total(Figure.SMALL_READS) == 0
                  ? "no small read has needed a disk."
                  : total(Figure.SMALL_BESIDE_BULK) == 0
                      ? "no small read has met bulk work."
                      : "bulk work has hardly delayed the small reads."));
    }
    return Optional.of(
        ("To gain on %d of %d disks. On %s of %s, small reads take %s ms (p95 %s) now, and %s when"
                + " it is free. In their way: %s.")
            .formatted(
                disksThatGain(),
                disks.size(),
                name(worst.disk.name),
                worst.node,
                worst.ms(Figure.SMALL_P50),
                worst.ms(Figure.SMALL_P95),
                worst.free(),
                worst.inTheWay()));
  }

  /** The disks that have had small reads. Times are in milliseconds. */
  Columns table() {
    Columns table =
        new Columns(
            3,
            List.of(
                "NODE",
                "DISK",
                "IN THE WAY",
                "SMALL READS",
                "NOW p50",
                "p95",
                "p99",
                "FREE p50",
                "p95"));
    for (Observed each : disks) {
      if (each.disk.get(Figure.SMALL_READS) > 0) {
        table.add(
            List.of(
                each.node.toString(),
                name(each.disk.name),
                each.gains() ? each.inTheWay() : "-",
                number(each.disk, Figure.SMALL_READS, 1, 0),
                each.ms(Figure.SMALL_P50),
                each.ms(Figure.SMALL_P95),
                each.ms(Figure.SMALL_P99),
                each.disk.has(Figure.FREE_P50)
                    ? each.ms(Figure.FREE_P50)
                    : "~" + each.ms(Figure.FREE_ESTIMATE),
                each.ms(Figure.FREE_P95)));
      }
    }
    return table;
  }

  private double total(Figure figure) {
    return disks.stream().mapToDouble(each -> each.disk.get(figure)).sum();
  }
}
