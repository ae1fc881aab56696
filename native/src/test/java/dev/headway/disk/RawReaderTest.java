package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Refusals that reach no disk. {@link GuestChecks} reads through the binding. */
class RawReaderTest {
  @BeforeAll
  static void load() throws IOException {
    NativeLibrary.load(null);
  }

  @Test
  void theProbeNoticesOneWrongBitAndAlwaysRemovesItsFile(@TempDir Path folder) throws IOException {
    RawReader.WholeFileRead right = (file, into) -> file.readFully(0, into, 0, into.length);
    RawReader.WholeFileRead wrong =
        (file, into) -> {
          right.fill(file, into);
          into[into.length - 1] ^= 1;
        };
    RawReader.WholeFileRead refused =
        (file, into) -> {
          throw new NotRawException("the file is encrypted");
        };
    RawReader.probe(folder, right);
    assertThatIOException()
        .isThrownBy(() -> RawReader.probe(folder, wrong))
        .withMessageContaining("other bytes");
    assertThatIOException()
        .isThrownBy(() -> RawReader.probe(folder, refused))
        .isNotInstanceOf(NotRawException.class)
        .withMessageContaining("encrypted");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aRefusalNamesTheFolderTheCauseAndTheMend() {
    assertThatIOException()
        .isThrownBy(() -> RawReader.open(Path.of("/proc"), null, true))
        .withMessageContainingAll("/proc", "neither ext4 nor XFS", "plain read path");
  }

  @Test
  void aBadPathIsNamed() {
    assertThatIOException()
        .isThrownBy(() -> RawReader.open(Path.of("/proc/%s%n"), Path.of("/proc/raw"), false))
        .withMessageContainingAll("/proc/%s%n", "through /proc/raw", "cannot be opened");
    assertThatIOException()
        .isThrownBy(() -> RawReader.open(Path.of("/proc"), Path.of("/a".repeat(3000)), false))
        .withMessageContaining("too long");
  }
}
