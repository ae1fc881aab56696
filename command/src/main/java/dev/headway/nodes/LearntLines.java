package dev.headway.nodes;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** What the nodes have learnt of their devices: each of one node's, or a cluster's as ranges. */
record LearntLines(List<NodeStatus> running) {
  private static final double MB = 1e6;
  private static final double KIB = 1024;
  private static final double MS = 1e-3;

  List<String> lines() {
    boolean one = running.size() == 1;
    Map<String, List<DataNodeStatus.Disk>> disks = new TreeMap<>();
    Map<String, List<Double>> verdicts = new TreeMap<>();
    for (NodeStatus node : running) {
      for (DataNodeStatus.Disk disk : node.document().disks) {
        if (disk.has(Figure.CHUNK)) {
          disks.computeIfAbsent(one ? disk.name : "all disks", any -> new ArrayList<>()).add(disk);
        }
      }
      for (DataNodeStatus.Volume volume : node.document().volumes) {
        if (volume.behavesLike != null && volume.scatteredReadSeconds != null) {
          String like = volume.behavesLike.equals("hdd") ? "a hard disk" : "an SSD";
          verdicts
              .computeIfAbsent(volume.folder + " behaves like " + like, any -> new ArrayList<>())
              .add(volume.scatteredReadSeconds);
        }
      }
    }
    List<String> lines = new ArrayList<>();
    disks.forEach((name, group) -> lines.add(name + ": " + describe(group)));
    verdicts.forEach(
        (verdict, seconds) ->
            lines.add(
                verdict
                    + (one ? "" : " on " + seconds.size() + " of " + running.size() + " nodes")
                    + ": scattered reads "
                    + range(seconds.stream().mapToDouble(time -> time / MS), "%.2f", "ms")));
    return lines;
  }

  private static String describe(List<DataNodeStatus.Disk> disks) {
    long caching = disks.stream().filter(disk -> disk.get(Figure.CACHES_WRITES) != 0).count();
    String cache = caching == disks.size() ? "caches writes" : caching + " cache writes";
    return "reads %s, writes %s, seek %s, chunk %s, in flight %s, %s"
        .formatted(
            range(values(disks, Figure.READ_SPEED, MB), "%.0f", "MB/s"),
            range(values(disks, Figure.WRITE_SPEED, MB), "%.0f", "MB/s"),
            range(values(disks, Figure.POSITIONING, MS), "%.1f", "ms"),
            range(values(disks, Figure.CHUNK, KIB), "%.0f", "KiB"),
            range(values(disks, Figure.IN_FLIGHT, KIB), "%.0f", "KiB"),
            caching == 0 ? "no write cache seen" : cache);
  }

  /** Without those that are 0, which have not been timed. */
  private static DoubleStream values(List<DataNodeStatus.Disk> disks, Figure figure, double unit) {
    return disks.stream().mapToDouble(disk -> disk.get(figure) / unit).filter(value -> value > 0);
  }

  private static String range(DoubleStream values, String format, String unit) {
    DoubleSummaryStatistics all = values.summaryStatistics();
    if (all.getCount() == 0) {
      return "not timed";
    }
    String least = String.format(Locale.ROOT, format, all.getMin());
    String most = String.format(Locale.ROOT, format, all.getMax());
    return (least.equals(most) ? least : least + " to " + most) + " " + unit;
  }
}
