package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;
import static dev.headway.doctor.Finding.Severity.WARNING;

import dev.headway.settings.Settings;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.StorageType;

/** Whether placement, if it is on, has an SSD that it can use and do without. */
record PlacementChecks(SiteSettings site, List<DataFolder> folders, Consumer<Finding> findings) {
  private static final String TOLERATED = "dfs.datanode.failed.volumes.tolerated";

  void run() {
    int reserve;
    int highWater;
    try {
      if (!Settings.PLACEMENT.in(site)) {
        return;
      }
      reserve = Settings.PLACEMENT_RESERVE.in(site);
      highWater = Settings.PLACEMENT_HIGH_WATER.in(site);
    } catch (IllegalArgumentException reportedWithTheKeys) {
      return;
    }
    if (reserve + highWater >= 100) {
      findings.accept(
          ERROR.of(
              "placement-limits",
              "The SSD's reserve and high-water mark add up to 100% or more, so a default is used.",
              "Set " + Settings.PLACEMENT_HIGH_WATER.key() + " under " + (100 - reserve) + "%."));
    }
    if (folders.stream().noneMatch(folder -> folder.type() == StorageType.SSD)) {
      findings.accept(
          WARNING.of(
              "placement-no-ssd",
              "Placement is on, but no volume has the type SSD.",
              "Add one to dfs.datanode.data.dir, as [SSD]/ssd/hdfs."));
    } else if (site.list(TOLERATED, "0").equals(List.of("0"))) {
      findings.accept(
          WARNING.of(
              "placement-ssd-failure",
              "A failure of the SSD would stop this DataNode.",
              "Set " + TOLERATED + " to 1 or more."));
    }
  }
}
