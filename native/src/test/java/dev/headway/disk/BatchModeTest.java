package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class BatchModeTest {
  private static final int OTHER = 0;
  private static final int BATCH = 3;

  @Test
  void onlyTheThreadAndTheObjectThatEnteredLeaveIt() throws Exception {
    NativeLibrary.load(null);
    assumeTrue(policy() == OTHER, "needs the default policy");
    BatchMode outer = new BatchMode();
    outer.enter();
    assertThat(policy()).isEqualTo(BATCH);

    BatchMode inner = new BatchMode();
    inner.enter();
    inner.leave();
    Thread other = new Thread(outer::leave);
    other.start();
    other.join();
    assertThat(policy()).isEqualTo(BATCH);

    outer.leave();
    assertThat(policy()).isEqualTo(OTHER);
  }

  private static int policy() throws IOException {
    String stat = Files.readString(Path.of("/proc/thread-self/stat"));
    return Integer.parseInt(stat.substring(stat.lastIndexOf(')') + 2).split(" ")[38]);
  }
}
