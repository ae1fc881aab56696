package dev.headway.datanode;

import static dev.headway.datanode.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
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
      files.stage(4 * MIB, 4 * MIB + 4096);
      assertThat(files.cachedEnd(4 * MIB, 16 * MIB)).isBetween(4L * MIB + 4096, 5L * MIB);

      files.startMetaAround(6 * MIB, 6 * MIB + 4096);
      Awaitility.await()
          .atMost(30, TimeUnit.SECONDS)
          .until(() -> files.cachedEnd(4 * MIB, 16 * MIB) == 16 * MIB);
    }
  }
}
