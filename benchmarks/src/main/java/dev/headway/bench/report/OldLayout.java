package dev.headway.bench.report;

import java.util.List;

/** How a scenario shows its arms, on the terminal and on the page. All text is plain. */
public interface OldLayout {
  /** The main figures of an arm that has just finished, in a few words. */
  String summary(ArmResult arm);

  /** The tables. One with no rows is left out. */
  List<Table> tables(List<ArmResult> arms);

  /** Sentences that set arms against each other. None uses an arm that did not run as claimed. */
  List<String> comparisons(List<ArmResult> arms);

  /** The page's drawings, each of which names the device. */
  default List<Plot> plots(List<ArmResult> arms, String deviceLabel) {
    return List.of();
  }

  /** What heads the page when the drive is a modelled one. */
  default String modelledCaveat() {
    return "These figures come from a modelled drive, not a physical one: a 7200 rpm, 180 MB/s disk"
        + " whose timing is computed. The kernel, the filesystem, HDFS and HBase above it are"
        + " real. To measure a disk of your own, add --hdd DIR.";
  }
}
