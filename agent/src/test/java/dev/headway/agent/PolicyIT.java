package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.PolicyStore;
import dev.headway.status.DataNodeStatus;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster.DataNodeProperties;
import org.apache.hadoop.hdfs.web.WebHdfsTestUtil;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The policy's store in a real HDFS, and three DataNodes that follow it. */
class PolicyIT {
  private static final Path FOLDER = new Path("/headway/policy");
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(1);
  private static final Map<String, String> SETTINGS =
      Map.of(
          "dfs.block.access.token.enable", "true",
          "dfs.namenode.safemode.extension", "0",
          // A connection that was kept would fail once the NameNode has restarted.
          "ipc.client.connection.maxidletime", "0",
          "fs.permissions.umask-mode", "027",
          "headway.policy.poll", "250ms");

  private static ScheduledHdfs hdfs;
  private static PolicyStore store;

  @BeforeAll
  static void start(@TempDir(factory = InBuildFolder.class) java.nio.file.Path folder)
      throws IOException {
    hdfs = new ScheduledHdfs(folder, 3, SETTINGS);
    store = newStore();
  }

  @AfterAll
  static void stop() throws IOException {
    store.close();
    hdfs.close();
  }

  @AfterEach
  void removeThePolicy() throws IOException {
    hdfs.fs.delete(FOLDER.getParent(), true);
    awaitAll(node -> node.policy.version == 0 && node.policy.problems.isEmpty());
  }

  @Test
  void aChangeReachesANodeThatWasDownAndOutlastsARestartWithoutTheNameNode() throws Exception {
    DataNodeProperties down = hdfs.cluster.stopDataNode(2);
    set("headway.floor", "40%");
    hdfs.cluster.restartDataNode(down, true);
    awaitAll(node -> hasFloor(node, "40%"));

    hdfs.cluster.shutdownNameNode(0);
    try {
      hdfs.cluster.restartDataNode(0, true);
      awaitAll(node -> hasFloor(node, "40%") && node.policy.away != null);
    } finally {
      hdfs.cluster.restartNameNode(false);
    }
    awaitAll(node -> node.policy.away == null);
    await()
        .atMost(LONG_ENOUGH)
        .until(
            () ->
                hdfs.cluster.getNamesystem().getNumLiveDataNodes() == 3
                    && !hdfs.cluster.getNamesystem().isInSafeMode());
  }

  @Test
  void aRuleSetsThePriorityOfAUserOfWebHdfs() throws Exception {
    Path file = new Path("/shared");
    byte[] bytes = hdfs.write(file, 100_000);
    hdfs.fs.setPermission(file, new FsPermission("644"));
    set("headway.shares", "user:backup priority=low");
    awaitAll(node -> node.rules.size() == 1);
    long lowReads = hdfs.count("LowReads");

    assertThat(readByWebHdfs("alice", file)).isEqualTo(bytes);
    assertThat(hdfs.count("LowReads")).isEqualTo(lowReads);
    assertThat(readByWebHdfs("backup", file)).isEqualTo(bytes);
    assertThat(hdfs.count("LowReads")).isGreaterThan(lowReads);
    assertThat(statuses()).anyMatch(node -> node.rules.get(0).matched);
  }

  @Test
  void aLongPolicyArrivesWholeAndOnlyOneOfTwoAdministratorsGetsANumber() throws Exception {
    String rules = ("a".repeat(200) + " weight=2,").repeat(1000);
    ClusterPolicy rival = store.latest().next(Map.of(), List.of(), "second", Instant.now());
    set("headway.shares", rules);

    assertThat(store.publish(rival)).isFalse();
    awaitAll(node -> rules.equals(node.settings.get("headway.shares")));
    for (int i = 0; i < PolicyStore.KEPT_VERSIONS; i++) {
      set("headway.shares", "a weight=" + (i + 1));
    }
    assertThat(hdfs.fs.listStatus(FOLDER)).hasSize(PolicyStore.KEPT_VERSIONS);
    assertThat(as("anyone", () -> latestOfANewStore().version)).isEqualTo(21);
  }

  @Test
  void whatOthersCouldWriteOrALaterReleaseHasWrittenIsNotFollowed() throws Exception {
    set("headway.floor", "40%");
    awaitAll(node -> hasFloor(node, "40%"));
    ClusterPolicy next =
        store.latest().next(Map.of("headway.floor", "50%"), List.of(), "eve", Instant.now());
    hdfs.fs.setPermission(FOLDER, new FsPermission("777"));
    assertThatThrownBy(() -> as("eve", () -> publishInANewStore(next)))
        .isInstanceOf(AccessControlException.class);

    Path second = new Path(FOLDER, "0000000002");
    as("eve", () -> FileSystem.get(hdfs.fs.getConf()).mkdirs(second));
    hdfs.fs.setXAttr(
        second, "user.headway.0", next.text().replace("format=1", "format=2").getBytes("US-ASCII"));
    awaitAll(
        node -> hasFloor(node, "40%") && node.policy.problems.toString().contains("who owns /"));

    hdfs.fs.setOwner(second, hdfs.fs.getFileStatus(new Path("/")).getOwner(), null);
    awaitAll(
        node -> hasFloor(node, "40%") && node.policy.problems.toString().contains("later release"));
  }

  private static boolean hasFloor(DataNodeStatus node, String floor) {
    return floor.equals(node.settings.get("headway.floor"))
        && "policy".equals(node.settingsFrom.get("headway.floor"));
  }

  private static void set(String key, String value) throws IOException {
    ClusterPolicy next = store.latest().next(Map.of(key, value), List.of(), "hdfs", Instant.now());
    assertThat(store.publish(next)).isTrue();
  }

  private static PolicyStore newStore() {
    return PolicyStore.in(hdfs.fs.getConf(), LONG_ENOUGH).orElseThrow();
  }

  private static ClusterPolicy latestOfANewStore() throws IOException {
    try (PolicyStore own = newStore()) {
      return own.latest();
    }
  }

  private static boolean publishInANewStore(ClusterPolicy policy) throws IOException {
    try (PolicyStore own = newStore()) {
      return own.publish(policy);
    }
  }

  private static byte[] readByWebHdfs(String user, Path file) throws Exception {
    return as(
        user,
        () -> {
          try (FileSystem web = WebHdfsTestUtil.getWebHdfsFileSystem(hdfs.fs.getConf(), "webhdfs");
              var in = web.open(file)) {
            return in.readAllBytes();
          }
        });
  }

  private static <T> T as(String user, PrivilegedExceptionAction<T> action) throws Exception {
    return UserGroupInformation.createUserForTesting(user, new String[0]).doAs(action);
  }

  private static void awaitAll(Predicate<DataNodeStatus> test) {
    await()
        .atMost(LONG_ENOUGH)
        .untilAsserted(() -> assertThat(statuses()).hasSize(3).allMatch(test));
  }

  private static List<DataNodeStatus> statuses() throws IOException, JMException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    List<DataNodeStatus> statuses = new ArrayList<>();
    for (ObjectName name : beans.queryNames(new ObjectName("Hadoop:name=HeadwayStatus*,*"), null)) {
      statuses.add(DataNodeStatus.parse((String) beans.getAttribute(name, "Status")).orElseThrow());
    }
    return statuses;
  }
}
