package dev.headway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalChecksTest {
  @TempDir Path folder;

  private LaidOutNode node;

  @BeforeEach
  void layOut() throws IOException {
    node = new LaidOutNode(folder);
  }

  @Test
  void aMarkedVolumeIsAWarningUnlessADataNodeWithTheAgentRuns() throws IOException {
    LaidOutNode.write(node.volume.resolve("headway-journal.properties"), "");
    String warning = "warning undrained-journal: .*" + node.volume + ".*sudo headway drain";
    assertThat(node.findings()).anyMatch(finding -> finding.matches(warning));

    LaidOutNode.write(node.process(100, "java", LaidOutNode.DATANODE).resolve("maps"), "");
    assertThat(node.findings()).anyMatch(finding -> finding.matches(warning));

    node.dataNode();
    assertThat(node.finding()).startsWith("note journal-in-use");
  }

  @Test
  void replicasThatAreSetAsideAreAWarning() throws IOException {
    node.dataNode();
    LaidOutNode.write(node.volume.resolve("headway-set-aside/format.properties"), "format=1");
    assertThat(node.finding()).startsWith("warning replicas-set-aside").contains("--restore");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ssd/j", " /ssd/j/ ", "file:///ssd/j", "FILE:/ssd//j"})
  void theJournalsFolderMayBeDeclaredPowerSafe(String typed) throws IOException {
    node.dataNode();
    node.settings("headway.journal.folder=" + typed, "headway.journal.power.safe./ssd/j=true");
    assertThat(node.findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ssd/j", "~/j", "/a,/b", "[SSD]/ssd", "hdfs:///j", "/${unset}/j", "on"})
  void anythingButOneLocalFolderIsAnError(String typed) throws IOException {
    node.dataNode();
    node.settings("headway.journal.folder=" + typed);
    assertThat(node.finding()).startsWith("error bad-value").contains("one absolute path");
  }
}
