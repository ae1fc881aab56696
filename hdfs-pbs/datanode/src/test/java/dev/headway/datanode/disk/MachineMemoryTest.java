package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineMemoryTest {
  @Test
  void dirtyPagesExpireAsTheFlusherIsSet(@TempDir Path vm) throws IOException {
    assertThat(MachineMemory.dirtyExpiryNanos(vm)).as("hidden").isEqualTo(Long.MAX_VALUE);

    Files.writeString(vm.resolve("dirty_expire_centisecs"), "1250\n");
    Files.writeString(vm.resolve("dirty_writeback_centisecs"), "500\n");
    assertThat(Duration.ofNanos(MachineMemory.dirtyExpiryNanos(vm))).hasMillis(12_500);

    Files.writeString(vm.resolve("dirty_writeback_centisecs"), "0\n");
    assertThat(MachineMemory.dirtyExpiryNanos(vm)).as("never woken").isEqualTo(Long.MAX_VALUE);
  }

  /** These files say that they are empty, and give nothing to a read that starts inside them. */
  @Test
  void theKernelsOwnFilesAreReadWhole() throws IOException {
    Path vm = Path.of("/proc/sys/vm");
    long expiry = Long.parseLong(Files.readAllLines(vm.resolve("dirty_expire_centisecs")).get(0));
    boolean wakes = !Files.readAllLines(vm.resolve("dirty_writeback_centisecs")).contains("0");

    assertThat(MachineMemory.dirtyExpiryNanos())
        .isEqualTo(wakes ? expiry * 10_000_000 : Long.MAX_VALUE);
  }
}
