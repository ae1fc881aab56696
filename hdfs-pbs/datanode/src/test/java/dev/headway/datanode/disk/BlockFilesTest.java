package dev.headway.datanode.disk;

import static dev.headway.datanode.disk.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockFilesTest {
  @Test
  void aLoneReadStagesOnlyItsOwnChecksumsAndARunThoseAhead(@TempDir Path folder)
      throws IOException {
    TestBlock block = TestBlock.write(folder, 16 * MIB);
    try (FileChannel meta = FileChannel.open(block.meta(), StandardOpenOption.WRITE)) {
      meta.force(true);
    }
    try (BlockFiles files = block.open()) {
      files.meta.evict();
      assumeThat(files.meta.cachedBytes(0, 4096)).as("a folder that is not in memory").isZero();
      long from = files.layout.start(4 * MIB);
      long rest = files.meta.sizeBytes() - from;
      files.stage(4 * MIB, 4 * MIB + 4096, false);
      assertThat(files.meta.cachedBytes(from, rest)).isEqualTo(8192);

      files.stage(6 * MIB, 6 * MIB + 4096, true);
      await().until(() -> files.meta.cachedBytes(from, rest) == rest);
    }
  }

  @Test
  void aStepClosesAShortGapBehindItAndNoLongOne(@TempDir Path folder) throws IOException {
    TestBlock block = TestBlock.write(folder, 16 * MIB);
    try (BlockFiles files = block.open()) {
      files.data.sync();
      files.data.evict();
      assumeThat(files.data.cachedBytes(0, 4096)).as("a folder that is not in memory").isZero();
      files.stage(0, MIB, false);
      files.startStep(3 * MIB, 3 * MIB + 4096);
      files.startStep(MIB + MIB / 8, MIB + MIB / 4);

      await().until(() -> files.data.cachedBytes(0, 16 * MIB) == MIB + MIB / 2);
      assertThat(files.data.cachedBytes(3 * MIB, 4096)).isZero();
    }
  }
}
