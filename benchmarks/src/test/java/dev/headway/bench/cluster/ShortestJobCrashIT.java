package dev.headway.bench.cluster;

import static dev.headway.bench.cluster.RankedNode.LIMIT;
import static dev.headway.bench.cluster.RankedNode.MB;
import static dev.headway.bench.cluster.RankedNode.patiently;
import static dev.headway.bench.cluster.RankedNode.ranked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Installation;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.Wait;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.shortest.Teragen;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;

class ShortestJobCrashIT {
  private static final org.apache.hadoop.fs.Path TABLE = new org.apache.hadoop.fs.Path("/table");
  private static final String SIZE = "headway.job.size";

  @Test
  void badSizesAKilledJobAKilledNodeManagerAndARestartLeaveNoLimitAndFailNoJob()
      throws IOException {
    Path logs = RankedNode.logs();
    try (ModelledDrive drive = RankedNode.drive(6)) {
      ClusterOptions options =
          RankedNode.options(drive, 6)
              .withSettings(Map.of("yarn.nodemanager.recovery.enabled", "true"));
      try (LocalCluster cluster = LocalCluster.start(options, logs);
          Yarn yarn = cluster.newYarn();
          DistributedFileSystem hdfs = cluster.newFileSystem()) {
        try (OutputStream out = hdfs.create(TABLE)) {
          out.write(new byte[1 << 16]);
        }
        Path block = BlockFiles.of(hdfs, "/table", options.volumes()).data().paths().get(0);
        List<String> reader =
            List.of(
                Jvm.LIGHT_COMPILER,
                "-javaagent:" + Installation.agentJar(),
                HighReads.class.getName(),
                "" + block);
        List<ProcessHandle> orphans = new ArrayList<>();
        try (Jvm highReads = cluster.startClient("high reads", reader, logs.resolve("high.log"))) {
          survive(cluster, yarn, orphans);
          highReads.checkAlive();
        } finally {
          // A killed NodeManager's containers are no longer among the cluster's processes.
          orphans.forEach(ProcessHandle::destroyForcibly);
        }
        patiently()
            .until(
                () ->
                    hdfs.globStatus(new org.apache.hadoop.fs.Path("/headway/jobs/v1/*/*")).length
                        == 0);
        assertThat(cluster.headwayCounters().get("Faults")).isZero();
        assertThat(cluster.pluginMetrics().path("FaultsTotal").asInt(-1)).isZero();
      }
    }
  }

  private static void survive(LocalCluster cluster, Yarn yarn, List<ProcessHandle> orphans)
      throws IOException {
    Teragen missing = Teragen.submit(cluster, yarn, 3000 * MB, "/missing", Map.of());
    Teragen negative = Teragen.submit(cluster, yarn, 250 * MB, "/negative", Map.of(SIZE, "-5"));
    Teragen absurd = Teragen.submit(cluster, yarn, 250 * MB, "/absurd", Map.of(SIZE, "9999999TiB"));
    patiently().until(() -> limited(cluster).size() == 6 && ranked(cluster, "name").size() == 3);
    assertThat(ranked(cluster, "size_from")).containsOnly("unknown");
    assertThat(cluster.pluginMetrics().path("BadSizesTotal").asInt()).isEqualTo(2);

    yarn.kill(missing.report());
    patiently().until(() -> cgroups(cluster).size() == 4);
    assertThat(limited(cluster)).hasSize(4).noneMatch(name -> name.contains("_0001_"));

    ProcessHandle.current()
        .descendants()
        .filter(ShortestJobCrashIT::isContainer)
        .forEach(orphans::add);
    cluster.crashNodeManager();
    patiently().until(() -> limited(cluster).isEmpty());
    assertThat(cgroups(cluster)).hasSize(4);

    cluster.startNodeManager();
    patiently().until(() -> !limited(cluster).isEmpty());

    negative.await(LIMIT);
    absurd.await(LIMIT);
    patiently().until(() -> cgroups(cluster).isEmpty());
  }

  private static boolean isContainer(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("container_");
  }

  private static List<File> cgroups(LocalCluster cluster) {
    List<File> all = new ArrayList<>();
    for (String mount : LocalSite.CGROUP_MOUNTS) {
      File[] groups =
          new File(mount, cluster.configuration().get("headway.jobs.cgroup"))
              .listFiles(File::isDirectory);
      all.addAll(groups == null ? List.of() : List.of(groups));
    }
    return all;
  }

  /** The containers for which the kernel has a limit. */
  private static List<String> limited(LocalCluster cluster) throws IOException {
    List<String> names = new ArrayList<>();
    for (File group : cgroups(cluster)) {
      for (String name : List.of("io.max", "blkio.throttle.write_bps_device")) {
        Path file = group.toPath().resolve(name);
        if (Files.exists(file) && !Files.readString(file).isBlank()) {
          names.add(group.getName());
        }
      }
    }
    return names;
  }

  /** A client that makes a high read from the disk every second. It takes the block's file. */
  static final class HighReads {
    private HighReads() {}

    public static void main(String[] args) throws IOException {
      Configuration conf = new Configuration();
      conf.set("headway.priority", "high");
      try (FSDataInputStream in = FileSystem.get(conf).open(TABLE)) {
        while (true) {
          new BlockFiles(List.of(Path.of(args[0]))).evict();
          in.readFully(0, new byte[4096]);
          Wait.pause(Duration.ofSeconds(1));
        }
      }
    }
  }
}
