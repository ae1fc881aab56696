package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell that adds the agent to daemons, which must never keep one from starting. */
class AgentSnippetsTest {
  private Path home;
  private Path jar;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    home = Files.createDirectory(folder.toRealPath().resolve("headway"));
    bash("cp -R src/main/share src/main/libexec \"$0\"");
    jar = Files.writeString(home.resolve("headway-agent.jar"), "PK");
  }

  @Test
  void theAgentIsAddedOnceAfterTheSitesOptions() throws IOException {
    String twice = ". $0/share/hadoop-env.sh; . $0/share/hadoop-env.sh; ";
    assertThat(bash("HDFS_DATANODE_OPTS=-Xmx1g; " + twice + "printenv HDFS_DATANODE_OPTS"))
        .isEqualTo("-Xmx1g -javaagent:" + jar);
    assertThat(bash(". $0/share/hbase-env.sh; printenv HBASE_REGIONSERVER_OPTS HBASE_MASTER_OPTS"))
        .isEqualTo("-javaagent:" + jar + "\n-javaagent:" + jar);
  }

  @Test
  void hadoopsDefaultAndItsOlderVariableAreKept() throws IOException {
    String print = ". $0/share/hadoop-env.sh; printenv HDFS_DATANODE_OPTS HADOOP_DATANODE_OPTS";
    assertThat(bash("HADOOP_DATANODE_OPTS=-Xmx1g; " + print).lines())
        .containsExactly(
            "-Dhadoop.security.logger=ERROR,RFAS -javaagent:" + jar, "-Xmx1g -javaagent:" + jar);
  }

  @Test
  void oneLineServesTheNodeManagerAndCommandsButNotTheirChildren() throws IOException {
    String print =
        ". $0/share/hadoop-env.sh; echo \"$HADOOP_CLIENT_OPTS\"; env | grep javaagent | sort";
    assertThat(bash("HADOOP_CLIENT_OPTS=-Xmx1g; " + print).lines())
        .containsExactly(
            "-Xmx1g -javaagent:" + jar,
            "HDFS_DATANODE_OPTS=-Dhadoop.security.logger=ERROR,RFAS -javaagent:" + jar,
            "YARN_NODEMANAGER_OPTS=-javaagent:" + jar);
  }

  @ParameterizedTest
  @CsvSource({
    "nodemanager, true, 1",
    "distcp, false, 1",
    "namenode, true, 0",
    "resourcemanager, true, 0"
  })
  void theProfileRestoresAnAgentThatALaterFileDropped(String command, boolean daemon, int agents)
      throws IOException {
    // Hadoop's scripts call the function of each profile that was added, just before they run Java.
    String script =
        "hadoop_add_profile() { profile=$1; }; . $0/share/hadoop-env.sh; HADOOP_OPTS=-Xmx1g;"
            + " HADOOP_SUBCMD=%s HADOOP_SUBCMD_SUPPORTDAEMONIZATION=%s;".formatted(command, daemon)
            + " _${profile}_hadoop_finalize; _${profile}_hadoop_finalize; echo $HADOOP_OPTS";
    assertThat(bash(script)).isEqualTo("-Xmx1g" + (" -javaagent:" + jar).repeat(agents));
  }

  @Test
  void thePlugInIsNamedOnlyWhileItsJarExists() throws IOException {
    String print =
        ". $0/share/yarn-env.sh; echo \"${YARN_NODEMANAGER_OPTS:-}|${HEADWAY_YARN_PLUGIN:-}\"";
    assertThat(bash(print)).isEqualTo("-javaagent:" + jar + "|dev.headway.yarn.Plugin");
    Files.delete(jar);
    assertThat(bash(print)).isEqualTo("|");
  }

  @Test
  void aJarThatIsEmptyOrMissingIsLeftOut() throws IOException {
    String all =
        ". $0/share/hadoop-env.sh; . $0/share/hbase-env.sh; $0/libexec/systemd-environment $0/env;"
            + " env";
    Files.writeString(jar, "");
    assertThat(bash(all)).doesNotContain("_OPTS");
    Files.delete(jar);
    assertThat(bash(all)).doesNotContain("_OPTS");
    assertThat(home.resolve("env")).doesNotExist();
  }

  @Test
  void aPathThatWouldSplitIsLeftOutWithTheReason() throws IOException {
    home = Files.move(home, home.resolveSibling("head way"));
    assertThat(bash(". \"$0/share/hadoop-env.sh\"; env"))
        .contains("its path has a space")
        .doesNotContain("_OPTS");
  }

  @Test
  void aUnitKeepsItsOwnToolOptions() throws IOException {
    bash("JAVA_TOOL_OPTIONS='-Da=\"$b\\c\"' $0/libexec/systemd-environment $0/env");
    assertThat(home.resolve("env"))
        .hasContent("JAVA_TOOL_OPTIONS=\"-Da=\\\"\\$b\\\\c\\\" -javaagent:" + jar + "\"");
  }

  /** Runs under the strictest options that a site may have set, with the folder as $0. */
  private String bash(String script) throws IOException {
    ProcessBuilder shell = new ProcessBuilder("bash", "-euc", script, home.toString());
    shell.environment().keySet().removeIf(name -> !name.equals("PATH"));
    Process process = shell.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(process.onExit().join().exitValue()).as(said).isZero();
    return said;
  }
}
