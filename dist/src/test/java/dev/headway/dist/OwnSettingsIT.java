package dev.headway.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.conf.ConfFolder;
import dev.headway.conf.SiteXml;
import dev.headway.datanode.journal.store.Drain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The built command beside a real DataNode whose settings are not the ones that it is given. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OwnSettingsIT {
  /** Root hands the killed DataNode's files to another account, as if it had run as that. */
  private static final String USER =
      System.getProperty("user.name").replaceFirst("^root$", "daemon");

  private static Path folder;
  private static Path volume;
  private static LocalCluster cluster;

  @BeforeAll
  static void start(@TempDir(factory = OperatingIT.InBuildFolder.class) Path scratch)
      throws IOException {
    folder = scratch;
    volume = Files.createDirectories(folder.resolve(USER + "/data"));
    Map<String, String> journal =
        Map.of(
            "headway.journal.folder", folder.resolve("log").toString(),
            "headway.journal.bytes", "4MiB",
            "headway.journal.age", "10m");
    cluster = LocalCluster.start(on(volume).withSettings(journal), folder.resolve("logs"));
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @Test
  void aPidBringsItsOwnSettingsAndVolumes() throws IOException {
    Path client = folder.resolve("client");
    SiteXml.write(client.resolve("hdfs-site.xml"), "dfs.replication=3");
    JsonNode report =
        Launch.of("doctor", "--conf", client, "--pid", cluster.dataNodePid(), "--json").json();
    assertThat(report.get("conf").asText()).isEqualTo("" + cluster.confFolder(Daemon.DATANODE));
    assertThat(report.findValuesAsText("folder"))
        .singleElement()
        .asString()
        .startsWith("" + volume);
    assertThat(report.findValuesAsText("id")).doesNotContain("no-folder", "other-settings");
  }

  @Test
  void aSecondDataNodeOnTheDiskIsAProblem() throws IOException {
    Path conf = cluster.confFolder(Daemon.DATANODE);
    ClusterOptions options = on(Files.createDirectory(folder.resolve("second")));
    try (LocalCluster second = cluster.addNode(options, folder.resolve("second-logs"))) {
      String pid = Long.toString(second.dataNodePid());
      Launch doctor = Launch.of("doctor", "--conf", conf);
      assertThat(doctor.out()).containsPattern("\\[shared-disk]: Another DataNode .*\\b" + pid);
      assertThat(doctor.code()).as("warnings").isEqualTo(4);

      Launch status = Launch.of("status", "--conf", conf);
      assertThat(status.out()).contains("pid " + pid + " also uses");
      assertThat(status.out())
          .containsPattern("write cache write \\w+, kernel scheduler (?!unknown)");
      assertThat(status.code()).as("some nodes").isEqualTo(4);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aKilledOnesJournalIsFoundUnderItsOwnUsersName() throws IOException {
    DistributedFileSystem hdfs = cluster.newFileSystem();
    FSDataOutputStream out = hdfs.create(new org.apache.hadoop.fs.Path("/synced"), (short) 1);
    // The first syncs go to the block file, while the volume gets its marker.
    await().atMost(SyncedFile.LIMIT).until(() -> syncAndTellIfMarked(out));
    for (int i = 0; i < 5; i++) {
      syncAndTellIfMarked(out);
    }
    cluster.endDataNode(true);
    hdfs.getClient().closeAllFilesBeingWritten(true);
    hdfs.close();
    String folders =
        ConfFolder.ofHadoop(cluster.confFolder(Daemon.DATANODE))
            .hdfs()
            .get("dfs.datanode.data.dir");
    Path conf = folder.resolve("by-user");
    SiteXml.write(
        conf.resolve("hdfs-site.xml"),
        "dfs.datanode.data.dir=" + folders.replace("/" + USER + "/data", "/${user.name}/data"));
    giveTo(USER);

    assertThat(Launch.of("doctor", "--conf", conf).out())
        .containsPattern("undrained-journal.*/" + USER + "/data")
        .doesNotContain("no-folder");
    Launch drain = Launch.of("drain", "--conf", conf);
    assertThat(drain.out()).as(drain.err()).containsPattern("Replayed [1-9]");
    assertThat(drain.code()).isZero();
  }

  private static boolean syncAndTellIfMarked(FSDataOutputStream out) throws IOException {
    out.write(new byte[1024]);
    out.hsync();
    try (Stream<Path> folders = Files.walk(volume, 1)) {
      return folders.anyMatch(Drain::isNeededBy);
    }
  }

  private static ClusterOptions on(Path disk) {
    return ClusterOptions.on(List.of(disk))
        .hdfsOnly()
        .withAgentOn(Daemon.DATANODE)
        .withSettings(Map.of("headway.disk.kind", "hdd", "headway.read.path", "plain"));
  }

  private static void giveTo(String name) throws IOException {
    UserPrincipal user =
        volume.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(name);
    try (Stream<Path> files = Files.walk(folder.resolve(USER))) {
      for (Path file : files.toList()) {
        Files.setOwner(file, user);
      }
    }
  }
}
