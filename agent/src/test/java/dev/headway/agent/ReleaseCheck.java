package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.disk.OpenFile;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.VersionInfo;

/**
 * Uses each of Headway's parts once, in an HDFS and an HBase in this JVM, and checks the bytes and
 * the DataNode's counters. {@code scripts/test-versions} compiles it for Java 8 against each
 * release, and runs it in an empty folder.
 *
 * <p>The properties {@code hdfs.client} and {@code hbase.client} give a client a JVM of its own
 * with that class path. With {@code traced}, OpenTelemetry's agent has to be at work. With {@code
 * link.only}, it loads the patched classes and starts nothing.
 */
public final class ReleaseCheck {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private interface Step {
    void take() throws Exception;
  }

  private final MiniDFSCluster hdfs;

  private ReleaseCheck() throws IOException {
    Configuration conf = new HdfsConfiguration();
    conf.set("headway.disk.kind." + new File("hdfs/data/data1").getAbsolutePath(), "hdd");
    conf.set("headway.read.path", "plain");
    conf.set("headway.placement", "true");
    conf.set("headway.placement.reserve", "0%");
    conf.set("headway.placement.high.water", "99%");
    conf.set("headway.journal.folder", new File("journal").getAbsolutePath());
    conf.set("headway.journal.bytes", "4m");
    conf.set("dfs.datanode.scan.period.hours", "-1");
    conf.set("dfs.replication", "1");
    hdfs =
        LastingPorts.cluster(conf, new File("hdfs").getAbsoluteFile())
            .storageTypes(new StorageType[] {StorageType.DISK, StorageType.SSD})
            .build();
    hdfs.waitActive();
  }

