package dev.headway.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.nio.file.ExtendedOpenOption;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.LinuxFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ModelledDriveIT {
  @BeforeAll
  static void needsRoot() {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
  }

  @ParameterizedTest
  @EnumSource
  void keepsBytesCountsThemAndLeavesNothingBehind(Filesystem filesystem) throws IOException {
    byte[] bytes = new byte[3 << 20];
    new Random(1).nextBytes(bytes);
    Path mount;
    try (ModelledDrive drive = ModelledDrive.start(512, filesystem)) {
      mount = drive.mount();
      Counters before = drive.counters();
      Path file = mount.resolve("file");
      Files.write(file, bytes);
      ByteBuffer read = ByteBuffer.allocateDirect(bytes.length + 8192).alignedSlice(4096);
      try (FileChannel channel = FileChannel.open(file, ExtendedOpenOption.DIRECT)) {
        channel.read(read);
      }

      assertThat(read.flip()).isEqualTo(ByteBuffer.wrap(bytes));
      assertThat(Files.getFileStore(mount).type()).isEqualToIgnoringCase(filesystem.name());
      assertThat(BlockDevice.under(mount).modelled()).isTrue();
      Closeable held = LinuxFile.hold(file);
      LinuxFile.evict(file);
      assertThat(LinuxFile.cached(file)).isEqualTo(new LinuxFile.Cached(bytes.length, 1));
      held.close();
      LinuxFile.evict(file);
      assertThat(LinuxFile.cached(file)).isEqualTo(LinuxFile.Cached.NONE);
      Counters counted = drive.counters().since(before);
      assertThat(counted.get("read_bytes")).isGreaterThanOrEqualTo(bytes.length);
      assertThat(counted.get("written_bytes")).isGreaterThanOrEqualTo(bytes.length);
      assertThat(counted.get("priority_commands")).isZero();
    }
    assertThat(mount.getParent()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "--power-loss volatile, 1",
    "--power-loss volatile --drive stripe, 1",
    "--power-loss volatile --write-buffer, 1",
    "--power-loss safe, 2"
  })
  void aPowerCutLosesWhatWasNotFlushedUnlessTheDriveIsSafe(String words, byte left)
      throws IOException {
    List<String> options = List.of(words.split(" "));
    try (ModelledDrive drive = ModelledDrive.start(256, Filesystem.EXT4, 64, options)) {
      Path file = Files.createFile(drive.mount().resolve("file"));
      ByteBuffer page = ByteBuffer.allocateDirect(8192).alignedSlice(4096).limit(4096);
      for (int cut = 0; cut < 2; cut++) {
        try (FileChannel channel =
            FileChannel.open(file, StandardOpenOption.WRITE, ExtendedOpenOption.DIRECT)) {
          channel.write(page.rewind().put(0, (byte) 1), 0);
          channel.force(true);
          channel.write(page.rewind().put(0, (byte) 2), 0);
          drive.cutPower(0);
          assertThatThrownBy(() -> channel.write(page.rewind().put(0, (byte) 3), 0))
              .isInstanceOf(IOException.class);
        }
        drive.restorePower();

        assertThat(Files.readAllBytes(file)).hasSize(4096).startsWith(left);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sata, write back",
    "sata-drain, write back",
    "no-cache, write through",
    "stripe, write back",
    "network, write through"
  })
  void everyKindSaysThatItIsRotationalAndWhetherItNeedsFlushes(String kind, String cache)
      throws IOException {
    try (ModelledDrive drive =
        ModelledDrive.start(64, Filesystem.EXT4, 64, List.of("--drive", kind))) {
      BlockDevice device = BlockDevice.under(drive.mount());
      assertThat(device.rotational()).isTrue();
      assertThat(device.sysfs().resolve("queue/write_cache")).hasContent(cache);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--drive sas, --drive needs sata",
    "--drive sata --ssd, leave out --drive",
    "--drive stripe --write-buffer, does not fit --drive stripe",
    "--drive no-cache --power-loss volatile, give --power-loss safe",
    "--speed 10000, at most 9999"
  })
  void senselessOptionsAreRefused(String words, String advice) {
    assertThatThrownBy(() -> ModelledDrive.start(List.of(words.split(" "))))
        .hasMessageContaining(advice);
  }

  @Test
  void aFailedStartSaysWhyAndHowToUseOnesOwnDisk() {
    assertThatThrownBy(() -> ModelledDrive.start(1, Filesystem.XFS))
        .hasMessageContaining("cannot make the modelled drive")
        .hasMessageContaining("--hdd DIR");
  }
}
