package dev.headway.datanode.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.internal.Setting;
import dev.headway.datanode.admin.Controls;
import dev.headway.settings.Settings;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class NodeReportTest {
  @Test
  void theStatusShowsEverySettingThatADataNodeReads() {
    Configuration conf = new Configuration(false);
    conf.set("headway.journal.power.safe./data/1", "true");
    conf.set("headway.journal.folder", "/ssd/headway");

    Map<String, String> shown =
        NodeReport.settingsInEffect(new Controls(conf, (tuning, mode) -> {}));

    assertThat(shown)
        .containsEntry("headway.journal.power.safe./data/1", "true")
        .containsEntry("headway.journal.power.safe", "false")
        .containsEntry("headway.journal.folder", "/ssd/headway");
    assertThat(Settings.all())
        .extracting(Setting::key)
        .filteredOn(key -> !shown.containsKey(key))
        .allMatch(
            key ->
                key.matches(
                    "headway.(priority|deadline|tenant|detours|job.size|hbase.*|containers.*|jobs.(limits|cgroup))"));
  }
}
