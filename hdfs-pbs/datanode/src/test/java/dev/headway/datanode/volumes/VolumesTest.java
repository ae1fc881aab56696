package dev.headway.datanode.volumes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.headway.core.device.DiskCosts;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.descriptors.ProcessDescriptors;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.disk.Disk;
import dev.headway.disk.NativeLibrary;
import dev.headway.profile.DiskProfile;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.FinalizedReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi.FsVolumeReferences;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeReference;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which volumes are scheduled, and what their schedulers believe before the first request. */
class VolumesTest {
  @TempDir Path folder;

  @BeforeEach
  void needsADisk() throws IOException {
    NativeLibrary.load(null);
    try {
      Disk.of(folder);
    } catch (IOException e) {
      abort("the temporary folder is on no disk");
    }
  }

  @Test
  void aProfileGivesTheStartingCosts() throws IOException {
    new DiskProfile(200_000_000, 8_500_000, DiskProfile.PriorityEffect.HELPS, Instant.EPOCH)
        .write(folder);
    assertSchedulerStartsFrom(new DiskCosts(200_000_000, 8_500_000));
  }

  @Test
  void withoutOneTheyAreATypicalDisks() throws IOException {
    assertSchedulerStartsFrom(DiskCosts.TYPICAL);
  }

  @Test
  void aDamagedProfileLeavesTheVolumeScheduled() throws IOException {
    Files.writeString(folder.resolve(DiskProfile.FILE_NAME), "format=1\n");
    assertSchedulerStartsFrom(DiskCosts.TYPICAL);
  }

  @Test
  void aNameThatCannotBeEncodedCostsOnlyItsOwnVolume() throws IOException {
    // No locale lets a path hold this character.
    FsVolumeSpi unnameable = volume(URI.create("file:/data/a%00b"));
    FsVolumeSpi sound = volume(folder.toUri());
    Volumes volumes = newVolumes();
    try {
      volumes.follow(datasetOf(unnameable, sound));

      assertThat(volumes.of(sound)).isNotNull();
      assertThat(volumes.of(unnameable)).isNull();
      assertThat(volumes.leftAlone()).containsOnlyKeys("/data/a\0b");
    } finally {
      volumes.stop();
    }
  }

  @Test
  void volumesWithADriveInCommonShareAScheduler() throws IOException {
    // Only the last one joins the first two.
    FsVolumeSpi[] chain = {
      on("md1", "sda", "sdb"), on("md2", "sdc", "sdd"), on("md3", "sdb", "sdc")
    };
    FsVolumeSpi apart = on("md4", "sde", "sdf");
    Volumes volumes = newVolumes();
    try {
      volumes.follow(datasetOf(apart, chain[1], chain[2], chain[0]), this::laidOutDisk);

      for (FsVolumeSpi volume : chain) {
        assertThat(volumes.of(volume).disk.name()).isEqualTo("md1");
        assertThat(volumes.of(volume).scheduled)
            .isSameAs(volumes.of(chain[0]).scheduled)
            .isNotSameAs(volumes.of(apart).scheduled);
      }
      assertThat(volumes.useOf("md2")).isNotNull();
    } finally {
      volumes.stop();
    }
  }

  @Test
  void aSharedSchedulerTakesInANewVolumeAndOutlastsItsFirst() throws IOException {
    FsVolumeSpi first = on("md2", "sda", "sdb");
    FsVolumeSpi added = on("md1", "sda", "sdb");
    Volumes volumes = newVolumes();
    try {
      volumes.follow(datasetOf(first), this::laidOutDisk);
      var scheduler = volumes.of(first).scheduled;

      volumes.follow(datasetOf(added, first), this::laidOutDisk);
      volumes.follow(datasetOf(added), this::laidOutDisk);

      assertThat(volumes.of(added).scheduled).isSameAs(scheduler);
      assertThat(scheduler.isStopped()).isFalse();
    } finally {
      volumes.stop();
    }
  }

  /** A volume that is named after its stack, in a sysfs of files where names stand for numbers. */
  private FsVolumeSpi on(String stack, String... drives) throws IOException {
    Path devices = folder.resolve("sys/dev/block");
    Path below = Files.createDirectories(devices.resolve(stack).resolve("slaves"));
    for (String drive : drives) {
      Files.createSymbolicLink(
          below.resolve(drive), Files.createDirectories(devices.resolve(drive)));
    }
    return volume(Files.createDirectory(folder.resolve(stack)).toUri());
  }

  private Disk laidOutDisk(Path volume) throws IOException {
    return Disk.ofDevice("" + volume.getFileName(), folder.resolve("sys"), folder.resolve("none"));
  }

  private static Volumes newVolumes() {
    Configuration conf = new Configuration(false);
    conf.set("headway.disk.kind", "hdd");
    conf.set("headway.read.path", "plain");
    Controls controls = new Controls(conf, (tuning, mode) -> {});
    Counters counters = new Counters();
    return new Volumes(
        controls.fixed,
        controls.tuning(),
        TestBlock.SIZES,
        3,
        counters,
        new DescriptorShare(new ProcessDescriptors(), counters, System::nanoTime),
        work -> {},
        System::nanoTime);
  }

  private void assertSchedulerStartsFrom(DiskCosts expected) throws IOException {
    Volumes volumes = newVolumes();
    try {
      FsVolumeSpi volume = volume(folder.toUri());
      volumes.follow(datasetOf(volume));
      DiskCosts costs =
          volumes.of(new FinalizedReplica(1, 0, 1, volume, null)).scheduled.load().costs();
      assertThat(costs.positioningNanos()).isEqualTo(expected.positioningNanos());
      assertThat(costs.sequentialBytesPerSecond())
          .isCloseTo(expected.sequentialBytesPerSecond(), withinPercentage(0.001));
    } finally {
      volumes.stop();
    }
  }

  private static FsVolumeSpi volume(URI base) {
    return answering(
        FsVolumeSpi.class,
        Map.of(
            "getBaseURI", base, "getStorageType", StorageType.DISK, "isTransientStorage", false));
  }

  private static FsDatasetSpi<?> datasetOf(FsVolumeSpi... volumes) {
    List<FsVolumeSpi> listed = new ArrayList<>();
    for (FsVolumeSpi volume : volumes) {
      var reference = answering(FsVolumeReference.class, Map.of("getVolume", volume));
      listed.add(answering(FsVolumeSpi.class, Map.of("obtainReference", reference)));
    }
    return answering(
        FsDatasetSpi.class, Map.of("getFsVolumeReferences", new FsVolumeReferences(listed)));
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName())));
  }
}
