package dev.headway.datanode.volumes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.ScatteredRead;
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
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which volumes are scheduled, and what their schedulers believe before the first request. */
class VolumesTest {
  @TempDir Path folder;

  private final AtomicLong watchNanos = new AtomicLong();
  private final AtomicLong reads = new AtomicLong();
  private volatile long readNanos;
  private DeviceWatch watch;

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

  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void aVolumeFollowsItsDisksBehaviourWhateverItsName(String rotational) throws IOException {
    FsVolumeSpi volume = on("sda");
    Path queue = Files.createDirectories(folder.resolve("sys/dev/block/sda/queue"));
    Files.writeString(queue.resolve("rotational"), rotational);
    Volumes volumes = newVolumes("auto");
    try {
      volumes.follow(datasetOf(volume), this::laidOutDisk);
      assertThat(volumes.of(volume) != null).isEqualTo(rotational.equals("1"));

      behave(volumes, 8_000_000);
      var scheduler = volumes.of(volume).scheduled;
      assertThat(volumes.leftAlone()).isEmpty();

      behave(volumes, 100_000);
      volumes.follow(datasetOf(volume), this::laidOutDisk);
      assertThat(volumes.of(volume)).isNull();
      assertThat(scheduler.isStopped()).isTrue();
      assertThat(volumes.onHardDisks()).isEmpty();
      assertThat(volumes.leftAlone().values()).singleElement().asString().contains("an SSD");

      behave(volumes, 8_000_000);
      assertThat(volumes.of(volume).scheduled.isStopped()).isFalse();

      volumes.follow(datasetOf(), this::laidOutDisk);
      assertThat(volumes.verdicts()).isEmpty();
    } finally {
      volumes.stop();
    }
  }

  @Test
  void aDiskWhoseKindIsSetIsNotRead() throws IOException {
    FsVolumeSpi volume = on("sda");
    Volumes volumes = newVolumes("hdd");
    try {
      volumes.follow(datasetOf(volume), this::laidOutDisk);
      behave(volumes, 100_000);

      assertThat(reads).hasValue(0);
      assertThat(volumes.of(volume)).isNotNull();
    } finally {
      volumes.stop();
    }
  }

  /** Lets an hour pass, in which each scattered read takes so long. */
  private void behave(Volumes volumes, long nanos) {
    readNanos = nanos;
    for (int minute = 0; minute < 60; minute++) {
      watchNanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
      watch.look(volumes::followVerdicts);
    }
  }

  private Optional<ScatteredRead> scatteredRead(Path volume, Disk disk) {
    long nanos = readNanos;
    if (nanos == 0) {
      return Optional.empty();
    }
    var alone = new ScatteredRead.Meanwhile(nanos, 0, 0, true);
    return Optional.of(new ScatteredRead("blk_" + reads.incrementAndGet(), 1 << 27, nanos, alone));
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

  private Volumes newVolumes() {
    return newVolumes("hdd");
  }

  private Volumes newVolumes(String kind) {
    Configuration conf = new Configuration(false);
    conf.set("headway.disk.kind", kind);
    conf.set("headway.read.path", "plain");
    Controls controls = new Controls(conf, (tuning, mode) -> {});
    Counters counters = new Counters();
    var descriptors = new DescriptorShare(new ProcessDescriptors(), counters, System::nanoTime);
    watch = new DeviceWatch(this::scatteredRead, descriptors, counters, watchNanos::get);
    return new Volumes(
        controls.fixed,
        controls.tuning(),
        TestBlock.SIZES,
        3,
        counters,
        descriptors,
        watch,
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
