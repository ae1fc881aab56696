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
import dev.headway.bench.shortest.ExampleJob;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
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
  void badSizesAKilledJobAKilledNodeManagerAndARestartLeaveNoClassAndFailNoJob()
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
    ExampleJob missing = ExampleJob.teragen(cluster, yarn, 3000 * MB, "/missing", Map.of());
    ExampleJob negative =
        ExampleJob.teragen(cluster, yarn, 150 * MB, "/negative", Map.of(SIZE, "-5"));
    ExampleJob absurd =
        ExampleJob.teragen(cluster, yarn, 150 * MB, "/absurd", Map.of(SIZE, "9999999TiB"));
    patiently().until(() -> ranked(cluster, "name").size() == 3);
    assertThat(ranked(cluster, "size_from")).containsOnly("unknown");
    assertThat(cluster.pluginMetrics().path("BadSizesTotal").asInt()).isEqualTo(2);
    yarn.kill(missing.report());

    // A map that is just being launched would fail with its NodeManager, on stock too.
    patiently().until(() -> hasMap("_0002_m_") && hasMap("_0003_m_"));
    List<ProcessHandle> containers = containers();
    orphans.addAll(containers);
    // Each container has a shell, which is not Java, above its JVM.
    patiently().until(() -> idle(containers).contains("bash"));
    assertThat(idle(containers)).doesNotContain("java");
    assertThat(cgroups(cluster)).isEmpty();

    cluster.crashNodeManager();
    patiently().until(() -> idle(containers).isEmpty());
    assertThat(containers).anyMatch(ProcessHandle::isAlive);

    cluster.startNodeManager();
    patiently().until(() -> idle(containers).contains("bash"));

    negative.await(LIMIT);
    absurd.await(LIMIT);
  }

  private static List<ProcessHandle> containers() {
    return ProcessHandle.current().descendants().filter(one -> has(one, "container_")).toList();
  }

  private static boolean hasMap(String attempt) {
    return containers().stream().anyMatch(one -> has(one, attempt));
  }

  private static boolean has(ProcessHandle process, String argument) {
    return process.info().commandLine().orElse("").contains(argument);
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

  /** The programs of those that are in I/O class IDLE. */
  private static List<String> idle(List<ProcessHandle> processes) throws IOException {
    List<String> programs = new ArrayList<>();
    for (ProcessHandle process : processes) {
      Process ionice = new ProcessBuilder("ionice", "-p", "" + process.pid()).start();
      if ("idle".equals(ionice.inputReader().readLine())) {
        process.info().command().ifPresent(path -> programs.add(new File(path).getName()));
      }
    }
    return programs;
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
