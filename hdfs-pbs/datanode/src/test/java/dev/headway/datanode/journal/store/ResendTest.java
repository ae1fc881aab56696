package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.core.journal.Steering;
import dev.headway.datanode.journal.store.Host.Count;
import dev.headway.disk.DirectFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResendTest {
  private static final Steering IMPATIENT =
      new Steering() {
        @Override
        public int choose(int bytes, Logs logs, long nowNanos) {
          return 1;
        }

        @Override
        public long resendNanos(int log, int bytes) {
          return 1_000_000;
        }
      };

  @Test
  void theSsdAnswersForAStalledDiskWhoseLateCopiesDoNoHarm(@TempDir Path folder)
      throws IOException {
    TestNode node = new TestNode(folder);
    CompletableFuture<Void> stall = new CompletableFuture<>();
    node.start(
        IMPATIENT,
        new Media() {
          @Override
          void write(DirectFile log, long offset, int length, boolean flush) throws IOException {
            if (!log.path().startsWith(node.ssd)) {
              stall.join();
            }
            super.write(log, offset, length, flush);
          }
        });
    TestBlock block = new TestBlock(node, 1, node.volumes.get(1));
    try {
      block.hsync(100);
      for (int sync = 0; sync < 3; sync++) {
        assertThat(block.hsync(700)).isTrue();
      }
      assertThat(node.count(Count.RESENDS)).isEqualTo(3);
      assertThat(node.count(Count.DISK_BYTES)).isZero();
    } finally {
      stall.complete(null);
      Logs logs = node.journal.logs;
      await().until(() -> logs.lockedGet(() -> logs.queued(1)) == 0);
      node.abandon();
    }

    block.loseFrom(100);
    assertThat(node.drain(false).problems()).isEmpty();
    assertThat(block.readable()).isEqualTo(block.content);
  }
}
