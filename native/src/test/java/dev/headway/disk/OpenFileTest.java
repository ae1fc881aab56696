package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFileTest {
  private static final int SIZE = (3 << 20) + 17;

  @TempDir Path folder;
  private final Random random = new Random(7);
  private final byte[] bytes = new byte[SIZE];
  private Path path;

  @BeforeEach
  void writeFile() throws IOException {
    NativeLibrary.load(null);
    random.nextBytes(bytes);
    path = Files.write(folder.resolve("a %s file"), bytes);
  }

  @Test
  void readsAnyRangeIntoItsPartOfTheArray() throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      assertThat(file.sizeBytes()).isEqualTo(SIZE);
      for (int round = 0; round < 100; round++) {
        int offset = random.nextInt(SIZE);
        int length = random.nextInt(Math.min(SIZE - offset, 1 << random.nextInt(24)) + 1);
        byte[] expected = new byte[length + 10];
        System.arraycopy(bytes, offset, expected, 4, length);
        byte[] found = new byte[length + 10];
        file.readFully(offset, found, 4, length);
        assertThat(Arrays.mismatch(found, expected)).as("%d at %d", length, offset).isEqualTo(-1);
      }
    }
  }

  @Test
  void findsWhereAFileLiesOnceItIsWrittenOut() throws IOException {
    assumeTrue(Files.getFileStore(folder).type().matches("ext4|xfs"), "needs FIEMAP");
    try (OpenFile file = OpenFile.open(path)) {
      file.sync();
      Extents extents = file.extents(0);

      assertThat(extents.placeOf(0)).isPositive();
      assertThat(extents.placeOf(100)).isEqualTo(extents.placeOf(0) + 100);
      assertThat(extents.placeOf(SIZE - 1)).isEqualTo(file.extents(SIZE - 1).placeOf(SIZE - 1));
      assertThat(extents.covers(2L * SIZE)).isTrue();
    }
  }

  @Test
  void aFileInVeryManyPiecesIsFoundInParts() throws IOException {
    assumeTrue(Files.getFileStore(folder).type().matches("ext4|xfs"), "needs FIEMAP");
    long step = 1 << 20;
    Path sparse = folder.resolve("sparse");
    try (RandomAccessFile out = new RandomAccessFile(sparse.toFile(), "rw")) {
      out.setLength(2 * Extents.MOST * step);
      for (int piece = 0; piece <= Extents.MOST; piece++) {
        out.seek(piece * step);
        out.write(1);
      }
    }
    try (OpenFile file = OpenFile.open(sparse)) {
      file.sync();
      Extents first = file.extents(0);

      assertThat(first.breakAfter(0)).isBetween(1L, step);
      assertThat(first.covers(Extents.MOST * step)).isFalse();
      assertThat(first.placeOf(Extents.MOST * step)).isEqualTo(-1);
      assertThat(file.extents(Extents.MOST * step).placeOf(Extents.MOST * step)).isPositive();
    }
  }

  @Test
  void aFilesystemWithoutExtentsGivesNone() throws IOException {
    try (OpenFile file = OpenFile.open(Path.of("/proc/version"))) {
      assertThat(file.extents(0)).isSameAs(Extents.NONE);
      assertThat(Extents.NONE.placeOf(0)).isEqualTo(-1);
      assertThat(Extents.NONE.breakAfter(0)).isEqualTo(Long.MAX_VALUE);
    }
  }

  @Test
  void stagesAndEvicts() throws IOException {
    assumeFalse(Files.getFileStore(folder).type().matches("tmpfs|overlay"), "needs a disk");
    try (OpenFile file = OpenFile.open(path)) {
      file.startWriteback(0, SIZE);
      file.awaitWriteback(0, SIZE);
      assertThat(file.cachedBytes(5, 2L * SIZE)).isEqualTo(2L * SIZE);
      file.evict(0, 0);
      assertThat(file.cachedBytes(0, SIZE)).as("after an empty range").isEqualTo(SIZE);
      file.evict();
      assertThat(file.cachedBytes(5, SIZE)).isZero();
      file.startRead(0, 1 << 20);
      file.awaitRead(0, 1 << 20);
      assertThat(file.cachedBytes(5, SIZE)).isEqualTo((1 << 20) - 5);
    }
  }

  @Test
  void probesAnothersDescriptorAndLeavesItOpen() throws IOException {
    FileDescriptor descriptor;
    try (FileInputStream theirs = new FileInputStream(path.toFile())) {
      descriptor = theirs.getFD();
      assertThat(OpenFile.isCached(descriptor, 5, SIZE)).isTrue();
      assertThatIllegalArgumentException().isThrownBy(() -> OpenFile.isCached(descriptor, -1, 1));
      assertThat((byte) theirs.read()).isEqualTo(bytes[0]);
    }
    assertThatIOException()
        .isThrownBy(() -> OpenFile.isCached(descriptor, 0, 1))
        .withMessageContaining("Cannot probe the cache for a file that was passed in");
  }

  @Test
  void leavesTheAccessTimeAlone() throws IOException {
    Files.setAttribute(path, "lastAccessTime", FileTime.fromMillis(1000));
    try (OpenFile file = OpenFile.open(path)) {
      file.readFully(0, new byte[1], 0, 1);
    }
    assertThat(Files.getAttribute(path, "lastAccessTime")).isEqualTo(FileTime.fromMillis(1000));
  }

  @Test
  void aDuplicateOutlivesTheDescriptorAndTheName() throws IOException {
    OpenFile file;
    try (FileInputStream in = new FileInputStream(path.toFile());
        OpenFile named = OpenFile.open(path)) {
      assertThat(named.isUnlinked()).isFalse();
      Files.delete(path);
      file = OpenFile.dup(in.getFD());
    }
    try (file) {
      byte[] found = new byte[SIZE];
      file.readFully(0, found, 0, SIZE);
      assertThat(found).isEqualTo(bytes);
      assertThat(file.isUnlinked()).isTrue();
      assertThat(file.isBorrowed()).isFalse();
    }
  }

  @Test
  void anInterruptHarmsNothing() throws IOException {
    Thread.currentThread().interrupt();
    try (OpenFile file = OpenFile.open(path)) {
      file.awaitRead(0, SIZE);
      assertThat(file.cachedBytes(0, SIZE)).isEqualTo(SIZE);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aClosedFileNeverTouchesTheNextOwnerOfItsNumber() throws IOException {
    OpenFile closed = OpenFile.open(path);
    closed.close();
    try (OpenFile next = OpenFile.open(path)) {
      closed.close();
      assertThatIOException().isThrownBy(closed::sizeBytes).withMessage(path + " is closed");
      assertThat(next.sizeBytes()).isEqualTo(SIZE);
    }
  }

  @Test
  void namesWhatCannotBeOpened() throws Exception {
    assertThatThrownBy(() -> OpenFile.open(folder.resolve("missing")))
        .isInstanceOf(FileNotFoundException.class)
        .hasMessageContaining("missing");
    Path fifo = folder.resolve("fifo");
    assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor()).isZero();
    for (Path bad : new Path[] {folder, fifo, folder.resolve("long/".repeat(1000))}) {
      assertThatIOException()
          .isThrownBy(() -> OpenFile.open(bad))
          .withMessageStartingWith("Cannot open " + bad);
    }
    assertThatIOException()
        .isThrownBy(() -> OpenFile.dup(new FileDescriptor()))
        .withMessageContaining("closed");
  }

  @Test
  void refusesBadRanges() throws IOException {
    try (OpenFile file = OpenFile.open(path)) {
      byte[] into = new byte[10];
      assertThatThrownBy(() -> file.readFully(SIZE - 5, into, 0, 10))
          .isInstanceOf(EOFException.class);
      for (int at : new int[] {-1, 1, Integer.MAX_VALUE}) {
        assertThatThrownBy(() -> file.readFully(0, into, at, 10))
            .isInstanceOf(IndexOutOfBoundsException.class);
      }
      assertThatIllegalArgumentException().isThrownBy(() -> file.readFully(0, into, 0, -1));
      assertThatIllegalArgumentException().isThrownBy(() -> file.startRead(-1, 1));
      assertThatIllegalArgumentException().isThrownBy(() -> file.cachedBytes(1, Long.MAX_VALUE));
    }
  }
}
