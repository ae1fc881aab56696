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
}
