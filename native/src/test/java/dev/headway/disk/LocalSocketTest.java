package dev.headway.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(20)
class LocalSocketTest {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  @TempDir Path folder;

  @BeforeEach
  void load() throws IOException {
    NativeLibrary.load(null);
  }

  @Test
  void carriesWholeMessagesAFileAndItsUser() throws IOException {
    String name = "headway-test-" + ProcessHandle.current().pid();
    try (LocalSocket server = LocalSocket.listen(name);
        LocalSocket client = LocalSocket.connect(name);
        LocalSocket served = server.accept();
        OpenFile file = OpenFile.open(Files.write(folder.resolve("file"), new byte[77]))) {
      client.send(new byte[] {1, 2}, file);
      client.send(new byte[] {3});

      LocalSocket.Message first = served.receive(PATIENCE);
      assertThat(first.bytes).isEqualTo(ByteBuffer.wrap(new byte[] {1, 2}));
      try (OpenFile passed = first.file) {
        assertThat(passed.sizeBytes()).isEqualTo(77);
        assertThat(passed.device()).isEqualTo(file.device()).matches("\\d+:\\d+");
      }
      assertThat(served.receive(PATIENCE).file).isNull();
      assertThat(served.peerUser()).isEqualTo(System.getProperty("user.name"));
      assertThat(client.isPeerRootOrSelf()).isTrue();
      assertThatThrownBy(() -> served.receive(Duration.ZERO))
          .isInstanceOf(SocketTimeoutException.class);
      assertThatIOException()
          .isThrownBy(() -> client.send(new byte[LocalSocket.MESSAGE_BYTES + 1]));

      client.close();
      assertThatThrownBy(() -> served.receive(PATIENCE)).isInstanceOf(EOFException.class);
      assertThatIOException().isThrownBy(() -> served.send(new byte[1]));
    }
  }

  @Test
  void takesOverADeadSocketsPathButNoLiveOnesAndNoFiles() throws Exception {
    String path = folder.resolve("socket").toString();
    LocalSocket first = LocalSocket.listen(path);
    assertThatIOException().isThrownBy(() -> LocalSocket.listen(path)).withMessageContaining(path);
    first.close();
    assertThatIOException().isThrownBy(() -> LocalSocket.connect(path));
    LocalSocket.listen(path).close();

    Path file = Files.writeString(folder.resolve("file"), "kept");
    assertThatIOException().isThrownBy(() -> LocalSocket.listen(file.toString()));
    assertThat(file).hasContent("kept");
  }

  @Test
  void closingEndsAnotherThreadsWait() throws IOException {
    LocalSocket server = LocalSocket.listen(folder.resolve("socket").toString());
    FutureTask<LocalSocket> accepted = new FutureTask<>(server::accept);
    new Thread(accepted).start();

    server.close();

    assertThatThrownBy(accepted::get).hasCauseInstanceOf(IOException.class);
  }
}
