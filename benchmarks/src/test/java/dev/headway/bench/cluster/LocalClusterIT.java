package dev.headway.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Function;
import com.sun.jna.Native;
import dev.headway.bench.Installation;
import dev.headway.bench.host.BlockFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalClusterIT {
  static final String LIBRARY_PATH = "java.library.path";
  static final String LIBHADOOP = "libhadoop.folder";

  @TempDir Path folder;

  @Test
  void theDaemonsClassPathHasNothingOfOurs() throws IOException {
    assertThat(Installation.clusterJars())
        .isDirectoryContaining("glob:**/hbase-server-*.jar")
        .isDirectoryNotContaining("glob:**/headway*.jar");
  }

  @Test
  void listsEachSettingThatItChoseAndNoOther() throws IOException {
    ClusterOptions options =
        ClusterOptions.on(List.of(folder))
            .withYarn(3)
            .withSettings(Map.of("mapreduce.map.maxattempts", "4", "some.key", "given"));
    Map<String, String> written = new LocalSite(folder, Map.of()).files(options).settings();

    Map<String, String> listed = LocalSite.departures(options).inForce(written);

    assertThat(listed)
        .containsKeys("dfs.replication=1", "yarn.nodemanager.resource.memory-mb=1536");
    assertThat(listed.keySet()).noneMatch(name -> name.matches("(some.key|.*map.maxattempts)=.*"));
    assertThat(written.keySet())
        .filteredOn(key -> key.matches("(dfs|fs|ipc|hbase|zookeeper)\\..*"))
        .filteredOn(key -> !LocalSite.isFixed(key))
        .containsExactly("dfs.replication");
  }

  @Test
  void theDaemonsLoadLibhadoopWhereItIsFound() throws IOException {
    ClusterOptions options = ClusterOptions.on(List.of(folder)).hdfsOnly();
    String usual = System.setProperty(LIBRARY_PATH, "/none:" + System.getProperty(LIBHADOOP));
    try (LocalCluster cluster = LocalCluster.start(options, Path.of("target", "cluster-logs"))) {
      assertThat(Path.of("/proc/" + cluster.dataNodePid() + "/maps"))
          .content()
          .contains("libhadoop.so");
      assertThat(cluster.departures()).doesNotContainKey("libhadoop.so=missing");

      System.setProperty(LIBRARY_PATH, "/none");
      assertThat(cluster.departures()).containsKey("libhadoop.so=missing");
    } finally {
      System.setProperty(LIBRARY_PATH, usual);
    }
  }

  /** Prints the error of cachestat, from a thread that began after the JVM's start. */
  static final class CachestatCaller {
    public static void main(String[] arguments) {
      new Thread(
              () -> {
                Function.getFunction("c", "syscall")
                    .invokeLong(new Object[] {451L, -1L, 0L, 0L, 0L});
                System.out.println("errno " + Native.getLastError());
              })
          .start();
    }
  }

  @Test
  void theKernelAnswersCachestatWithEnosysToAJvmThatIsRefusedIt() throws IOException {
    Map<String, String> variables =
        new HashMap<>(LoopbackGuard.environment(Installation.loopbackLibrary()));
    variables.put("CLASSPATH", System.getProperty("java.class.path"));
    List<String> arguments = List.of(Daemons.NO_CACHESTAT, CachestatCaller.class.getName());

    try (Jvm jvm =
        Jvm.start("the caller", Installation.java(), variables, arguments, folder.resolve("log"))) {
      jvm.awaitSuccess(Duration.ofMinutes(1));
      assertThat(jvm.hasPrinted("errno 38")).isTrue();
    }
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

      cluster.restart(options.withSettings(Map.of("some.key", "<&>")).withoutCachestat());

      assertThat(Path.of("/proc/" + cluster.dataNodePid() + "/status"))
          .content()
          .contains("Seccomp:\t2");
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
