package dev.headway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementChecksTest {
  @ParameterizedTest
  @CsvSource({
    "false, DISK, 0, 90%, ''",
    "true, SSD, 1, 79%, ''",
    "true, SSD, 1, much, ''",
    "true, SSD, 1, 80%, placement-limits",
    "true, DISK, 0, 70%, placement-no-ssd",
    "true, SSD, 0, 70%, placement-ssd-failure"
  })
  void findsWhatKeepsPlacementFromWorking(
      String on, StorageType type, String tolerated, String highWater, String expected) {
    Configuration conf = new Configuration(false);
    conf.set("headway.placement", on);
    conf.set("headway.placement.high.water", highWater);
    conf.set("dfs.datanode.failed.volumes.tolerated", tolerated);
    List<String> found = new ArrayList<>();
    new PlacementChecks(
            new SiteSettings(conf, Map.of()),
            List.of(new DataFolder(Path.of("/data"), type, Path.of("/data"))),
            finding -> found.add(finding.id()))
        .run();
    assertThat(String.join(" ", found)).isEqualTo(expected);
  }
}
