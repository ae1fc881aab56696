package dev.headway.mix;

import static dev.headway.bench.cluster.Daemon.DATANODE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Installation;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Wait;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.datanode.journal.store.Drain;
import dev.headway.dist.Launch;
import dev.headway.mix.Ending.Comeback;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.tools.DFSAdmin;

/** A DataNode with everything on, whose hard disk and SSD lose what they have not flushed. */
final class MixNode {
  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("headway.placement", "true"),
          Map.entry("headway.placement.packing.bytes", "128k"),
          Map.entry("headway.shares", "etl* weight=3, reports-* cap=60%, hbase floor=20%"),
          Map.entry("headway.small.read.bytes", "256k"),
          Map.entry("dfs.datanode.directoryscan.interval", "1s"),
          // Hadoop would wait 2 s before it acts on a scan.
          Map.entry("dfs.datanode.reconcile.blocks.batch.interval", "1"),
          // Under a second, the NameNode also lets a recovery be asked for again at once.
          Map.entry("dfs.heartbeat.interval", "200ms"),
          // A replica that a recovery left out is in the way of a new copy until it is reported.
          Map.entry("dfs.blockreport.intervalMsec", "2000"),
          Map.entry("dfs.namenode.reconstruction.pending.timeout-sec", "2"),
          Map.entry("dfs.client.retry.window.base", "100"),
          Map.entry("dfs.client.retry.interval-ms.get-last-block-length", "200"),
          Map.entry("dfs.client.datanode-restart.timeout", "1s"),
          Map.entry("ipc.client.connect.max.retries", "1"),
          Map.entry("ipc.client.connect.retry.interval", "200"),
          Map.entry("dfs.namenode.redundancy.interval.seconds", "1"),
          // A file with one replica has to get the node that it asks for, however busy.
          Map.entry("dfs.namenode.redundancy.considerLoad", "false"),
          Map.entry("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "25"),
          Map.entry("dfs.client.block.write.locateFollowingBlock.retries", "10"),
          // Three nodes may have no spare for a pipeline that has lost one.
          Map.entry("dfs.client.block.write.replace-datanode-on-failure.best-effort", "true"));

  private static final Map<String, List<String>> LIVE_VALUES =
      Map.of(
          "headway.profile", List.of("latency", "balanced", "throughput"),
          "headway.turn.bytes", List.of("1m", "4m", "32m"),
          "headway.shares", List.of("etl cap=30%", "* weight=2, system cap=50%", "hbase floor=50%"),
          "headway.shares.charge", List.of("time", "bytes"));

  final ModelledDrive hardDisk;
  final ModelledDrive ssd;
  final LocalCluster cluster;

  private final ClusterOptions stock;
  private final boolean mayHaveAgent;
  private boolean hasAgent;

  /** The first node, which also runs the NameNode, is made with no {@code first}. */
  MixNode(ModelledDrive hardDisk, ModelledDrive ssd, Path logs, boolean withAgent, MixNode first)
      throws IOException {
    this.hardDisk = hardDisk;
    this.ssd = ssd;
    this.mayHaveAgent = withAgent;
    this.hasAgent = withAgent;
    Path volume = hardDisk.mount().resolve("data");
    Map<String, String> own = new HashMap<>(SETTINGS);
    own.put("headway.journal.folder", journal().toString());
    own.put("headway.raw.device." + volume, hardDisk.rawDevice().toString());
    // A small log is often cleaned, and a large one keeps deleted and truncated blocks' records.
    own.put("headway.journal.bytes", first == null ? "4m" : "16m");
    stock =
        ClusterOptions.on(List.of(volume))
            .withSsd(ssd.mount().resolve("data"))
            .hdfsOnly()
            .withSettings(own)
            .withJava(lightJava(Files.createDirectories(logs)));
    cluster =
        first == null
            ? LocalCluster.start(options(), logs)
            : first.cluster.addNode(options(), logs);
  }

  InetSocketAddress address() {
    return cluster.configuration().getSocketAddr("dfs.datanode.address", "", 0);
  }

