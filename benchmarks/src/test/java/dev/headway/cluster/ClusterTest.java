package dev.headway.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.bench.Progress;
import dev.headway.bench.cluster.Port;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no daemon. {@code make test-cluster} and {@code make test-docker} have the rest. */
class ClusterTest {
  @TempDir Path scratch;

  private ClusterFolder folder;
  private Commands commands;

  @BeforeEach
  void makeFolder() throws IOException {
    folder = new ClusterFolder(Files.createDirectory(scratch.toRealPath().resolve("cluster")));
    PrintWriter out = new PrintWriter(new StringWriter());
    commands = new Commands(folder.path(), out, new Progress(out));
  }

  private static Request request(boolean docker, Integer workers, Path... hdds) {
    return new Request(docker, false, workers, List.of(hdds), List.of(), null, null, Map.of());
  }

  private Shape withData(Request request) throws IOException {
    Shape shape = request.shape();
    folder.write(shape);
    Path name = Files.createDirectories(folder.of(Node.NAMENODE).resolve("name/current"));
    Files.createFile(name.resolve("VERSION"));
    return shape;
  }

  @Test
  void readsFormatOne() throws IOException {
    Files.writeString(
        folder.path().resolve("cluster.json"),
        """
        {"format": 1, "name": "headway-0123abcd", "docker": true, "workers": 1, "hdds": ["/a"],
         "ssds": [], "port": 19800, "baseImage": "", "stock": false}""");

    assertThat(folder.read())
        .contains(
            new Shape(1, "headway-0123abcd", true, 1, List.of("/a"), List.of(), 19800, "", false));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{", "{\"format\": 1}", "{\"format\": 2}"})
  void aDamagedOrLaterFolderIsNotWiped(String text) throws IOException {
    Path file = Files.writeString(folder.path().resolve("cluster.json"), text);

    assertThatIOException().isThrownBy(() -> commands.down(true)).withMessageContaining("" + file);
    assertThat(file).hasContent(text);
  }

  @Test
  void aFolderWithOtherFilesIsLeftAlone() throws IOException {
    Path theirs = Files.createDirectory(folder.path().resolve("hadoop"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> commands.up(request(false, 1)))
        .withMessageContaining("other than a cluster");
    commands.down(true);
    assertThat(folder.path().toFile().list()).containsExactly(theirs.toFile().getName());
  }

  @Test
  void aWipeKeepsTheUsersFiles() throws IOException {
    Path disk = Files.createDirectory(scratch.resolve("disk"));
    Files.createFile(disk.resolve("theirs"));
    Files.createFile(Files.createDirectory(folder.files()).resolve("job.jar"));
    new Volumes(folder, withData(request(false, null, disk, disk))).open();
    assertThat(disk.toFile().list()).hasSize(3);

    commands.down(true);

    assertThat(disk.toFile().list()).containsExactly("theirs");
    assertThat(folder.path().toFile().list()).containsExactly("files");
    assertThat(folder.files().resolve("job.jar")).exists();
    folder.checkUnused();
  }

  @Test
  void aLaterStartKeepsTheShapeOrSaysWhatItWas() throws IOException {
    Shape first = request(true, 2).shape();

    assertThat(request(false, null).shape(first)).isEqualTo(first);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> request(true, 3).shape(first))
        .withMessageContaining("--workers 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> request(true, 2, scratch, scratch).shape(first))
        .withMessageContaining("modelled drives");
  }

  @Test
  void aDriveThatEndedUnsavedIsNamed() throws IOException {
    withData(request(false, 1));
    Path link = folder.volume(Node.worker(1), Volumes.HDD);
    Files.createDirectories(link.getParent());
    Files.createSymbolicLink(link, scratch.resolve("gone"));

    assertThatIOException()
        .isThrownBy(() -> commands.up(request(false, null)))
        .withMessageContaining("its data was in memory");
  }

  @Test
  void anUnmountedDiskIsNamed() throws IOException {
    withData(request(false, null, scratch));

    assertThatIOException()
        .isThrownBy(() -> commands.up(request(false, null)))
        .withMessageContaining("worker1-hdd is missing: mount its disk");
  }

  @Test
  void aProcessThatGotTheSameIdIsLeftAlone() throws IOException {
    Detached real = new Detached(scratch.resolve("real.pid"));
    real.start(new ProcessBuilder("sleep", "300"), scratch.resolve("log"));
    Detached stale = new Detached(scratch.resolve("stale.pid"));
    Files.writeString(stale.pidFile(), Files.readString(real.pidFile()).replaceFirst(" ", " 1"));

    Detached.stop(List.of(stale));
    assertThat(real.running()).isTrue();

    Files.copy(real.pidFile(), stale.pidFile());
    Detached.stop(List.of(real));
    assertThat(stale.running()).isFalse();
  }

  @Test
  void theComposeFileHasEachNodeWithItsPortAndVolumes() throws IOException {
    String compose = Files.readString(Path.of("../docker/compose.yaml"));
    Shape shape = request(true, Shape.MOST_WORKERS).shape();
    for (Node node : shape.nodes()) {
      String service = compose.split("\n  " + node.name() + ":\n")[1].split("\n\n")[0];
      assertThat(service).contains("hostname: " + node.name(), "./" + node.name() + ":/node");
      for (Port port : node.ports().stream().filter(node::publishes).toList()) {
        String number = "${HEADWAY_PORTS}%02d".formatted(shape.port(node, port) % 100);
        assertThat(service).contains("\"127.0.0.1:" + number + ":" + number + "\"");
      }
      for (String kind : node.isWorker() ? List.of(Volumes.HDD, Volumes.SSD) : List.<String>of()) {
        assertThat(service)
            .contains(folder.path().relativize(folder.volume(node, kind)) + ":/" + kind);
      }
    }
  }

  @Test
  void theScannersAndDuKeepTheirDefaults() throws IOException {
    Path disk = Files.createDirectory(scratch.resolve("disk"));
    Cluster cluster = new Cluster(folder, request(false, null, disk).shape());
    Sites sites = new Sites(cluster.shape(), cluster.engine(), cluster.volumes(), Map.of());

    Path conf = sites.forNode(Node.worker(1)).write(scratch.resolve("conf"));

    assertThat(conf.resolve("hdfs-site.xml"))
        .content()
        .contains("dfs.datanode.data.dir")
        .doesNotContain("scan", "fs.du.", "heartbeat", "majorcompaction", "replace-datanode");
  }

  @Test
  void noTwoDaemonsShareAPort() throws IOException {
    Shape shape = request(false, Shape.MOST_WORKERS).shape();

    assertThat(shape.nodes().stream().flatMap(n -> n.ports().stream().map(p -> shape.port(n, p))))
        .doesNotHaveDuplicates()
        .allMatch(port -> port / 100 == shape.port() / 100);
  }
}
