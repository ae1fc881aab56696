package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.conf.SiteXml;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainCommandTest {
  @TempDir Path folder;

  private final StringWriter said = new StringWriter();
  private Path volume;

  @BeforeEach
  void layOut() throws IOException {
    volume = folder.resolve("data 1");
    Files.createDirectories(volume.resolve("current"));
    Files.writeString(volume.resolve("current/VERSION"), "storageID=DS-1\n");
    SiteXml.write(folder.resolve("hdfs-site.xml"), "dfs.datanode.data.dir=[DISK]" + volume + "/");
  }

  @Test
  void aNodeWithNoJournalIsDrained() {
    assertThat(drain("--accept-loss=false")).isZero();
    assertThat(said).hasToString("The journal is drained.\n");
  }

  @Test
  void settingsThatNameNoVolumeDoNotPassForThat() throws IOException {
    Files.delete(volume.resolve("current/VERSION"));
    assertThat(drain("--accept-loss=false")).isEqualTo(Headway.USAGE);
    assertThat(said.toString()).contains("found no DataNode's volume in [" + volume + "]");
  }

  @Test
  void aMissingLogFailsUntilTheLossIsAccepted() throws IOException {
    Path log = folder.resolve("ssd/headway-journal.log");
    Path marker = volume.resolve("headway-journal.properties");
    Files.writeString(marker, "format=1\nlog.0=" + log + "\n");

    assertThat(drain("--accept-loss=false")).isEqualTo(Headway.FAILED);
    assertThat(said.toString()).contains(log + " is missing", "not drained", "--accept-loss");
    assertThat(marker).exists();

    assertThat(drain("--accept-loss")).isZero();
    assertThat(said.toString()).contains("gave up: " + log);
    assertThat(marker).doesNotExist();
  }

  @Test
  void aReplicaInDoubtIsSetAsideAndCanBeRestoredOrDiscarded() throws IOException {
    Path rbw = Files.createDirectories(volume.resolve("current/BP-1/current/rbw"));
    Files.writeString(rbw.resolve("blk_7"), "short");
    Files.writeString(rbw.resolve("blk_7_1001.meta"), "sums");
    Files.writeString(
        volume.resolve("headway-journal.properties"), "format=1\nlog.0=" + rbw + "/l");
    Path kept = volume.resolve("headway-set-aside/current/BP-1/current/rbw/blk_7");

    assertThat(drain("--accept-loss")).isZero();
    assertThat(rbw).isEmptyDirectory();
    assertThat(said.toString()).contains(kept.toString(), "--restore", "--discard");

    assertThat(drain("--restore=all")).isEqualTo(Headway.USAGE);
    assertThat(drain("--restore=blk_8")).isEqualTo(Headway.FAILED);
    assertThat(drain("--restore=blk_7_1001")).isZero();
    assertThat(kept).exists();

    assertThat(drain("--discard")).isZero();
    assertThat(volume.resolve("headway-set-aside")).doesNotExist();
    assertThat(rbw.resolve("blk_7")).hasContent("short");
    assertThat(rbw.resolve("blk_7_1001.meta")).hasContent("sums");
  }

  private int drain(String option) {
    PrintWriter writer = new PrintWriter(said);
    return Headway.commandLine()
        .setOut(writer)
        .setErr(writer)
        .execute("drain", "--conf", folder.toString(), option);
  }
}
