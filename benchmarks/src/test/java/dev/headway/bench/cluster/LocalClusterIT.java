package dev.headway.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Installation;
import dev.headway.bench.host.BlockFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalClusterIT {
  @TempDir Path folder;

  @Test
  void theDaemonsClassPathHasNothingOfOurs() throws IOException {
    assertThat(Installation.clusterJars())
        .isDirectoryContaining("glob:**/hbase-server-*.jar")
        .isDirectoryNotContaining("glob:**/headway*.jar");
  }

  @Test
  void keepsDataOverARestartAndLeavesNoProcess() throws IOException {
    List<Path> volumes = List.of(Files.createDirectory(folder.resolve("a volume")));
    ClusterOptions options = ClusterOptions.on(volumes).hdfsOnly();
    org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path("/file");
    try (LocalCluster cluster = LocalCluster.start(options, Path.of("target", "cluster-logs"));
        DistributedFileSystem hdfs = cluster.newFileSystem()) {
      try (OutputStream out = hdfs.create(file)) {
        out.write(new byte[] {1, 2, 3});
      }

      cluster.restart(options.withSettings(Map.of("some.key", "<&>")));

      try (InputStream in = hdfs.open(file)) {
        assertThat(in.readAllBytes()).containsExactly(1, 2, 3);
      }
      assertThat(BlockFiles.of(hdfs, "/file", volumes).paths()).hasSize(2);
      assertThat(cluster.configuration().get("some.key")).isEqualTo("<&>");
      assertThat(cluster.headwayCounters().values()).isEmpty();
      assertThat(ProcessHandle.current().children()).hasSize(2);
      for (ProcessHandle daemon : ProcessHandle.current().children().toList()) {
        assertThat(Path.of("/proc/" + daemon.pid() + "/maps")).content().contains("libloopback.so");
      }
    }
    assertThat(ProcessHandle.current().children()).isEmpty();
  }
}
