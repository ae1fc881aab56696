package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectFileTest {
  @TempDir Path folder;

  private Path path;

  @BeforeEach
  void create() throws IOException {
    NativeLibrary.load(null);
    path = Files.write(folder.resolve("log"), new byte[3 * 4096]);
  }

  @Test
  void writesInPlaceEvenOnAnInterruptedThread() throws IOException {
    byte[] expected = new byte[3 * 4096];
    Arrays.fill(expected, 4096, 8192, (byte) 7);
    Thread.currentThread().interrupt();
    try (DirectFile file = DirectFile.open(path, 8192)) {
      file.buffer().put(expected, 4096, 4096).put((byte) 9);
      file.write(4096, 4096);
      file.sync();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(path).hasBinaryContent(expected);
  }

  @Test
  void refusesWhatIsNotAlignedOrDoesNotFitOrComesLate() throws IOException {
    DirectFile file = DirectFile.open(path, 4096);
    for (int[] range : new int[][] {{512, 4096}, {0, 100}, {0, 8192}, {-4096, 4096}, {0, -4096}}) {
      assertThatIllegalArgumentException().isThrownBy(() -> file.write(range[0], range[1]));
    }
    file.close();
    assertThatThrownBy(() -> file.write(0, 4096)).hasMessage(path + " is closed");
  }

  @Test
  void createsNoFile() {
    Path missing = folder.resolve("missing");
    assertThatThrownBy(() -> DirectFile.open(missing, 4096)).hasMessageContaining("" + missing);
    assertThat(missing).doesNotExist();
  }
}
