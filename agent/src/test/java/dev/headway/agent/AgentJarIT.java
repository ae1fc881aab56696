package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.datanode.hooks.NodeHooks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar as people install it, in clients of a stock HDFS that runs in a JVM with no agent. */
class AgentJarIT {
  private static final String JAR = System.getProperty("agent.jar");
  private static final String AGENT = "-javaagent:" + JAR;
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int JAVA_8 = 52;

  @TempDir private static Path folder;
  private static Process cluster;
  private static Path clusterLog;
  private static String uri;

  private record Run(int status, String out, String err) {}

  @BeforeAll
  static void start() throws IOException {
    clusterLog = folder.resolve("cluster.log");
    cluster =
        java(List.of(), ChildPrograms.Cluster.class, folder.resolve("hdfs").toString())
            .redirectErrorStream(true)
            .redirectOutput(clusterLog.toFile())
            .start();
    uri = awaitInClusterLog("serving (\\S+) now");
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.getOutputStream().close();
    if (!cluster.waitFor(30, TimeUnit.SECONDS)) {
      cluster.destroyForcibly().waitFor();
    }
  }

  @Test
  void aStockDataNodeServesAClientWithTheAgentTwiceAndTheEnvironment() throws Exception {
    Run run =
        client(List.of(AGENT, AGENT), Map.of("HEADWAY_PRIORITY", " LOW", "HEADWAY_TENANT", "5%d"));

    assertThat(run.err).isEmpty();
    assertThat(tagAtDataNode(run, "WRITE")).isEqualTo("#headway:v=1,p=low,t=5~0025d");
    assertThat(tagAtDataNode(run, "READ")).isEqualTo("#headway:v=1,p=high,t=5~0025d");
  }

  @Test
  void aUsersNextContainerIsTaggedWithoutLoadingByteBuddy() throws Exception {
    Path user = Files.createDirectory(folder.resolve("user"));
    Map<String, String> container =
        Map.of("LOCAL_USER_DIRS", user + ",/another/disk", "HEADWAY_PRIORITY", "low");
    List<String> options = List.of(AGENT, "-verbose:class");
    assertThat(client(options, container).out).contains("bytebuddy");

    Run next = client(options, container);

    assertThat(next.err).isEmpty();
    assertThat(next.out.lines()).noneMatch(line -> line.contains("bytebuddy"));
    assertThat(tagAtDataNode(next, "WRITE")).isEqualTo("#headway:v=1,p=low");
    assertThat(tagAtDataNode(next, "READ")).isEqualTo("#headway:v=1,p=high");
  }

  @Test
  void anUnknownPriorityInTheEnvironmentIsRefusedAtTheCaller() throws Exception {
    Run run = client(List.of(AGENT), Map.of("HEADWAY_PRIORITY", "urgent"));

    assertThat(run.status).isNotZero();
    assertThat(run.err)
        .contains("HEADWAY_PRIORITY: unknown priority \"urgent\": use one of high, normal, low");
  }

  @Test
  void withoutTheAgentTheApiReadsAsStock() throws Exception {
    Run run = client(List.of(), Map.of());

    assertThat(run.err).isEmpty();
    assertThat(tagAtDataNode(run, "READ")).isEmpty();
  }

  @Test
  void aHadoopThatLacksOnePatchPointBehavesAsStockAndSaysSoOnce() throws Exception {
    String release = without("DFSStripedOutputStream", "replaceFailedStreamers");

    Run run = client(List.of(AGENT, "-cp", release), Map.of("HEADWAY_PRIORITY", "low"));

    assertThat(run.err.lines())
        .satisfiesExactly(
            tagging ->
                assertThat(tagging)
                    .startsWith("Headway: tagging of HDFS requests is off")
                    .contains("replaceFailedStreamers"),
            detours -> assertThat(detours).endsWith("never on without tagging of HDFS requests"));
    assertThat(tagAtDataNode(run, "WRITE")).isEmpty();
    assertThat(tagAtDataNode(run, "READ")).isEmpty();
  }