  /** Exits with 0 only if all is well. */
  public static void main(String[] arguments) {
    try {
      linkPatchedClasses();
      if (Boolean.getBoolean("link.only")) {
        System.out.println("Passed: every patch applies");
        Runtime.getRuntime().halt(0);
      }
      ReleaseCheck check = new ReleaseCheck();
      new ReleaseOperator(check.hdfs).switchAndReconfigure();
      check.readsAndWrites();
      check.placement();
      check.hbase();
      boolean traced =
          GlobalOpenTelemetry.getTracer("check").spanBuilder("check").startSpan().isRecording();
      assertThat(traced).as("OpenTelemetry is at work").isEqualTo(Boolean.getBoolean("traced"));
      assertThat(check.counts()).containsEntry("Faults", 0L).containsEntry("MalformedTags", 0L);
      System.out.printf(
          "Passed on Hadoop %s, HBase %s, Java %s%n",
          VersionInfo.getVersion(),
          org.apache.hadoop.hbase.util.VersionInfo.getVersion(),
          System.getProperty("java.version"));
      Runtime.getRuntime().halt(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** So that a feature which nothing here uses also says if it is off, and passes the verifier. */
  private static void linkPatchedClasses() throws ClassNotFoundException {
    ClassLoader loader = ReleaseCheck.class.getClassLoader();
    for (Feature feature : Agent.features()) {
      if (feature.isMeantFor(loader)) {
        for (String name : feature.patchedClasses()) {
          // These class paths have no YARN and no Spark.
          if (name.matches(".*\\.(hdfs|hbase)\\..*")
              || loader.getResource(name.replace('.', '/') + ".class") != null) {
            Class.forName(name, false, loader).getDeclaredFields();
          }
        }
      }
    }
  }

  private void readsAndWrites() throws Exception {
    String address = hdfs.getURI().toString();
    expect(
        () -> client(ReleaseClients.Hdfs.class, "hdfs.client", address, "write"),
        "LowWrites",
        "Syncs",
        "JournalSyncs",
        "TurnWriteBytes");
    for (File file : MiniDFSCluster.getAllBlockFiles(hdfs.getInstanceStorageDir(0, 0))) {
      try (OpenFile block = OpenFile.open(file.toPath())) {
        block.sync();
        block.evict();
      }
    }
    expect(
        () -> client(ReleaseClients.Hdfs.class, "hdfs.client", address, "read"),
        "HighReads",
        "PlainReads",
        "LowReads",
        "TurnReadBytes");
  }

  private void placement() throws Exception {
    Path bulky = new Path("/bulky");
    byte[] bytes = ReleaseClients.random(8 << 20);
    try (FileSystem fs = FileSystem.newInstance(hdfs.getURI(), hdfs.getConfiguration(0))) {
      write(fs, new Path("/small"), new byte[1000]);
      expect(() -> write(fs, bulky, bytes), "SsdBlocks", "BulkyMoves");
      assertThat(Arrays.equals(DFSTestUtil.readFileAsBytes(fs, bulky), bytes))
          .as("the moved block is as it was written")
          .isTrue();
    }
  }

  private static void write(FileSystem fs, Path file, byte[] bytes) throws IOException {
    try (FSDataOutputStream out = fs.create(file)) {
      out.write(bytes);
    }
  }

  private void hbase() throws Exception {
    MiniHBase hbase =
        new MiniHBase(hdfs, new File("hbase").getAbsoluteFile(), new Configuration(false));
    String port = hbase.connection().getConfiguration().get("hbase.zookeeper.property.clientPort");
    client(ReleaseClients.HBase.class, "hbase.client", port, "put");
    assertThat(counts().get("WalWrites")).as("WalWrites").isPositive();
    HRegion region =
        hbase.regionServer().getRegions(TableName.valueOf(ReleaseClients.TABLE)).get(0);
    expect(() -> region.flush(true), "FlushWrites");
    // Reads of hbase:meta are high too, but only this Get has a deadline.
    expect(
        () -> client(ReleaseClients.HBase.class, "hbase.client", port, "get"),
        "HighReads",
        "DeadlineReads");
    MetricsCollectorImpl server = new MetricsCollectorImpl();
    DefaultMetricsSystem.instance().getSource("HeadwayRegionServer").getMetrics(server, true);
    MetricsRecord record = server.getRecords().get(0);
    assertThat(record.metrics())
        .as("the call queue has ranked that Get")
        .anyMatch(m -> m.name().equals("HighCallsTotal") && m.value().longValue() > 0);
    expect(() -> client(ReleaseClients.HBase.class, "hbase.client", port, "scoped"), "LowReads");
    expect(() -> client(ReleaseClients.HBase.class, "hbase.client", port, "increment"), "LowReads");
    expect(() -> region.compact(true), "LowReads", "LowWrites");
  }

  /** Takes a step, after which each of these counters has to grow. */
  private void expect(Step step, String... names) throws Exception {
    Map<String, Long> before = counts();
    step.take();
    for (String name : names) {
      await()
          .atMost(PATIENCE)
          .pollDelay(Duration.ZERO)
          .untilAsserted(
              () ->
                  assertThat(counts().get(name))
                      .as(name + " of " + counts())
                      .isGreaterThan(before.get(name)));
    }
  }

  private Map<String, Long> counts() {
    MetricsSource counters = DefaultMetricsSystem.instance().getSource("Headway");
    assertThat(counters).as("Headway's counters in the DataNode").isNotNull();
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    counters.getMetrics(collector, true);
    Map<String, Long> counts = new TreeMap<>();
    MetricsRecord record = collector.getRecords().get(0);
    record.metrics().forEach(m -> counts.put(m.name(), m.value().longValue()));
    return counts;
  }

  private static void client(Class<?> main, String classPathKey, String... arguments)
      throws Exception {
    String classPath = System.getProperty(classPathKey);
    if (classPath == null) {
      main.getMethod("main", String[].class).invoke(null, (Object) arguments);
      return;
    }
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(Arrays.asList("-cp", classPath, main.getName()));
    command.addAll(Arrays.asList(arguments));
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor())
        .as("the exit status of " + main.getSimpleName())
        .isZero();
  }
}
