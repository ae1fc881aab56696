package dev.headway.datanode.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.share.Shares;
import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.Requesters;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.datanode.disk.Volume;
import dev.headway.status.Counter;
import dev.headway.status.Figure;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadStreamTest {
  @Test
  void aLoneReadIsBookedAtTheSchedulersSpeedAndNotTheVolumesStartingOne() {
    Counters counters = new Counters();
    Ledger ledger = new Ledger(1, () -> 0, work -> {});
    DiskCosts learnt = new DiskCosts(50_000_000, 12_000_000);
    ScheduledDisk disk =
        new ScheduledDisk(TestBlock.limits(Duration.ZERO), Shares.EQUAL, learnt, counters, () -> 0);
    Volume volume = new Volume(null, null, DiskCosts.TYPICAL, ledger, null, null, null, () -> 0);
    StagingMemory memory = new StagingMemory(Long.MAX_VALUE, Long.MAX_VALUE);
    Readers readers = new Readers(TestBlock.SIZES, memory, null, null, counters, null, null);
    ReadStream stream =
        new ReadStream(disk, volume, readers, null, Requesters.of("alice", Tag.NONE), 1 << 30);

    assertThat(stream.goesAlone(49_000_000)).isTrue();
    stream.close(1_000_000);

    assertThat(ledger.priorities().get(Priority.NORMAL).get(Figure.DISK_TIME).doubleValue())
        .isCloseTo(1, withinPercentage(0.1));
    assertThat(counters.get(Counter.LONE_READ_BYTES)).isEqualTo(50_000_000);
  }
}
