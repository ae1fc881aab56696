package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.disk.LocalSocket;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Other JVMs' files, on the disk of a DataNode that runs in this one. */
@Timeout(120)
class LocalIoIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int LENGTH = 12 * MIB;

  /** A job whose reader needs minutes for {@link #LONG} bytes, on any disk. */
  private static final int CAPPED = 9;

  private static final int LONG = 256 * MIB;

  @TempDir(factory = InBuildFolder.class)
  static Path folder;

  /** A socket's path is short. */
  @TempDir static Path sockets;

  private static ScheduledHdfs hdfs;
  private static String socket;

  private final List<Process> children = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    socket = sockets.resolve("datanode").toString();
    hdfs =
        new ScheduledHdfs(
            folder.resolve("hdfs"),
            1,
            Map.of(
                "headway.local.socket",
                socket,
                "headway.staging.bytes",
                "16m",
                "headway.shares",
                job(CAPPED) + " cap=1%"));
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
    assertThat(hdfs.count("Faults")).isZero();
  }

  @Test
  void aContainersWritesAndColdReadsTakeTurnsAsItsJobs() throws Exception {
    Process container = container(1, socket, Map.of());
    Path spill = fileOf(1, "spill");
    for (String verb : List.of("stream-out", "nio-out")) {
      long before = figure(job(1), "written");
      order(container, verb, verb.equals("nio-out") ? Path.of("relative") : spill, LENGTH);
      assertThat(figure(job(1), "written") - before).as(verb).isGreaterThan(LENGTH / 4);
    }
    for (String verb : List.of("stream-in", "backward", "copy")) {
      ScheduledHdfs.evict(spill);
      long before = figure(job(1), "read");
      order(container, verb, spill, LENGTH);
      assertThat(figure(job(1), "read") - before).as(verb).isGreaterThan(LENGTH * 9L / 10);
    }
    order(container, "locked", fileOf(1, "locked"), LENGTH);

    Path elsewhere = folder.resolve("elsewhere");
    long files = hdfs.count("LocalFiles");
    order(container, "stream-out", elsewhere, LENGTH);
    order(container, "stream-out", fileOf(1, "short"), 100_000);
    order(container, "stream-in", fileOf(1, "short"), 100_000);
    assertThat(hdfs.count("LocalFiles")).isEqualTo(files);

    container.destroyForcibly().waitFor();
    await()
        .atMost(PATIENCE)
        .until(() -> descriptors(ProcessHandle.current().pid(), spill.getParent()) == 0);
    assertThat(Files.readString(errorsOf(1))).isEmpty();
  }

  @Test
  void aShuffleIsChargedAsItsJobsTasksAreAndAWaitingJobHoldsUpNoOther() throws Exception {
    Path output = fileOf(2, "file.out");
    order(container(2, socket, Map.of("HEADWAY_TENANT", "etl")), "stream-out", output, LENGTH);
    ScheduledHdfs.evict(output);
    Path slow = Files.write(fileOf(CAPPED, "file.out"), ScheduledHdfs.random(LONG));
    ScheduledHdfs.evict(slow);
    Process shuffle = start(java(LocalPrograms.Shuffle.class, socket), 3);
    int port = Integer.parseInt(shuffle.inputReader().readLine());

    try (InputStream waiting = fetch(port, slow)) {
      assertThat(waiting.readNBytes(MIB)).hasSize(MIB);
      try (InputStream other = fetch(port, output)) {
        assertThat(other.readAllBytes()).isEqualTo(ScheduledHdfs.random(LENGTH));
      }
      assertThat(figure("etl", "read")).isGreaterThan(LENGTH * 9L / 10);
      assertThat(figure(job(CAPPED), "read")).isBetween((long) MIB, LONG - 1L);

      // The transfer goes on to its end without the DataNode.
      hdfs.cluster.restartDataNode(0, true);
      assertThat(waiting.readAllBytes()).hasSize(LONG - MIB);
    }
    hdfs.cluster.waitActive();
  }

  @Test
  void aContainerGoesOnWhileTheDataNodeIsAwayOrHangs() throws Exception {
    Path hanging = sockets.resolve("hanging");
    Process container = container(4, hanging.toString(), Map.of());
    order(container, "stream-out", fileOf(4, "away"), LENGTH);
    assertThat(Files.readString(errorsOf(4))).contains("Cannot connect to the socket");

    try (LocalSocket neverAnswers = LocalSocket.listen(hanging.toString())) {
      order(container(5, hanging.toString(), Map.of()), "locked", fileOf(5, "hung"), LENGTH);
      assertThat(Files.readString(errorsOf(5))).contains("is silent");
      assertThat(neverAnswers.accept().receive(Duration.ZERO).file).isNotNull();
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "slow.kills", matches = "true")
  @Timeout(600)
  void aDataNodeThatIsKilledWhileTasksWaitFailsAndStallsNoneAndTheNextServesThemAgain()
      throws Exception {
    String own = sockets.resolve("killed").toString();
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("dfs.datanode.data.dir", folder.resolve("killed").toString());
    for (String server : List.of("address", "http.address", "ipc.address")) {
      conf.set("dfs.datanode." + server, "127.0.0.1:0");
    }
    conf.set("headway.local.socket", own);
    Process task = container(CAPPED, own, Map.of());
    Process shuffle = start(java(LocalPrograms.Shuffle.class, own), 8);
    int port = Integer.parseInt(shuffle.inputReader().readLine());
    Path output = Files.write(fileOf(CAPPED, "sent"), ScheduledHdfs.random(LONG));
    Path spill = fileOf(CAPPED, "spill");
    Random random = new Random(1);

    for (int round = 0; round < 4; round++) {
      ScheduledHdfs.evict(output);
      InputStream fetched;
      String verb = round % 2 == 0 ? "nio-out" : "stream-in";
      try (ChildDataNode node = ChildDataNode.start(folder, conf, true)) {
        // Both processes have found the new DataNode once it has been passed a file of each.
        Path probe = Files.write(fileOf(CAPPED, "probe" + round), ScheduledHdfs.random(LENGTH));
        awaitPassed(node, probe, () -> order(task, "stream-in", probe, LENGTH));
        awaitPassed(node, probe, () -> fetch(port, probe).readAllBytes());
        if (Files.exists(spill)) {
          ScheduledHdfs.evict(spill);
        }
        task.outputWriter().append(verb + " " + spill + " " + LONG + "\n").flush();
        fetched = fetch(port, output);
        await().atMost(PATIENCE).until(() -> descriptors(node.process().pid(), spill) > 0);
        int head = 1 + random.nextInt(2 * MIB);
        assertThat(fetched.readNBytes(head)).hasSize(head);
        fetched =
            new SequenceInputStream(
                new ByteArrayInputStream(ScheduledHdfs.random(LONG), 0, head), fetched);
        assertThat(task.inputReader().ready()).as("the task is still at work").isFalse();
      }
      assertThat(Arrays.mismatch(fetched.readAllBytes(), ScheduledHdfs.random(LONG))).isEqualTo(-1);
      assertThat(task.inputReader().readLine()).isEqualTo("right");
    }
  }

  /** Has a cold file read again and again, until the DataNode is seen to hold it. */
  private static void awaitPassed(ChildDataNode node, Path file, ThrowingRunnable read) {
    AtomicBoolean seen = new AtomicBoolean();
    CompletableFuture<Void> reads =
        CompletableFuture.runAsync(
            () ->
                await()
                    .atMost(PATIENCE)
                    .pollInSameThread()
                    .untilAsserted(
                        () -> {
                          ScheduledHdfs.evict(file);
                          read.run();
                          assertThat(seen).isTrue();
                        }));
    await().atMost(PATIENCE).until(() -> descriptors(node.process().pid(), file) > 0);
    seen.set(true);
    reads.join();
    await().atMost(PATIENCE).until(() -> descriptors(node.process().pid(), file) == 0);
  }

  @Test
  void aStrangerOnTheSocketGetsNoFile() throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "a second user needs root");
    String name = "headway-test-" + ProcessHandle.current().pid();
    String listen =
        """
        use Socket; $| = 1;
        socket(S, AF_UNIX, SOCK_SEQPACKET, 0) && bind(S, pack("S a*", AF_UNIX, "\\0$ARGV[0]")) or die;
        listen(S, 9); print "listening\\n"; accept(C, S); print sysread(C, $_, 999), " bytes\\n";
        """;
    Process stranger =
        start(new ProcessBuilder("setpriv", "--reuid=nobody", "perl", "-e", listen, name), 6);
    assertThat(stranger.inputReader().readLine()).isEqualTo("listening");

    order(container(7, name, Map.of()), "stream-out", fileOf(7, "spill"), LENGTH);

    assertThat(stranger.inputReader().readLine()).isEqualTo("0 bytes");
    assertThat(Files.readString(errorsOf(7))).contains("nobody listens", "headway.local.users");
  }

  private static String job(int number) {
    return "application_1700_000" + number;
  }

  private static Path fileOf(int job, String name) throws IOException {
    return Files.createDirectories(folder.resolve("usercache/alice/appcache/" + job(job)))
        .resolve(name);
  }

  private static Path errorsOf(int child) {
    return folder.resolve(child + ".err");
  }

  private Process container(int job, String socketName, Map<String, String> more)
      throws IOException {
    ProcessBuilder builder = java(LocalPrograms.Container.class);
    builder.environment().put("CONTAINER_ID", "container_1700_000" + job + "_01_000002");
    builder.environment().put("USER", "alice");
    builder.environment().put("HEADWAY_LOCAL_SOCKET", socketName);
    builder.environment().putAll(more);
    return start(builder.directory(fileOf(job, "any").getParent().toFile()), job);
  }

  private static ProcessBuilder java(Class<?> main, String... arguments) {
    return AgentJarIT.java(
        List.of(
            "-Xverify:all", "-XX:-PrintWarnings", "-javaagent:" + System.getProperty("agent.jar")),
        main,
        arguments);
  }

  private Process start(ProcessBuilder builder, int number) throws IOException {
    Process child = builder.redirectError(errorsOf(number).toFile()).start();
    children.add(child);
    return child;
  }

  private static void order(Process container, String verb, Path file, int length)
      throws IOException {
    container.outputWriter().append(verb + " " + file + " " + length + "\n").flush();
    BufferedReader answers = container.inputReader();
    assertThat(answers.readLine()).as(verb).isEqualTo("right");
  }

  private static InputStream fetch(int port, Path file) throws IOException {
    Socket connection = new Socket(InetAddress.getLoopbackAddress(), port);
    connection.getOutputStream().write(file.toString().getBytes(StandardCharsets.UTF_8));
    return connection.getInputStream();
  }

  private static long figure(String tenant, String direction) throws Exception {
    // The status is kept for a moment, so a count is read from one that is made after this call.
    double asked = ScheduledHdfs.status().path("uptime_seconds").asDouble();
    JsonNode status =
        await().until(ScheduledHdfs::status, now -> now.path("uptime_seconds").asDouble() > asked);
    for (JsonNode account : status.at("/disks/0/tenants")) {
      if (account.path("name").asText().equals(tenant)) {
        return account.path(direction + "_bytes_total").asLong();
      }
    }
    return 0;
  }

  private static long descriptors(long pid, Path files) throws IOException {
    long count = 0;
    try (var descriptors = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
      for (Path descriptor : descriptors) {
        count += descriptor.toFile().getCanonicalFile().toPath().startsWith(files) ? 1 : 0;
      }
    }
    return count;
  }
}
