package dev.headway.datanode;

import static dev.headway.datanode.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HotBlocksTest {
  private final HotBlocks hot = new HotBlocks();
  private final Object replica = new Object();
  private TestBlock block;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    block = TestBlock.write(folder, MIB);
  }

  @AfterEach
  void end() {
    hot.end();
  }

  @Test
  void itAnswersForTheSameReplicaAndKindOfReadAndLooksEachTime() throws IOException {
    BlockFiles files = block.open();
    hot.keep(replica, files);

    assertThat(hot.isCached(replica, true, 0, MIB)).isTrue();
    assertThat(hot.isCached(replica, false, 0, MIB)).isFalse();
    for (int i = 0; i < 10 * HotBlocks.MOST_BLOCKS; i++) {
      assertThat(hot.isCached(new Object(), true, 0, MIB)).isFalse();
    }
    files.data.sync();
    files.data.evict();
    assumeThat(files.data.cachedBytes(0, MIB)).as("a folder that is not in memory").isZero();
    assertThat(hot.isCached(replica, true, 0, MIB)).isFalse();
  }

  @Test
  void descriptorsAreBoundedAndNoneOutlivesASweepOrTheEnd() throws IOException {
    List<BlockFiles> all = new ArrayList<>();
    for (int i = 0; i < 3 * HotBlocks.MOST_BLOCKS; i++) {
      all.add(block.open());
      hot.keep(new Object(), all.get(i));
    }
    assertThat(all).filteredOn(HotBlocksTest::isOpen).hasSizeBetween(1, HotBlocks.MOST_BLOCKS);

    hot.sweep();
    assertThat(all).noneMatch(HotBlocksTest::isOpen);

    hot.end();
    BlockFiles late = block.open();
    hot.keep(replica, late);
    assertThatIOException().isThrownBy(late.data::sizeBytes);
  }

  private static boolean isOpen(BlockFiles files) {
    try {
      return files.data.sizeBytes() == MIB;
    } catch (IOException closed) {
      return false;
    }
  }
}
