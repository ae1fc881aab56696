package dev.headway.doctor;

import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_NICE;
import static dev.headway.doctor.LaidOutNode.AGENT;
import static dev.headway.doctor.LaidOutNode.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonChecksTest {
  private LaidOutNode node;

  @BeforeEach
  void layOut(@TempDir Path folder) throws IOException {
    node = new LaidOutNode(folder);
  }

  @Test
  void withNoDataNodeTheVolumesAreStillExamined() throws IOException {
    assertThat(node.finding()).startsWith("warning no-datanode");
    assertThat(node.firstVolume().get("read_path").asText()).isEqualTo("plain");
  }

  @Test
  void aDataNodeWithoutTheAgentGetsTheLineToAdd() throws IOException {
    node.process(100, "java", "-javaagent:/opt/other.jar", DATANODE);
    assertThat(node.finding())
        .startsWith("error no-agent")
        .contains(node.conf + "/hadoop-env.sh", "then . /opt/headway/share/hadoop-env.sh; fi");
  }

  @Test
  void anAgentThatLoadedNoLibraryIsOff() throws IOException {
    Path process = node.process(100, "java", DATANODE);
    LaidOutNode.write(process.resolve("environ"), "JAVA_TOOL_OPTIONS=-Xmx1g " + AGENT + "\0");
    assertThat(node.finding()).startsWith("error agent-off");
  }

  @Test
  void aReplacedJarAsksForARestart() throws IOException {
    Path descriptors = Files.createDirectory(node.dataNode().resolve("fd"));
    Files.createSymbolicLink(descriptors.resolve("4"), Path.of("/opt/headway/headway-agent.jar"));
    assertThat(node.findings()).isEmpty();
    Files.createSymbolicLink(descriptors.resolve("5"), Path.of("/a/headway-agent.jar (deleted)"));
    assertThat(node.finding()).startsWith("warning old-agent");
  }

  @Test
  void anotherUsersDataNodeIsNotJudged() throws IOException {
    Files.delete(node.process(100, "java", DATANODE).resolve("environ"));
    assertThat(node.finding()).startsWith("warning datanode-hidden").contains("sudo");
  }

  @Test
  void theDataNodeIsTheOneThatReadsTheseSettings() throws IOException {
    node.dataNode(CAP_SYS_NICE);
    node.process(101, "java", "-cp", node.root.toString(), DATANODE);
    LaidOutNode.status(node.process(102, "sudo", "java", DATANODE), 1, 0);
    JsonNode found = node.examine(null).json().get("datanode");
    assertThat(found.get("pid").asInt()).isEqualTo(100);
    assertThat(found.get("capabilities")).hasToString("[\"CAP_SYS_NICE\"]");
    assertThat(node.examine(101L).json().at("/datanode/pid").asInt()).isEqualTo(101);
  }

  @Test
  void anUnclearOrWrongPidIsRefusedWithTheChoices() throws IOException {
    node.dataNode();
    node.process(101, "java", DATANODE);
    assertThatThrownBy(() -> node.examine(null)).hasMessageContaining("--pid with one of 100, 101");
    assertThatThrownBy(() -> node.examine(7L)).hasMessage("--pid 7 is no DataNode: use 100, 101");
  }

  @Test
  void aNodeManagerWithoutTheAgentIsNoted() throws IOException {
    node.dataNode();
    node.process(200, "java", AGENT, DaemonChecks.NODEMANAGER);
    node.process(201, "java", DaemonChecks.NODEMANAGER);
    assertThat(node.finding())
        .startsWith("note nodemanager-no-agent")
        .contains("pid 201", "share/hadoop-env.sh");
  }

  @Test
  void aRegionServerWithoutTheAgentIsNoted() throws IOException {
    String server = "org.apache.hadoop.hbase.regionserver.HRegionServer";
    node.dataNode();
    node.process(200, "java", AGENT, server, "start");
    node.process(201, "java", server, "start");
    assertThat(node.finding()).startsWith("note regionserver-no-agent").contains("pid 201");
  }
}