  List<ModelledDrive> drives() {
    return List.of(hardDisk, ssd);
  }

  boolean hasAgent() {
    return hasAgent;
  }

  boolean dependsOnItsLog() {
    return Drain.isNeededBy(stock.volumes().get(0));
  }

  /** Headway's counters since this start. */
  JsonNode counters() throws IOException {
    return cluster.headwayStatus().path("counters");
  }

  /** Gives it random live settings, as an operator would. */
  void reconfigure(Random random) throws Exception {
    Path folder = cluster.confFolder(DATANODE);
    Configuration site = new Configuration(false);
    site.addResource(folder.resolve("core-site.xml").toUri().toURL());
    LIVE_VALUES.keySet().stream()
        .sorted()
        .forEach(
            key -> {
              List<String> values = LIVE_VALUES.get(key);
              site.set(key, values.get(random.nextInt(values.size())));
            });
    try (OutputStream out = Files.newOutputStream(folder.resolve("hdfs-site.xml"))) {
      site.writeXml(out);
    }
    String[] words = {"-reconfig", "datanode", ipcAddress(), "start"};
    Configuration client = cluster.configuration();
    // A kept connection would fail its next call if the node has restarted.
    client.setInt("ipc.client.connection.maxidletime", 0);
    assertThat(new DFSAdmin(client).run(words)).isZero();
    Wait.until(
        "the new settings",
        MixCluster.LIMIT,
        () -> {
          JsonNode inForce = cluster.headwayStatus().path("settings");
          return LIVE_VALUES.keySet().stream()
              .allMatch(key -> inForce.path(key).asText().equals(site.get(key)));
        });
  }

  void orderMode(String mode) throws IOException {
    succeed("mode", mode, "--node", ipcAddress());
  }

  /** Stops its threads, so that several nodes can end at one moment. */
  void freeze() throws IOException {
    Process kill = new ProcessBuilder("kill", "-STOP", "" + cluster.dataNodePid()).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  /** Starts it again. False if it is stock and has refused its volumes, and so is still away. */
  boolean comeBack(Comeback way) throws IOException {
    hasAgent = mayHaveAgent && (way == Comeback.WITH_AGENT || way == Comeback.WITHOUT_ITS_LOG);
    if (way == Comeback.DRAINED_AS_STOCK) {
      succeed("drain");
    } else if (way == Comeback.WITHOUT_ITS_LOG) {
      Files.deleteIfExists(journal().resolve("headway-journal.log"));
    }
    try {
      cluster.startDataNode(options());
    } catch (IOException e) {
      if (way != Comeback.AS_STOCK || !mayHaveAgent || !e.getMessage().contains("ended with")) {
        throw e;
      }
      cluster.endDataNode(true);
      return false;
    }
    Wait.until(
        "the block report",
        MixCluster.LIMIT,
        () -> cluster.dataNodeBean("DataNodeActivity*").path("BlockReportsNumOps").asLong() > 0);
    return true;
  }

  private ClusterOptions options() {
    return hasAgent ? stock.withAgentOn(DATANODE) : stock;
  }

  private Path journal() {
    return ssd.mount().resolve("journal");
  }

  private String ipcAddress() {
    return cluster.configuration().get("dfs.datanode.ipc.address");
  }

  private void succeed(String command, String... words) throws IOException {
    List<Object> all = new ArrayList<>(List.of(command, "--conf", cluster.confFolder(DATANODE)));
    all.addAll(List.of(words));
    Launch launch = Launch.of(all.toArray());
    assertThat(launch.code()).as("headway %s: %s%s", command, launch.out(), launch.err()).isZero();
  }

  /** Most of the CPU time here goes on starting JVMs. Other tests verify the patched classes. */
  private static Path lightJava(Path folder) throws IOException {
    String script =
        "#!/bin/sh\nexec '%s' %s -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote \"$@\"\n";
    Path file =
        Files.writeString(
            folder.resolve("java"), script.formatted(Installation.java(), Jvm.LIGHT_COMPILER));
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
