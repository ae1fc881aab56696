package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectReaderTest {
  @TempDir Path folder;

  private final Random random = new Random(1);
  private final byte[] bytes = new byte[100_001];
  private Path path;

  @BeforeEach
  void create() throws IOException {
    NativeLibrary.load(null);
    assumeThat(Files.getFileStore(folder).type()).isIn("ext4", "xfs");
    random.nextBytes(bytes);
    path = Files.write(folder.resolve("file"), bytes);
  }

  @Test
  void readsAnyRangeAndLeavesThePageCacheEmpty() throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      file.sync();
      file.evict();
      for (int i = 0; i < 100; i++) {
        int from = i == 0 ? 0 : random.nextInt(bytes.length);
        int to = i % 4 == 0 ? bytes.length : random.nextInt(from, bytes.length + 1);
        byte[] found = new byte[to - from];
        DirectReader.read(file, from, found);
        assertThat(found).isEqualTo(Arrays.copyOfRange(bytes, from, to));
      }
      assertThat(file.cachedBytes(0, bytes.length)).isZero();

      file.readFully(1, new byte[3], 0, 3);
      assertThat(file.cachedBytes(0, 4)).as("the file itself still reads buffered").isEqualTo(4);
    }
  }

  @Test
  void bytesThatAreOnlyInDirtyPagesAreNotMissed() throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      file.sync();
      random.nextBytes(bytes);
      Files.write(path, bytes, StandardOpenOption.WRITE);
      byte[] found = new byte[bytes.length];
      DirectReader.read(file, 0, found);
      assertThat(found).isEqualTo(bytes);
    }
  }

  @Test
  void aRangePastTheEndFailsAndLeavesTheArrayAlone() throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      for (long offset : new long[] {bytes.length - 9, bytes.length, 1L << 40}) {
        byte[] found = new byte[10];
        assertThatThrownBy(() -> DirectReader.read(file, offset, found))
            .isInstanceOf(EOFException.class);
        assertThat(found).containsOnly(0);
      }
    }
  }

  @Test
  void aProbeLeavesNothingBehind() throws IOException {
    DirectReader.probe(folder);
    assertThat(folder.toFile().list()).containsExactly("file");
  }
}
