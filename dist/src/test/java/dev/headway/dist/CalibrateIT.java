package dev.headway.dist;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.cli.Headway;
import dev.headway.conf.SiteXml;
import dev.headway.core.journal.WriteCycle;
import dev.headway.profile.DiskProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The built command on the modelled drive. */
class CalibrateIT {
  @BeforeAll
  static void needsRoot() {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
  }

  @Test
  void storesAProfileThatDoctorFindsAndLeavesNothingElse(@TempDir Path conf) throws IOException {
    try (ModelledDrive drive = ModelledDrive.start(4096, Filesystem.EXT4)) {
      Path volume = Files.createDirectory(drive.mount().resolve("volume"));
      long free = Files.getFileStore(volume).getUsableSpace();

      Launch run =
          Launch.of(
              "calibrate", volume, "--size", "128 MB", "--raw-device", drive.rawDevice(), "--json");

      assertThat(run.code()).as("%s", run).isZero();
      JsonNode measured = run.json();
      assertThat(measured.get("span_percent").asInt()).isBetween(70, 80);
      assertThat(measured.at("/priority/read_path").asText()).isEqualTo("sgio");
      assertThat(measured.at("/priority/effect").asText()).as(run.out()).isEqualTo("helps");
      assertThat(measured.get("write_cycle").isNull()).as(run.out()).isTrue();
      assertThat(drive.counters().get("priority_commands")).isGreaterThanOrEqualTo(48);
      assertThat(volume.toFile().list()).containsExactly(DiskProfile.FILE_NAME);
      assertThat(Files.getFileStore(volume).getUsableSpace()).isGreaterThan(free - (1 << 20));

      SiteXml.write(
          conf.resolve("hdfs-site.xml"),
          "dfs.datanode.data.dir=[DISK]file://" + volume,
          "headway.disk.kind=hdd",
          "headway.raw.device=" + drive.rawDevice());
      JsonNode seen = Launch.of("doctor", "--conf", conf, "--json").json().at("/volumes/0");
      assertThat(seen.get("filesystem").asText()).isEqualTo("ext4");
      assertThat(seen.at("/disk/name")).isEqualTo(measured.get("disk"));
      assertThat(seen.at("/disk/ncq_priority").asText()).isEqualTo("supported");
      assertThat(seen.at("/profile/priority_effect").asText()).isEqualTo("helps");
    }
  }

  @Test
  @EnabledIfSystemProperty(
      named = "journal.rounds",
      matches = ".+",
      disabledReason = "it times single writes, so needs a quiet machine: make test-journal")
  void findsTheWindowsOfADriveWithAWriteBuffer() throws IOException {
    try (ModelledDrive drive = ModelledDrive.start(List.of("--write-buffer"))) {
      Launch run = Launch.of("calibrate", drive.mount(), "--size", "192m", "--read-path", "plain");

      assertThat(run.out()).containsPattern("Write cycle +fast");
      WriteCycle cycle = DiskProfile.read(drive.mount().resolve(DiskProfile.FILE_NAME)).writeCycle;
      assertThat(cycle.fastBytes).isCloseTo(16 << 20, withinPercentage(3));
      assertThat(cycle.middleBytes).isCloseTo(8 << 20, withinPercentage(3));
    }
  }

  @Test
  void aBusyDiskIsRejectedAndTheEarlierProfileStays() throws IOException {
    try (ModelledDrive drive = ModelledDrive.start(1024, Filesystem.XFS)) {
      Path earlier = Files.writeString(drive.mount().resolve(DiskProfile.FILE_NAME), "earlier");
      AtomicBoolean over = new AtomicBoolean();
      var other = CompletableFuture.runAsync(() -> keepWriting(drive.mount(), over));
      Launch run;
      try {
        run = Launch.of("calibrate", drive.mount(), "--size", "64m", "--read-path", "plain");
      } finally {
        over.set(true);
        other.join();
      }
      assertThat(run.code()).as("rejected: %s", run).isEqualTo(4);
      assertThat(run.out()).contains("Nothing was stored: other work on the disk");
      assertThat(earlier).hasContent("earlier");

      Launch large = Launch.of("calibrate", drive.mount());
      assertThat(large.code()).isEqualTo(Headway.USAGE);
      assertThat(large.err()).contains("lower --size");
    }
  }

  private static void keepWriting(Path folder, AtomicBoolean over) {
    try {
      while (!over.get()) {
        Files.write(folder.resolve("other"), new byte[4096], CREATE, DSYNC);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
