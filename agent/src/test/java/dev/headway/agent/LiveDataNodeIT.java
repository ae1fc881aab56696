package dev.headway.agent;

import static dev.headway.agent.ScheduledHdfs.MIB;
import static dev.headway.agent.ScheduledHdfs.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import dev.headway.datanode.hooks.AdminHooks;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.ReconfigurationException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Modes, ACLs and the status in a real DataNode with block tokens, changed while it runs. */
class LiveDataNodeIT {
  private static final Path BIG = new Path("/big");
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final Map<String, String> SETTINGS =
      Map.of(
          "dfs.block.access.token.enable", "true",
          "dfs.permissions.enabled", "false",
          "headway.slow.read", "60m");

  private static ScheduledHdfs hdfs;
  private static DataNode datanode;
  private static byte[] big;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    hdfs = new ScheduledHdfs(folder, 1, SETTINGS);
    datanode = hdfs.cluster.getDataNodes().get(0);
    big = hdfs.write(BIG, 24 * MIB + 77);
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  @BeforeEach
  void evict() throws IOException {
    hdfs.evict();
  }

  @AfterEach
  void restore() throws Exception {
    threads.shutdownNow();
    for (String key : List.of("mode", "shares", "profile", "acl.high", "acl.tenant")) {
      set("headway." + key, null);
    }
    set("headway.slow.read", "60m");
    assertThat(status().path("fallbacks")).isEmpty();
  }

  @Test
  void theStatusHasAUserFromItsTokenAndANamedTenantWithItsRule() throws Exception {
    set("headway.shares", "etl-* weight=3 cap=90%");
    try (FileSystem alice = client("alice", "");
        FileSystem etl = client("bob", "etl-1");
        FSDataInputStream in = alice.open(BIG)) {
      assertThat(in.readAllBytes()).isEqualTo(big);
      try (FSDataOutputStream out = etl.create(new Path("/etl"))) {
        out.write(big, 0, 3 * MIB);
        out.hsync();
        await().until(() -> writtenBy("etl-1") >= 3 * MIB);
      }
    }

    JsonNode user = account("tenants", "user:alice");
    assertThat(user.path("read_bytes_total").asLong()).isBetween(24L * MIB, 25L * MIB);
    assertThat(user.path("weight").asDouble()).isEqualTo(1);
    assertThat(user.path("disk_seconds_total").asDouble()).isPositive();
    assertThat(user.path("service_p50_seconds").asDouble()).isPositive();
    JsonNode named = account("tenants", "etl-1");
    assertThat(named.path("weight").asDouble()).isEqualTo(3);
    assertThat(named.path("cap_ratio").asDouble()).isEqualTo(0.9);
  }

  @Test
  void aSyncBooksThePacketThatAsksForIt() throws Exception {
    try (FileSystem fs = client("bob", "syncer");
        FSDataOutputStream out = fs.create(new Path("/synced"))) {
      out.write(big, 0, 1000);
      out.hsync();

      assertThat(writtenBy("syncer")).isEqualTo(1000);
    }
  }

  @Test
  void aCachedReadIsBookedNowhere() throws Exception {
    hdfs.read(BIG);
    readHigh("cached", "");

    assertThat(account("tenants", "user:cached").isMissingNode()).isTrue();
  }

  @Test
  void othersAreServedAsNormalUnderTheirOwnNamesAndCounted() throws Exception {
    set("headway.acl.high", "hbase");
    set("headway.acl.tenant", "hbase");
    List<String> names = List.of("HighReads", "NormalReads", "DeniedHigh", "DeniedTenants");
    List<Long> before = names.stream().map(hdfs::count).toList();

    readHigh("guest", "stolen");
    hdfs.evict();
    readHigh("hbase", "shop");

    assertThat(names)
        .map(name -> hdfs.count(name) - before.get(names.indexOf(name)))
        .containsOnly(1L);
    assertThat(disk().path("tenants").findValuesAsText("name"))
        .contains("user:guest", "shop")
        .doesNotContain("stolen");

    long highWrites = hdfs.count("HighWrites");
    try (FileSystem guest = client("guest", "");
        PriorityScope scope = PriorityScope.open(Priority.HIGH);
        FSDataOutputStream out = guest.create(new Path("/guest"))) {
      out.write(1);
    }
    assertThat(hdfs.count("HighWrites")).isEqualTo(highWrites);
    assertThat(hdfs.count("DeniedHigh") - before.get(2)).isEqualTo(2);
  }

