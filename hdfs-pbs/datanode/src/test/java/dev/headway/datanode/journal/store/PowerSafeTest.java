package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.disk.DirectFile;
import dev.headway.disk.NativeLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A power-safe log on real filesystems. A loop device's file has each write that has reached the
 * device, flushed or not, so a copy of it is what a power-safe drive keeps through a power cut.
 */
class PowerSafeTest {
  private static final int BATCHES = 3;

  @TempDir Path folder;

  private final List<Boolean> flushes = new ArrayList<>();
  private final Media media =
      new Media() {
        @Override
        void write(DirectFile log, long offset, int length, boolean flush) throws IOException {
          flushes.add(flush);
          super.write(log, offset, length, flush);
        }
      };

  @ParameterizedTest
  @CsvSource({
    "ext4, data=ordered, false",
    "ext4, data=journal, true",
    "btrfs, defaults, true",
    "xfs, defaults, false"
  })
  void whatIsAcknowledgedSurvivesAndOnlyPlainExtentsGoUnflushed(
      String filesystem, String options, boolean isFlushed) throws Exception {
    assertThat(recordsAfterPowerCut(filesystem, options, false)).isEqualTo(BATCHES);
    assertThat(flushes).containsOnly(isFlushed);
  }

  @Test
  void aLogThatComesToShareItsExtentsWithACopyIsFlushed() throws Exception {
    assertThat(recordsAfterPowerCut("xfs", "defaults", true)).isEqualTo(BATCHES);
    assertThat(flushes).containsOnly(true);
  }

  private int recordsAfterPowerCut(String filesystem, String options, boolean withCopy)
      throws Exception {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
    NativeLibrary.load(null);
    Path drive = folder.resolve("drive");
    Path afterCut = folder.resolve("after-cut");
    Path mount = Files.createDirectory(folder.resolve("mount"));
    Path path = mount.resolve(LogFile.NAME);
    run("truncate", "-s", "300M", drive);
    run("mkfs." + filesystem, "-q", drive);
    run("mount", "-o", "loop," + options, drive, mount);
    try (LogFile log = LogFile.open(new LogPlace(mount, 1 << 20, true), media, System::nanoTime)) {
      if (withCopy) {
        run("cp", "--reflink=always", path, mount.resolve("backup"));
        run("sync", "-f", mount);
      }
      Ring ring = new Ring(log.ringBytes());
      for (int block = 0; block < BATCHES; block++) {
        ReplicaId replica = new ReplicaId("DS-1", TestNode.POOL, block, 1);
        SyncRecord record = new SyncRecord(replica, false, 0, new byte[100], new byte[4]);
        log.write(ring.take(Batch.BLOCK_BYTES, true), List.of(record));
      }
      run("cp", "--sparse=always", drive, afterCut);
    } finally {
      run("umount", mount);
    }
    run("mount", "-o", "loop," + options, afterCut, mount);
    List<LogReader.Found> found = new ArrayList<>();
    List<String> troubles = new ArrayList<>();
    try (LogReader reader = new LogReader(path, LogHeader.read(path))) {
      reader.scan(found::add, troubles::add, troubles::add);
    } finally {
      run("umount", mount);
    }
    assertThat(troubles).isEmpty();
    return found.size();
  }

  private static void run(Object... words) throws IOException, InterruptedException {
    List<String> command = Stream.of(words).map(String::valueOf).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes());
    assertThat(process.waitFor()).as("%s: %s", command, said).isZero();
  }
}
