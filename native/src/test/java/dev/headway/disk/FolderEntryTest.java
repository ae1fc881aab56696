package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderEntryTest {
  @TempDir private Path folder;

  @BeforeAll
  static void load() throws IOException {
    NativeLibrary.load(null);
  }

  @Test
  void holesTakeNoSpaceAndTwoNamesAreOneInode() throws IOException {
    Path file = Files.write(folder.resolve("file"), new byte[10_000]);
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(1 << 30);
    }

    FolderEntry entry = FolderEntry.of(Files.createLink(folder.resolve("too"), file)).orElseThrow();

    assertThat(entry.allocatedBytes).isBetween(10_000L, 1L << 20);
    assertThat(entry.links).isEqualTo(2);
    assertThat(entry.inode).isEqualTo(Files.getAttribute(file, "unix:ino"));
    assertThat(entry.device).isEqualTo(Files.getAttribute(file, "unix:dev"));
  }

  @Test
  void aLinkToAFolderIsNoFolder() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder);

    assertThat(FolderEntry.of(folder).orElseThrow().isFolder).isTrue();
    assertThat(FolderEntry.of(link).orElseThrow().isFolder).isFalse();
  }

  @Test
  void aMissingFileIsNoErrorButABadPathIs() throws IOException {
    assertThat(FolderEntry.of(folder.resolve("missing"))).isEmpty();
    assertThatIOException()
        .isThrownBy(() -> FolderEntry.of(folder.resolve("x".repeat(5000))))
        .withMessageContaining("too long");
  }
}