  @Test
  void observeMeasuresAndSchedulesNothingAndOffDoesNeither() throws Exception {
    set("headway.mode", "observe");
    await().until(() -> hdfs.openBlockFiles() == 0);
    List<String> ways = List.of("TurnReadBytes", "TurnWriteBytes", "SmallReads", "PlainReads");
    List<Long> before = ways.stream().map(hdfs::count).toList();

    readHigh("watched", "");
    hdfs.evict();
    copy("watched");

    // An observed request is booked when it ends, which is after its client has the bytes.
    await().until(() -> account("tenants", "user:watched").path("operations_total").asLong() == 3);
    JsonNode watched = account("tenants", "user:watched");
    assertThat(watched.path("read_bytes_total").asLong()).isBetween(24L * MIB, 25L * MIB);
    assertThat(watched.path("written_bytes_total").asLong()).isEqualTo(big.length);
    assertThat(watched.has("wait_p99_seconds")).isFalse();

    set("headway.mode", "off");
    hdfs.evict();
    copy("unseen");

    assertThat(ways).map(hdfs::count).isEqualTo(before);
    assertThat(account("tenants", "user:watched").isMissingNode()).isTrue();
    assertThat(account("tenants", "user:unseen").isMissingNode()).isTrue();
  }

  @Test
  void observeBooksAReadUnlessItsDataAndItsChecksumsAreBothCached() throws Exception {
    set("headway.mode", "observe");
    for (String evicted : List.of("nothing", "data", "checksums")) {
      long cached = hdfs.count("CachedReads");

      try (Closeable inCache = hdfs.cacheAllBut(evicted)) {
        readHigh(evicted, "");
      }

      assertThat(hdfs.count("CachedReads") - cached)
          .as(evicted)
          .isEqualTo(evicted.equals("nothing") ? 1 : 0);
    }
    for (String booked : List.of("user:data", "user:checksums")) {
      await().until(() -> account("tenants", booked).path("operations_total").asLong() == 1);
    }
    assertThat(account("tenants", "user:nothing").isMissingNode()).isTrue();
  }

  @Test
  void offReleasesReadersAndWritersThatACapHoldsAndOnSchedulesAgain() throws Exception {
    set("headway.shares", "user:held cap=1%");
    AtomicBoolean running = new AtomicBoolean(true);
    List<Future<?>> load = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      load.add(repeat(running, () -> copy("held")));
    }
    await()
        .atMost(LONG_ENOUGH)
        .until(
            () -> {
              hdfs.evict();
              return disk().path("waiters").asInt() >= 3;
            });

    set("headway.mode", "off");

    running.set(false);
    await().until(() -> !stacks().contains("dev.headway.datanode.disk.ScheduledDisk"));
    for (Future<?> copies : load) {
      copies.get();
    }
    await().until(() -> hdfs.openBlockFiles() == 0);

