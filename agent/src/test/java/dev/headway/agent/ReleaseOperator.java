package dev.headway.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.datanode.DataNode;

/**
 * The administrator of {@link ReleaseCheck}. The property {@code command} names the built {@code
 * headway}, and the working folder has to be first on the class path.
 */
final class ReleaseOperator {
  private final MiniDFSCluster hdfs;

  ReleaseOperator(MiniDFSCluster hdfs) {
    this.hdfs = hdfs;
  }

  /** Leaves the DataNode in the mode {@code on}. */
  void switchAndReconfigure() throws Exception {
    assertThat(headway("mode", "off")).containsPattern(" off +command");
    hdfs.restartDataNode(0, true);
    hdfs.waitActive();
    assertThat(headway("top", "-n", "1", "-i", "100ms")).contains("DataNodes: 1 off");
    assertThat(headway("mode", "reset")).containsPattern(" on +settings");
    reconfigure("headway.floor", "25%");
    assertThat(headway("status", "-i", "100ms"))
        .startsWith("DataNodes: 1 on")
        .contains("headway.floor = 25%");
  }

  /** What {@code hdfs dfsadmin -reconfig} starts. */
  private void reconfigure(String key, String value) throws IOException {
    DataNode datanode = hdfs.getDataNodes().get(0);
    Configuration changed = new Configuration(datanode.getConf());
    changed.set(key, value);
    Path site = Paths.get("hdfs-site.xml");
    try (OutputStream out = Files.newOutputStream(site)) {
      changed.writeXml(out);
    }
    datanode.startReconfigurationTask();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> datanode.getReconfigurationTaskStatus().stopped());
    Files.delete(site);
  }

  /** All that the command printed. It has to succeed. */
  private String headway(String... arguments) throws IOException, InterruptedException {
    Path output = Paths.get("headway.out");
    ProcessBuilder command = new ProcessBuilder(System.getProperty("command"));
    command.command().addAll(Arrays.asList(arguments));
    command.command().addAll(Arrays.asList("--namenode", hdfs.getURI() + "", "--timeout", "60s"));
    int code = command.redirectErrorStream(true).redirectOutput(output.toFile()).start().waitFor();
    String printed = new String(Files.readAllBytes(output), UTF_8);
    // Other DataNodes on this machine may share the disk, which is no fault of the release.
    if (code != 4 || !printed.matches("(?s).*\nProblems:\n(  [^\n]* also uses [^\n]*\n)+\\s*")) {
      assertThat(code).as(printed).isZero();
    }
    return printed;
  }
}
