package dev.headway.bench.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.cli.UnfitMachineException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
  @Test
  void readsCpuTicksWithoutCountingGuestsTwice() {
    assertThat(Machine.parseCpuTicks("cpu  1 2 3 40 50 6 7 8 100 100").values())
        .isEqualTo(Map.of("total", 117L, "idle", 90L, "steal", 8L));
  }

  @Test
  void refusesWhenMemoryIsShort() {
    assertThatThrownBy(() -> Machine.require(1_000_000))
        .isInstanceOf(UnfitMachineException.class)
        .hasMessageContaining("1000000 GiB of memory");
  }

  @Test
  void aPartitionCountsItsOwnIoAndBorrowsItsDisksScheduler(@TempDir Path disk) throws IOException {
    Path partition = Files.createDirectory(disk.resolve("sdb1"));
    Files.writeString(partition.resolve("partition"), "1\n");
    Files.writeString(partition.resolve("stat"), "    3  0  16  9  1  0  8  9  0  0  0\n");
    Path scheduler = Files.createDirectory(disk.resolve("queue")).resolve("scheduler");
    Files.writeString(scheduler, "none mq-deadline [bfq] \n");
    BlockDevice device = new BlockDevice(partition);

    assertThat(BlockDevice.completed(List.of(device)).values())
        .isEqualTo(Map.of("read_commands", 3L, "read_bytes", 8192L, "written_bytes", 4096L));
    assertThat(device.canUse("kyber")).isFalse();
    Closeable switched = device.use("mq-deadline");
    assertThat(scheduler).hasContent("mq-deadline");
    switched.close();
    assertThat(scheduler).hasContent("bfq");
  }
}
