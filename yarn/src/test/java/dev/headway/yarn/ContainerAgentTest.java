package dev.headway.yarn;

import static dev.headway.yarn.ContainerAgent.OPTIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** YARN's own executor writes each launch script, and a real shell runs it. */
class ContainerAgentTest {
  @TempDir private Path folder;
  private final Configuration conf = new Configuration(false);
  private final Tally tally = new Tally();
  private final Map<String, String> nodeManagerVariables = Map.of(OPTIONS, "-Dnode=1 -Dnode=2");
  private Path installed;
  private Path first;
  private Path second;

  @BeforeEach
  void install() throws IOException {
    installed = jar("Premain-Class", "one");
    first = localFolder("disk1");
    second = localFolder("disk10");
  }

  @Test
  void aContainerGetsACopyFromItsOwnDiskAfterThePackageHasGone() throws IOException {
    ContainerAgent agent = agent(first, second);
    byte[] bytes = Files.readAllBytes(installed);
    Files.delete(installed);

    Path script = script(agent, Map.of("PWD", second + "/usercache/u/appcache/a/c"));

    assertThat(run(script, Map.of())).isEqualTo("-javaagent:" + copyIn(second));
    assertThat(copyIn(second)).hasBinaryContent(bytes);
    assertThat(Files.getPosixFilePermissions(copyIn(second)))
        .isEqualTo(PosixFilePermissions.fromString("r--r--r--"));
    assertThat(first.resolve("filecache")).isEmptyDirectory();
  }

  @Test
  void theOptionsOfTheJobTheImageOrTheNodeManagerAreKept() throws IOException {
    Path own = script(agent(first), Map.of(OPTIONS, "-Djob=$NAME", "NAME", "x"));
    String option = " -javaagent:" + copyIn(first);
    assertThat(run(own, Map.of())).isEqualTo("-Djob=x" + option);

    conf.set(YarnConfiguration.NM_ENV_WHITELIST, "PATH," + OPTIONS);
    Path none = script(agent(first), Map.of());
    assertThat(run(none, Map.of(OPTIONS, "-Dimage"))).isEqualTo("-Dimage" + option);
    assertThat(run(none, Map.of())).isEqualTo("-Dnode=1 -Dnode=2" + option);
  }

  @Test
  void aContainerThatCannotSeeTheCopyStartsWithoutIt() throws IOException {
    Path script = script(agent(first), Map.of(OPTIONS, "-Djob"));
    Files.delete(copyIn(first));
    assertThat(run(script, Map.of())).isEqualTo("-Djob");
  }

  @Test
  void aTornOrLostCopyIsWrittenAgainAndAnUpgradeLeavesTheOldOne() throws IOException {
    Path copy = new AgentCopies(installed).in(first);
    Files.delete(copy);
    Files.write(copy, new byte[(int) Files.size(installed)]);
    AgentCopies restarted = new AgentCopies(installed);
    assertThat(restarted.in(first)).isEqualTo(copy).hasSameBinaryContentAs(installed);
    Files.delete(copy);
    assertThat(restarted.in(first)).hasSameBinaryContentAs(installed);

    assertThat(new AgentCopies(jar("Premain-Class", "two")).in(first)).isNotEqualTo(copy);
    assertThat(copy).hasSameBinaryContentAs(installed);
  }

  @Test
  void aFolderThatCannotTakeTheCopyIsCountedAndChangesNothing() throws IOException {
    for (Path unfit : List.of(localFolder("a b"), localFolder("a=b"), folder.resolve("gone"))) {
      Map<String, String> variables = new HashMap<>();
      agent(unfit).addTo(variables);
      assertThat(variables).isEmpty();
    }
    assertThat(tally.get(Tally.Metric.WITHOUT_AGENT)).isEqualTo(3);
  }

  @Test
  void aJarThatIsNoAgentIsRefused() {
    assertThatIOException().isThrownBy(() -> new AgentCopies(jar("Main-Class", "library")));
  }

  @Test
  void theJobTheSiteAndTheSandboxEachKeepTheAgentOut() throws IOException {
    assertThat(run(script(agent(first), Map.of(ContainerAgent.WANTED, "False")), Map.of()))
        .isEmpty();
    assertThat(ContainerAgent.isWanted(conf)).isTrue();
    conf.set(YarnConfiguration.YARN_CONTAINER_SANDBOX, "enforcing");
    assertThat(ContainerAgent.isWanted(conf)).isFalse();
    conf.clear();
    conf.set("headway.containers.agent", "false");
    assertThat(ContainerAgent.isWanted(conf)).isFalse();
  }

  private ContainerAgent agent(Path... localFolders) throws IOException {
    return new ContainerAgent(
        new AgentCopies(installed),
        () -> Stream.of(localFolders).map(Path::toString).toList(),
        ContainerAgent.inheritedOptions(conf, nodeManagerVariables),
        tally);
  }

  /** The script of a container that prints its options. */
  private Path script(ContainerAgent agent, Map<String, String> given) throws IOException {
    Map<String, String> variables = new HashMap<>(given);
    agent.addTo(variables);
    DefaultContainerExecutor executor = new DefaultContainerExecutor();
    conf.setBoolean(YarnConfiguration.NM_LOG_CONTAINER_DEBUG_INFO, false);
    executor.setConf(conf);
    Path script = Files.createTempFile(folder, "launch", ".sh");
    executor.writeLaunchEnv(
        Files.newOutputStream(script),
        variables,
        Map.of(),
        List.of("echo \\$" + OPTIONS, ">" + folder.resolve("said")),
        new org.apache.hadoop.fs.Path(folder.toString()),
        "user",
        new LinkedHashSet<>());
    return script;
  }

  private String run(Path script, Map<String, String> imageVariables) throws IOException {
    ProcessBuilder shell = new ProcessBuilder("bash", script.toString());
    shell.environment().remove(OPTIONS);
    shell.environment().putAll(imageVariables);
    assertThat(shell.start().onExit().join().exitValue()).isZero();
    return Files.readString(folder.resolve("said"), UTF_8).strip();
  }

  private Path localFolder(String name) throws IOException {
    return Files.createDirectories(folder.resolve(name).resolve("filecache")).getParent();
  }

  private static Path copyIn(Path localFolder) throws IOException {
    try (Stream<Path> files = Files.list(localFolder.resolve("filecache"))) {
      return files.findFirst().orElseThrow();
    }
  }

  private Path jar(String attribute, String name) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue(attribute, name);
    Path jar = folder.resolve(name + ".jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }
}
