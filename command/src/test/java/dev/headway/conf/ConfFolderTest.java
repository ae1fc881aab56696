package dev.headway.conf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfFolderTest {
  @TempDir Path root;

  @Test
  void followsIncludesAndVariablesAndKeepsHadoopsDefaults() throws IOException {
    Path folder = root.resolve("my conf");
    SiteXml.write(folder.resolve("core-site.xml"), "base=/data");
    SiteXml.write(folder.resolve("hdfs-site.xml"), "<xi:include href='more/disks.xml'/>");
    SiteXml.write(folder.resolve("more/disks.xml"), "dfs.data.dir=${base}/1");
    SiteXml.write(folder.resolve("yarn-site.xml"), "base=/elsewhere");
    Configuration hdfs = ConfFolder.ofHadoop(folder).hdfs();
    assertThat(hdfs.get("dfs.datanode.data.dir")).isEqualTo("/data/1");
    assertThat(hdfs.get("dfs.replication")).isEqualTo("3");
    assertThat(ConfFolder.ofHadoop(folder).yarn().orElseThrow().get("base"))
        .isEqualTo("/elsewhere");
  }

  @Test
  void namesTheFileThatIsWrong() throws IOException {
    SiteXml.write(root.resolve("hdfs-site.xml"), "<xi:include href='gone.xml'/>");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConfFolder.ofHadoop(root).hdfs())
        .withMessageContainingAll("hdfs-site.xml", "gone.xml");
    SiteXml.write(root.resolve("core-site.xml"), "<property>");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConfFolder.ofHadoop(root).hdfs())
        .withMessageContainingAll("core-site.xml", "[row,col")
        .withMessageNotContaining("\n");
  }

  @Test
  void refusesAFolderWithoutSettings() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConfFolder.ofHadoop(root))
        .withMessageContainingAll(root.toString(), "hdfs-site.xml");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConfFolder.ofHadoop(root.resolve("none")))
        .withMessageContaining("not a folder");
  }

  @Test
  void theNamedFolderWinsOverTheHome() throws IOException {
    Path inHome = Files.createDirectories(root.resolve("etc/hadoop"));
    assertThat(ConfFolder.usualForHadoop(Map.of("HADOOP_HOME", root.toString()))).contains(inHome);
    assertThat(
            ConfFolder.usualForHadoop(
                Map.of("HADOOP_HOME", root.toString(), "HADOOP_CONF_DIR", "/named")))
        .contains(Path.of("/named"));
  }
}
