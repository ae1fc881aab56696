package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class SyncRecordTest {
  private static final ReplicaId REPLICA = new ReplicaId("DS-1", "BP-1", -7, 1001);

  @Property(seed = "1", tries = 200)
  void aRecordReadsBackAsItWasWritten(
      @ForAll boolean isTail,
      @ForAll @LongRange(max = 1L << 40) long offset,
      @ForAll @Size(min = 1) byte[] data,
      @ForAll byte[] checksums) {
    SyncRecord record = new SyncRecord(REPLICA, isTail, offset, data, checksums);

    assertThat(SyncRecord.read(ByteBuffer.wrap(bytesOf(record))))
        .usingRecursiveComparison()
        .isEqualTo(record);
  }

  @Property(seed = "2", tries = 2000)
  void changedBytesAreRefusedOrGiveARecordThatStaysInItsVolume(
      @ForAll @IntRange(max = 55) int at, @ForAll byte value, @ForAll @IntRange(max = 9) int cut) {
    byte[] bytes = bytesOf(new SyncRecord(REPLICA, false, 512, new byte[9], new byte[4]));
    bytes[at] = value;
    SyncRecord read;
    try {
      read = SyncRecord.read(ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length - cut)));
    } catch (IllegalArgumentException refused) {
      assertThat(refused).message().isNotBlank();
      return;
    }
    assertThat(read.replica.poolId).doesNotContain("/").doesNotStartWith(".");
    assertThat(read.end()).isGreaterThan(read.offset).isPositive();
  }

  private static byte[] bytesOf(SyncRecord record) {
    ByteBuffer bytes = ByteBuffer.allocate(record.bytes());
    record.write(bytes);
    assertThat(bytes.remaining()).isZero();
    return bytes.array();
  }
}
