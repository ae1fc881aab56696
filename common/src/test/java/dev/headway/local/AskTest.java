package dev.headway.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AskTest {
  private static final Ask ASK = new Ask(Ask.Kind.SEND, "a#headway:v=1", "zoë", 5, 1L << 40, 9);

  @Test
  void arrivesAsItWasSent() throws IOException {
    assertThat(Ask.parse(ByteBuffer.wrap(ASK.toBytes()))).usingRecursiveComparison().isEqualTo(ASK);
  }

  @Test
  void aDamagedOneIsRefusedOrStillNamesARange() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
      byte[] bytes = ASK.toBytes();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        Ask ask = Ask.parse(ByteBuffer.wrap(bytes));
        assertThat(ask.offset).isNotNegative();
        assertThat(ask.end).isBetween(ask.offset, Ask.MOST_OFFSET);
        assertThat(ask.cachedEnd).isBetween(ask.offset, Ask.MOST_OFFSET);
      } catch (IOException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 4999);
    assertThatIOException().isThrownBy(() -> Ask.parse(ByteBuffer.wrap(ASK.toBytes(), 0, 20)));
  }

  @Test
  void theSocketIsNamedAfterTheDataNodesPortUnlessItIsGiven() {
    assertThat(SocketName.in(key -> null)).contains("headway-9866");
    assertThat(SocketName.in(Map.of("dfs.datanode.address", " [::]:1004 ")::get))
        .contains("headway-1004");
    assertThat(SocketName.in(Map.of("dfs.datanode.address", "127.0.0.1:0")::get)).isEmpty();
    assertThat(SocketName.in(Map.of("headway.local.socket", "OFF")::get)).isEmpty();
    assertThat(SocketName.in(Map.of("headway.local.socket", "/run/a.sock")::get))
        .contains("/run/a.sock");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SocketName.in(Map.of("headway.local.socket", "/run/$(id)")::get))
        .withMessageContaining("an absolute path");
  }
}