    set("headway.mode", "on");
    long before = hdfs.count("TurnReadBytes");
    hdfs.evict();
    assertThat(hdfs.read(BIG)).isEqualTo(big);
    assertThat(hdfs.count("TurnReadBytes") - before).isGreaterThan(20L * MIB);
  }

  @Test
  void noByteGoesWrongAndNothingLeaksWhileModesAndProfilesChange() throws Exception {
    AtomicBoolean running = new AtomicBoolean(true);
    List<Future<?>> load =
        List.of(repeat(running, () -> copy("a")), repeat(running, () -> readHigh("b", "")));
    List<String> modes = List.of("on", "on", "off", "on", "observe");
    List<String> profiles = List.of("latency", "throughput", "balanced");
    for (int i = 0; i < 60; i++) {
      set("headway.mode", modes.get(i % modes.size()));
      set("headway.profile", profiles.get(i % profiles.size()));
      hdfs.evict();
    }
    running.set(false);
    for (Future<?> work : load) {
      work.get();
    }

    await().atMost(LONG_ENOUGH).until(() -> hdfs.openBlockFiles() == 0);
    await().until(() -> !stacks().contains("headway-turns-"));
  }

  @Test
  void slowHighReadsAreAllCountedAndSomeLogged() throws Exception {
    set("headway.slow.read", "1us");
    long before = hdfs.count("SlowHighReads");
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.datanode"));
    try {
      for (int i = 0; i < 30; i++) {
        hdfs.evict();
        readHigh("web", "a\nFATAL \033[2J\"");
      }
      hdfs.read(BIG);
      await().until(() -> hdfs.count("SlowHighReads") - before == 30);
    } finally {
      log.stopCapturing();
    }

    assertThat(log.getOutput().lines())
        .hasSizeBetween(10, 20)
        .allMatch(line -> line.matches("[ -~]*Slow high read: [ -~]*waiting [ -~]* of blk_[ -~]*"))
        .allMatch(line -> line.contains("tenant \"a\\u000aFATAL \\u001b[2J\\u0022\""));
    assertThat(status().path("slow_reads")).hasSize(5);
  }

  @Test
  void aBadValueIsRefusedAndHadoopsOwnKeysStillChange() throws Exception {
    assertThatThrownBy(() -> set("headway.mode", "of"))
        .isInstanceOf(ReconfigurationException.class)
        .cause()
        .hasMessageContainingAll("headway.mode", "\"of\"", "on, observe, off");
    assertThat(status().path("mode").asText()).isEqualTo("on");

    set("dfs.blockreport.intervalMsec", "9900000");
    assertThat(datanode.getDnConf().getBlockReportInterval()).isEqualTo(9_900_000);
  }

  @Test
  void aFileThatIsCutShortIsStillAnErrorForHadoop(@TempDir java.nio.file.Path folder)
      throws Exception {
    var file = Files.writeString(folder.resolve("site.xml"), "<configuration><property><name>");
    Configuration reloaded = new Configuration(false);
    reloaded.addResource(file.toUri().toURL());

    threads.submit(() -> AdminHooks.reloaded(datanode, reloaded)).get();

    assertThat(status().path("refused_change").asText()).contains("site.xml");
    assertThatThrownBy(reloaded::size).hasMessageContaining("site.xml");
  }

  private Future<?> repeat(AtomicBoolean running, Callable<?> work) {
    return threads.submit(
        () -> {
          while (running.get()) {
            work.call();
          }
          return null;
        });
  }

  private static void set(String key, String value) throws ReconfigurationException {
    datanode.reconfigureProperty(key, value);
  }

  private static Void copy(String user) throws Exception {
    Path copy = new Path("/copy-" + Thread.currentThread().getId());
    try (FileSystem fs = client(user, "")) {
      try (FSDataInputStream in = fs.open(BIG);
          FSDataOutputStream out = fs.create(copy)) {
        in.transferTo(out);
      }
      assertThat(Arrays.equals(hdfs.read(copy), big)).isTrue();
    }
    return null;
  }

  private static Void readHigh(String user, String tenant) throws Exception {
    byte[] bytes = new byte[70_000];
    try (FileSystem fs = client(user, tenant);
        FSDataInputStream in = fs.open(BIG)) {
      PriorityReads.readFully(in, 5 * MIB, bytes, 0, bytes.length, Priority.HIGH);
    }
    assertThat(bytes).isEqualTo(Arrays.copyOfRange(big, 5 * MIB, 5 * MIB + bytes.length));
    return null;
  }

  private static FileSystem client(String user, String tenant) throws Exception {
    Configuration conf = new Configuration(hdfs.fs.getConf());
    conf.set("headway.tenant", tenant);
    PrivilegedExceptionAction<FileSystem> open =
        () -> FileSystem.newInstance(hdfs.fs.getUri(), conf);
    return UserGroupInformation.createRemoteUser(user).doAs(open);
  }

  private static JsonNode disk() throws Exception {
    return status().path("disks").path(0);
  }

  private static long writtenBy(String tenant) throws Exception {
    return account("tenants", tenant).path("written_bytes_total").asLong();
  }

  private static JsonNode account(String kind, String name) throws Exception {
    for (JsonNode account : disk().path(kind)) {
      if (account.path("name").asText().equals(name)) {
        return account;
      }
    }
    return MissingNode.getInstance();
  }

  private static String stacks() {
    StringBuilder text = new StringBuilder();
    Thread.getAllStackTraces()
        .forEach((thread, stack) -> text.append(thread).append(Arrays.toString(stack)));
    return text.toString();
  }
}
