package dev.headway.datanode.read;

import static dev.headway.datanode.disk.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.HotChecksums;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.disk.OpenFile;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstLookTest {
  private static final int BLOCK_BYTES = 8 * MIB + 77;

  private BlockFiles ours;
  private FileInputStream data;
  private FileInputStream metaFile;
  private LengthInputStream meta;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    TestBlock block = TestBlock.write(folder, BLOCK_BYTES);
    ours = block.open();
    data = new FileInputStream(block.data().toFile());
    metaFile = new FileInputStream(block.meta().toFile());
    meta = new LengthInputStream(metaFile, Files.size(block.meta()));
  }

  @AfterEach
  void close() throws IOException {
    ours.close();
    data.close();
    meta.close();
  }

  @Test
  void itFindsWhatWasStagedAndNothingBeforeAndMovesNoStream() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 30; i++) {
      int length = 1 + random.nextInt(200_000);
      int start = i == 0 ? 0 : i == 1 ? BLOCK_BYTES - length : random.nextInt(7 * MIB);
      evict(ours.data);
      evict(ours.meta);
      FirstLook look = look(start, start + length, true);
      assertThat(look.findsChecksums(meta)).isFalse();

      ours.awaitMeta(start, start + length);
      assertThat(look.findsChecksums(meta)).isTrue();
      assertThat(look.findsAll(data)).isFalse();

      ours.stage(start, start + length, false);
      assertThat(look.findsAll(data)).isTrue();
      assertThat(look(start, start + length + 8192, false).findsAll(data)).isEqualTo(i == 1);
    }
    assertThat(data.getChannel().position()).isZero();
    assertThat(metaFile.getChannel().position()).isZero();
  }

  @Test
  void checksumsThatAreMissingOrUnseenMatterOnlyToAReadThatSendsThem() throws IOException {
    FirstLook look = look(MIB, 2 * MIB, true);
    assertThat(look.findsAll(data)).isFalse();
    evict(ours.meta);
    assertThat(look.findsChecksums(meta)).isFalse();
    assertThat(look.findsAll(data)).isFalse();
    assertThat(look(MIB, 2 * MIB, false).findsAll(data)).isTrue();
  }

  @Test
  void aStreamThatIsNoFileIsNotTakenForCached() throws IOException {
    assertThat(look(0, 10, false).findsAll(new ByteArrayInputStream(new byte[10]))).isFalse();
  }

  private static FirstLook look(long start, long end, boolean checksums) {
    AtomicLong time = new AtomicLong();
    return new FirstLook(
        TestBlock.SIZES,
        new HotChecksums(() -> time.addAndGet(1_000_000_000)),
        1,
        BLOCK_BYTES,
        start,
        end,
        checksums);
  }

  private static void evict(OpenFile file) throws IOException {
    file.sync();
    file.evict();
    assumeThat(file.cachedBytes(0, 4096)).as("a folder that is not in memory").isZero();
  }
}
