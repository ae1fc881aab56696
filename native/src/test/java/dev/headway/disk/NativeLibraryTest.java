package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
  @TempDir Path folder;

  @Test
  void loadsFromTheGivenFolderAndLeavesNothingThere() throws IOException {
    NativeLibrary.unpackAndLoad(NativeLibrary.platform(), folder);
    assertThat(Files.readString(Path.of("/proc/self/maps"))).contains(folder + "/headway-");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void loadsOnlyOnce() throws IOException {
    NativeLibrary.load(null);
    NativeLibrary.load(folder);
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(folder.toString());
  }

  @Test
  void namesAMissingPlatformOrFolder() {
    assertThatIOException()
        .isThrownBy(() -> NativeLibrary.unpackAndLoad("linux-vax", folder))
        .withMessageContaining("no native library for linux-vax");
    Path missing = folder.resolve("missing");
    assertThatIOException()
        .isThrownBy(() -> NativeLibrary.unpackAndLoad(NativeLibrary.platform(), missing))
        .withMessageContaining(missing + ", which must exist");
  }

  @Test
  void aLibraryThatDoesNotLoadIsAnIoExceptionAndLeavesNothing() {
    assertThatIOException()
        .isThrownBy(() -> NativeLibrary.unpackAndLoad("broken", folder))
        .withCauseInstanceOf(UnsatisfiedLinkError.class);
    assertThat(folder).isEmptyDirectory();
  }
}