  @Test
  void aDataNodeThatCannotHaveTheOffSwitchOnlyReplaysItsJournal() throws Exception {
    String release = without("server/datanode/DataNode", "listReconfigurableProperties");

    Run run = run(java(List.of(AGENT, "-cp", release), ChildPrograms.DataNodeFields.class));

    assertThat(run.out).contains("ipcServer").doesNotContain(NodeHooks.STATE_FIELD);
    assertThat(run.err)
        .containsPattern("disk scheduling in the DataNode is off.*never on without .* mode")
        .doesNotContain("replaying");
  }

  @Test
  void aChildFirstLoaderWithItsOwnHadoopAndApiIsTaggedToo() throws Exception {
    Run run = run(java(List.of(AGENT), ChildPrograms.IsolatedClient.class, uri));

    assertThat(run.err).isEmpty();
    assertThat(tagAtDataNode(run, "READ")).isEqualTo("#headway:v=1,p=high");
  }

  @Test
  void aJvmWithoutHadoopLoadsNoByteBuddyAndNeedsNoTemporaryFolder() throws Exception {
    String testClasses = CLASS_PATH.split(File.pathSeparator)[0];
    Path file = Files.createFile(folder.resolve("not-a-folder"));
    List<String> options =
        List.of(AGENT, "-verbose:class", "-Djava.io.tmpdir=" + file, "-cp", testClasses);

    Run run = run(java(options, ChildPrograms.Bystander.class));

    assertThat(run.status).isZero();
    assertThat(run.err).doesNotContain("Headway").doesNotContain("Sharing");
    assertThat(run.out).contains("dev.headway.agent.Patcher").doesNotContain("bytebuddy");
    assertThat(run.out.lines().filter(line -> line.contains("client.internal.ScopeStack ")))
        .singleElement()
        .asString()
        .doesNotContain(".jar");
  }

  @Test
  void theJarHoldsOnlyOurPackagesBuiltForJava8() throws IOException {
    try (JarFile jar = new JarFile(JAR)) {
      List<JarEntry> classes = jar.stream().filter(e -> e.getName().endsWith(".class")).toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        assertThat(entry.getName()).startsWith("dev/headway/");
        int majorVersion = jar.getInputStream(entry).readNBytes(8)[7];
        assertThat(majorVersion).as(entry.getName()).isLessThanOrEqualTo(JAVA_8);
      }
    }
  }

  /** The class path of a release in which one class of HDFS lacks a member. */
  private static String without(String className, String member) throws IOException {
    String resource = "org/apache/hadoop/hdfs/" + className + ".class";
    Path release = folder.resolve(member);
    Files.createDirectories(release.resolve(resource).getParent());
    Files.write(release.resolve(resource), Releases.without(resource, member));
    return release + File.pathSeparator + CLASS_PATH;
  }

  /** What follows the client's name in the DataNode's record of a finished request. */
  private static String tagAtDataNode(Run run, String operation) {
    List<String> result = run.out.lines().filter(line -> line.endsWith(" read intact")).toList();
    assertThat(result).as(run.toString()).hasSize(1);
    String name = result.get(0).split(" ")[0];
    return awaitInClusterLog("op: HDFS_" + operation + ", cliID: " + name + "(\\S*), offset");
  }

  private static String awaitInClusterLog(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return await()
        .atMost(PATIENCE)
        .failFast("the cluster has stopped", () -> !cluster.isAlive())
        .until(
            () -> pattern.matcher(Files.readString(clusterLog)).results().findFirst(),
            match -> match.isPresent())
        .orElseThrow()
        .group(1);
  }

  private static Run client(List<String> options, Map<String, String> environment)
      throws Exception {
    ProcessBuilder client = java(options, ChildPrograms.Client.class, uri);
    client.environment().putAll(environment);
    return run(client);
  }

  private static Run run(ProcessBuilder program) throws Exception {
    Path out = Files.createTempFile(folder, "child", ".out");
    Path err = Files.createTempFile(folder, "child", ".err");
    Process process = program.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  static ProcessBuilder java(List<String> options, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", CLASS_PATH));
    command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(key -> key.matches("HEADWAY_.*|.*JAVA.*_OPTIONS"));
    return builder;
  }
}
