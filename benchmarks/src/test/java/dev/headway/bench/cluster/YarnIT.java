package dev.headway.bench.cluster;

import static dev.headway.bench.cluster.LocalClusterIT.LIBHADOOP;
import static dev.headway.bench.cluster.LocalClusterIT.LIBRARY_PATH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.bench.Wait;
import dev.headway.client.internal.YarnNames;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YarnIT {
  private static final Duration LIMIT = Duration.ofMinutes(4);
  private static final String LISTENING = "0A";
  private static final String LOOPBACK = "0100007F";

  @TempDir Path folder;

  @Test
  void runsJobsOnLoopbackAndLeavesNoContainer() throws IOException {
    Path logs = Files.createTempDirectory(Path.of("target"), "yarn-logs-");
    ClusterOptions options =
        ClusterOptions.on(List.of(folder)).hdfsOnly().withYarn(2).withAgentOn(Daemon.DATANODE);
    List<ProcessHandle> masters;
    Jvm client;
    String usualPath = System.setProperty(LIBRARY_PATH, System.getProperty(LIBHADOOP));
    try (LocalCluster cluster = LocalCluster.start(options, logs);
        DistributedFileSystem hdfs = cluster.newFileSystem();
        Yarn yarn = cluster.newYarn()) {
      try (OutputStream out = hdfs.create(inHdfs("/in"))) {
        out.write("b a b\n".getBytes(StandardCharsets.UTF_8));
      }

      List<String> applications =
          yarn.run(Example.of("wordcount", "/in", "/out"), logs.resolve("good.log"), LIMIT);

      assertThat(hdfs.open(inHdfs("/out/part-r-00000"))).hasContent("a\t1\nb\t2");
      assertThat(applicationsOfTasks(cluster)).containsExactlyElementsOf(applications);

      // Text is no sequence file, so the task fails.
      try (Yarn.Run run =
          yarn.start(Example.of("sort", "-r", "0", "/in", "/bad"), logs.resolve("bad.log"))) {
        Wait.until("a task to start", LIMIT, () -> runs("YarnChild"));
        assertThat(listeningAddresses()).containsOnly(LOOPBACK);
        assertThatIOException()
            .isThrownBy(() -> run.await(LIMIT))
            .withMessageContaining("sort failed in application_");
      }
      yarn.awaitIdle();

      List<String> job =
          List.of("org.apache.hadoop.examples.ExampleDriver", "wordcount", "/in", "/cut");
      client = cluster.startClient("wordcount", job, logs.resolve("cut.log"));
      Wait.until("a master to start", LIMIT, () -> runs("MRAppMaster"));
      masters = ProcessHandle.current().descendants().filter(p -> runs(p, "MRAppMaster")).toList();
      Wait.until("the master to load libhadoop.so", LIMIT, () -> anyHasLibhadoop(masters));
    } finally {
      System.setProperty(LIBRARY_PATH, usualPath);
    }
    client.close();
    assertThat(masters).isNotEmpty().noneMatch(process -> runs(process, "MRAppMaster"));
  }

  /** The tenants that the names of the tasks' clients give, as the DataNode logged them. */
  private static List<String> applicationsOfTasks(LocalCluster cluster) throws IOException {
    return Pattern.compile("cliID: ([^,]+)")
        .matcher(Files.readString(cluster.log(Daemon.DATANODE)))
        .results()
        .map(client -> YarnNames.ofClient(client.group(1)))
        .flatMap(Optional::stream)
        .distinct()
        .toList();
  }

  private static boolean anyHasLibhadoop(List<ProcessHandle> processes) throws IOException {
    for (ProcessHandle process : processes) {
      if (Files.readString(Path.of("/proc/" + process.pid() + "/maps")).contains("libhadoop.so")) {
        return true;
      }
    }
    return false;
  }

  private static boolean runs(String mainClass) {
    return ProcessHandle.current().descendants().anyMatch(process -> runs(process, mainClass));
  }

  private static boolean runs(ProcessHandle process, String mainClass) {
    return process.info().commandLine().orElse("").contains(mainClass);
  }

  /** Where this JVM's descendants listen, as /proc writes an address. */
  private static Set<String> listeningAddresses() throws IOException {
    Set<String> open = new HashSet<>();
    for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
      try (Stream<Path> files = Files.list(Path.of("/proc", "" + process.pid(), "fd"))) {
        files.forEach(file -> open.add(target(file)));
      } catch (IOException | UncheckedIOException ended) {
        // It listens no more.
      }
    }
    Set<String> addresses = new HashSet<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split(" +");
        if (fields[3].equals(LISTENING) && open.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1].replaceAll("^0{16}FFFF0000|:.*", ""));
        }
      }
    }
    return addresses;
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closed) {
      return "";
    }
  }

  private static org.apache.hadoop.fs.Path inHdfs(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }
}
