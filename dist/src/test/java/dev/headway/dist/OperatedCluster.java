package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.client.InnerTenant;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.jobs.Identity;
import dev.headway.jobs.Register;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.security.UserGroupInformation;

/** A NameNode and a DataNode with the agent, with a load and an administrator's tools. */
final class OperatedCluster implements AutoCloseable {
  static final String HOSTILE = "a\"} 1\nevil{x=\"<b>\\\033[2J\u202e";
  static final String JOB = "application_7_0001";
  static final String USER = System.getProperty("user.name");
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final int FILE_BYTES = 12 << 20;

  final ClusterOptions options;
  final LocalCluster cluster;
  private final byte[] bytes = new byte[FILE_BYTES];
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> load = new ArrayList<>();
  private volatile boolean loading;

  /** One volume is left alone. The journal cannot start, so that there is a fallback to show. */
  OperatedCluster(Path folder) throws IOException {
    Path other = Files.createDirectories(folder.resolve("other"));
    Map<String, String> settings = new HashMap<>();
    settings.put("headway.disk.kind", "hdd");
    settings.put("headway.read.path", "plain");
    settings.put("headway.disk.kind." + other, "ssd");
    settings.put("headway.journal.folder", "/dev/shm/headway-journal");
    settings.put("headway.small.read.bytes", "1m");
    settings.put("headway.shares", "etl weight=3");
    settings.put("headway.slow.read", "1us");
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("dfs.blocksize", "4m");
    // dfsadmin runs in this JVM, where a kept connection would fail once the node has restarted.
    settings.put("ipc.client.connection.maxidletime", "0");
    settings.put("hadoop.prometheus.endpoint.enabled", "true");
    options =
        ClusterOptions.on(List.of(Files.createDirectories(folder.resolve("disk")), other))
            .hdfsOnly()
            .withAgentOn(Daemon.DATANODE)
            .withSettings(settings);
    cluster = LocalCluster.start(options, folder.resolve("logs"));
    new Random(1).nextBytes(bytes);
  }

  /** Bulk readers as the user and as {@code etl}, a job, and high reads by a hostile tenant. */
  void startLoad() throws IOException {
    loading = true;
    try (Register register = new Register(cluster.configuration())) {
      register.enter(
          new Identity(JOB, USER).reported("root.etl", "Sort"), System.currentTimeMillis());
      register.tend(System.currentTimeMillis());
    }
    read("/job", Tag.NONE.withApplication(JOB), 65_536);
    read("/user", Tag.NONE.withInner(new InnerTenant("", "orders", "web")), FILE_BYTES);
    read("/etl", Tag.NONE.withTenant("etl"), FILE_BYTES);
    read("/high", Tag.NONE.withPriority(Priority.HIGH).withTenant(HOSTILE), 65_536);
  }

  /** Adds small reads by another user, of a file that the load has made. */
  void readAs(String user, Tag tag) throws IOException, InterruptedException {
    loading = true;
    PrivilegedExceptionAction<Void> start =
        () -> {
          read("/high", tag, 65_536);
          return null;
        };
    UserGroupInformation.createRemoteUser(user).doAs(start);
  }

  /** Waits for the readers, and throws if any read failed or was wrong. */
  void stopLoad() throws Exception {
    loading = false;
    for (Future<?> reader : load) {
      reader.get();
    }
    load.clear();
  }

  /** Runs the built command with this cluster's settings. */
  Launch headway(String... arguments) throws IOException {
    return headway(Map.of(), arguments);
  }

  /** The same with more variables in its environment. */
  Launch headway(Map<String, String> variables, String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--conf", cluster.confFolder(Daemon.NAMENODE).toString()));
    Launch run = Launch.with(variables, all.toArray());
    return hasOnlyNeighbours(run.out()) ? new Launch(0, run.out(), run.err()) : run;
  }

  /**
   * DataNodes of other runs may share the build folder's disk, which is no matter for these tests.
   */
  private static boolean hasOnlyNeighbours(String status) {
    List<String> problems =
        status.lines().dropWhile(line -> !line.startsWith("Problems")).skip(1).toList();
    return !problems.isEmpty() && problems.stream().allMatch(line -> line.contains(" also uses "));
  }

  JsonNode status() throws IOException {
    return headway("status", "--json", "-i", "100ms").json().path("nodes").path(0);
  }

  /** Gives the DataNode its first settings with these changes, and returns dfsadmin's report. */
  String reconfigure(Map<String, String> changes) throws Exception {
    Configuration site = new Configuration(false);
    // It is never edited, and at first the two files are alike.
    site.addResource(cluster.confFolder(Daemon.DATANODE).resolve("core-site.xml").toUri().toURL());
    changes.forEach(site::set);
    try (OutputStream out =
        Files.newOutputStream(cluster.confFolder(Daemon.DATANODE).resolve("hdfs-site.xml"))) {
      site.writeXml(out);
    }
    dfsadmin("-reconfig", "datanode", address("ipc"), "start");
    return await()
        .atMost(PATIENCE)
        .until(
            () -> dfsadmin("-reconfig", "datanode", address("ipc"), "status"),
            report -> report.contains("finished"));
  }

  String dfsadmin(String... arguments) throws Exception {
    PrintStream former = System.out;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true));
    try {
      assertThat(new DFSAdmin(cluster.configuration()).run(arguments)).isZero();
    } finally {
      System.setOut(former);
    }
    return out.toString();
  }

  /** The DataNode's {@code http} or {@code ipc} address. */
  String address(String server) {
    return cluster.configuration().get("dfs.datanode." + server + ".address");
  }

  @Override
  public void close() throws IOException {
    loading = false;
    threads.shutdownNow();
    cluster.close();
  }

  /** This JVM has no agent, so the tag goes into the client's name by way of a task's id. */
  private void read(String name, Tag tag, int length) throws IOException {
    Configuration conf = cluster.configuration();
    conf.set("mapreduce.task.attempt.id", "test#headway:" + tag + ",rest=");
    DistributedFileSystem hdfs = (DistributedFileSystem) FileSystem.newInstance(conf);
    var path = new org.apache.hadoop.fs.Path(name);
    if (!hdfs.exists(path)) {
      try (OutputStream out = hdfs.create(path)) {
        out.write(bytes);
      }
    }
    BlockFiles files = BlockFiles.of(hdfs, name, options.volumes());
    Callable<Void> reader =
        () -> {
          byte[] got = new byte[length];
          try (hdfs;
              FSDataInputStream in = hdfs.open(path)) {
            while (loading) {
              files.evict();
              // The blocks lie on the two volumes in turn.
              for (int at = 0; at + length <= FILE_BYTES; at += Math.max(length, 4 << 20)) {
                in.readFully(at, got);
                assertThat(Arrays.equals(got, 0, length, bytes, at, at + length)).isTrue();
              }
            }
          }
          return null;
        };
    load.add(threads.submit(reader));
  }
}
