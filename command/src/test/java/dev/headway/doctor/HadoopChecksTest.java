package dev.headway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HadoopChecksTest {
  private LaidOutNode node;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    node = new LaidOutNode(folder);
    node.dataNode();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs-site.xml", "hbase-site.xml"})
  void shortCircuitReadsAreTracedToTheirFile(String file) throws IOException {
    SiteXml.write(
        node.conf.resolve(file),
        "dfs.datanode.data.dir=" + node.volume,
        "dfs.client.use.legacy.blockreader.local= TRUE ");
    assertThat(node.finding()).startsWith("warning short-circuit").contains("true in " + file);
  }

  @Test
  void ordinaryShortCircuitReadsMatterOnlyForListedUsers() throws IOException {
    node.settings("dfs.client.read.shortcircuit=true");
    assertThat(node.findings()).isEmpty();

    node.settings("dfs.client.read.shortcircuit=true", "headway.acl.short.circuit=*");
    assertThat(node.finding())
        .startsWith("warning short-circuit")
        .contains("headway.acl.short.circuit");
  }

  @Test
  void yarnsFoldersMatterOnlyOnAVolumesDisk() throws IOException {
    Path local = node.root.resolve("not/made/yet");
    SiteXml.write(
        node.conf.resolve("yarn-site.xml"),
        "yarn.nodemanager.local-dirs=/proc/yarn, file://" + local,
        "yarn.nodemanager.log-dirs=${yarn.log.dir}/userlogs");
    assertThat(node.finding())
        .startsWith("warning shared-disk: yarn.nodemanager.local-dirs has " + local + " on sda");
  }

  @ParameterizedTest
  @CsvSource({
    "dfs.datanode.data.read.bandwidthPerSec=50m, warning throttle",
    "dfs.datanode.data.write.bandwidthPerSec=1048576, warning throttle",
    "dfs.datanode.data.transfer.bandwidthPerSec=1G, note throttle",
    "dfs.datanode.sync.behind.writes=true, note sync-behind"
  })
  void hadoopsOwnPacingIsNamed(String entry, String finding) throws IOException {
    node.settings(entry);
    assertThat(node.finding()).startsWith(finding + ": " + entry.split("=")[0]);
    node.settings(entry.replaceAll("=.*", "=0"));
    assertThat(node.findings()).isEmpty();
  }

  @Test
  void noneOfItMattersOnSsds() throws IOException {
    node.settings(
        "headway.disk.kind=ssd",
        "dfs.client.read.shortcircuit=true",
        "headway.acl.short.circuit=*",
        "dfs.datanode.data.read.bandwidthPerSec=50m");
    SiteXml.write(node.conf.resolve("yarn-site.xml"), "yarn.nodemanager.local-dirs=" + node.root);
    assertThat(node.finding()).startsWith("warning nothing-scheduled");
  }
}
