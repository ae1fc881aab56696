package dev.headway.datanode.write;

import static dev.headway.datanode.disk.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchIOException;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream.Demand;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.ProfiledVolume;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.datanode.disk.Transfer;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The disk's threads are not started: each test plays the disk itself. */
class WritebackTest {
  private static final long SECOND = 1_000_000_000L;

  @TempDir private Path folder;
  private long nowNanos;
  private final Counters counters = new Counters();
  private final ProfiledVolume volume = ProfiledVolume.create(counters);
  private final ScheduledDisk scheduled =
      new ScheduledDisk(
          TestBlock.limits(Duration.ZERO),
          Shares.EQUAL,
          DiskCosts.TYPICAL,
          counters,
          () -> nowNanos);
  private Writeback disk = writeback(4 * MIB);

  private Writeback writeback(long memoryBytes) {
    return writeback(memoryBytes, 30 * SECOND);
  }

  private Writeback writeback(long memoryBytes, long expiryNanos) {
    return new Writeback(
        scheduled,
        TestBlock.SIZES,
        new StagingMemory(memoryBytes, Long.MAX_VALUE),
        expiryNanos,
        counters,
        () -> 0);
  }

  @AfterEach
  void abandon() {
    disk.abandon();
  }

  @Test
  void aWriterTooFarAheadIsSlowedUntilItsTurnHasCome() throws IOException {
    WriteStream stream = disk.add(client(Tag.Kind.DATA), dirty(5 * MIB));
    assertThat(stream.pace(0)).isFalse();
    assertThat(takeTurn(stream)).isEqualTo(5 * MIB);
    assertThat(stream.pace(0)).isTrue();
    assertThat(counters.get(Counter.SLOWED_WRITES)).isOne();
  }

  @Test
  void aWriterWhoseAcksAreHeldBackIsStillStoppedPastItsSlack() throws IOException {
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(5 * MIB)).pace(8 * MIB)).isTrue();
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(13 * MIB)).pace(8 * MIB)).isFalse();
  }

  @Test
  void aStreamThatCallsItselfALogIsPausedAsAnyOther() throws IOException {
    WriteStream stream = disk.add(client(Tag.Kind.WAL), dirty(40 * MIB));
    stream.watch.wrote(100 * MIB, 100 * MIB, 0);
    assertThat(stream.pace(0)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"FLUSH, 15, true", "FLUSH, 17, false", "WAL, 40, true"})
  void aFlushIsSlowedLaterAndALogNever(Tag.Kind kind, int mib, boolean goesOn) throws IOException {
    assertThat(disk.add(client(kind), dirty(mib * MIB)).pace(0)).isEqualTo(goesOn);
  }

  @Test
  void aWriterThatSyncsIsWrittenOutBeforeItHasUsedItsLead() throws IOException {
    disk = writeback(512 * MIB);
    DirtyBlock block = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.writtenEnd = 40 * MIB;
    assertThat(stream.demand()).isEqualTo(WriteStream.Demand.SOME);
    stream.expectSyncs();
    assertThat(stream.demand()).isEqualTo(WriteStream.Demand.FULL);
  }

  @Test
  void aBurstMayFillTheMemoryUnlessItWouldTakeOverARoundToWriteOut() throws IOException {
    disk = writeback(512 * MIB);
    DirtyBlock block = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.writtenEnd = 400 * MIB;
    assertThat(stream.pace(0)).isTrue();

    for (int i = 0; i < 3; i++) {
      disk.add(client(Tag.Kind.DATA), dirty(MIB)).pace(0);
    }
    block.writtenEnd = 100 * MIB;
    assertThat(stream.pace(0)).isTrue();
    scheduled.configure(
        TestBlock.limits(Duration.ZERO), new Shares(any -> new Share(1, 0, 0.1), false));
    assertThat(stream.pace(0)).isFalse();
  }

  @Test
  void besideHighReadsAllWritersTogetherLeaveTheFlusherAQuarterOfASecond() throws IOException {
    disk = writeback(512 * MIB);
    DirtyBlock block = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    scheduled.protect(ServiceClass.HIGH_READ);
    block.writtenEnd = 35 * MIB;
    assertThat(stream.pace(0)).isTrue();
    block.writtenEnd = 37 * MIB;
    assertThat(stream.pace(0)).isFalse();

    disk.add(client(Tag.Kind.DATA), dirty(MIB)).pace(0);
    block.writtenEnd = 17 * MIB;
    assertThat(stream.pace(0)).isTrue();
    block.writtenEnd = 19 * MIB;
    assertThat(stream.pace(0)).isFalse();
  }

  @Test
  void aBurstIsWrittenOutEarlyOnlyForSomebodysSake() throws IOException {
    disk = writeback(512 * MIB);
    DirtyBlock block = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.writtenEnd = 400 * MIB;
    assertThat(stream.demand()).isEqualTo(Demand.SOME);
    block.writtenEnd = 512 * MIB;
    assertThat(stream.demand()).isEqualTo(Demand.FULL);
    block.cleanedTo(100 * MIB);
    assertThat(stream.demand()).as("once it has begun").isEqualTo(Demand.FULL);

    block.cleanedTo(512 * MIB);
    assertThat(stream.demand()).isEqualTo(Demand.NONE);
    block.writtenEnd = 600 * MIB;
    assertThat(stream.demand()).isEqualTo(Demand.SOME);
    scheduled.protect(ServiceClass.HIGH_READ);
    assertThat(stream.demand()).isEqualTo(Demand.FULL);
  }

  @Test
  void onlyABulkWriterOnAQuietDiskReportsInLongSteps() throws IOException {
    disk = writeback(64 * MIB);
    DirtyBlock block = dirty(2 * MIB);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    assertThat(stepAfterPace(stream)).isEqualTo(4 * MIB);
    block.writtenEnd = MIB / 2;
    assertThat(stepAfterPace(stream)).as("less than a turn").isEqualTo(MIB / 4);
    block.writtenEnd = 2 * MIB;
    stream.pace(0);

    stream.close(block, false);
    disk.add(client(Tag.Kind.DATA), dirty(10));
    assertThat(stream.stepBytes()).as("its next block").isEqualTo(MIB / 4);
  }

  @Test
  void idleFilesLeaveTheBudgetToBusyWriters() throws IOException {
    for (int i = 0; i < 100; i++) {
      disk.add(client(Tag.Kind.DATA), dirty(10)).pace(0);
    }
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(3 * MIB)).pace(0)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"30, 10", "6, 2", "600, 10"})
  void anIdleBlockIsWrittenOutWellBeforeTheFlusherWould(int expirySeconds, int oldSeconds)
      throws IOException {
    disk = writeback(4 * MIB, expirySeconds * SECOND);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), dirty(1000));
    nowNanos = 0;
    disk.sweep();
    nowNanos = oldSeconds * SECOND - 1;
    disk.sweep();
    assertThat(stream.demand()).isEqualTo(Demand.NONE);
    nowNanos = oldSeconds * SECOND;
    disk.sweep();
    assertThat(stream.demand()).isEqualTo(Demand.FULL);
    assertThat(takeTurn(stream)).isEqualTo(1000);
    assertThat(stream.demand()).isEqualTo(Demand.NONE);
  }

  @Test
  void aClosedBlockIsWrittenOutWithItsChecksumsAndThenLetGo() throws IOException {
    DirtyBlock block = dirty(MIB + 1);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.metaBytes = block.files.meta.sizeBytes();
    assertThat(stream.close(block, false)).isTrue();
    assertThat(takeTurn(stream)).isEqualTo(MIB + 1 + block.metaBytes);
    assertThat(disk.closedBlocks).isZero();
    assertThatIOException().isThrownBy(block.files.data::sizeBytes);
  }

  @Test
  void aDeletedBlockIsNotWrittenOut() throws IOException {
    TestBlock files = TestBlock.write(folder, 2 * MIB);
    DirtyBlock block = new DirtyBlock(files.open(), volume.ioStats(), 0, false);
    block.writtenEnd = 2 * MIB;
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    Files.delete(files.data());
    assertThat(takeTurn(stream)).isZero();
    assertThat(stream.isEmpty()).isTrue();
  }

  @Test
  void aWritersNextBlockJoinsItsStreamButAConcurrentOneDoesNot() throws IOException {
    DirtyBlock first = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), first);
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(10))).isNotSameAs(stream);
    stream.close(first, false);
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(10))).isSameAs(stream);
  }

  @Test
  void closedBlocksPastTheLimitAreLeftToTheKernel() throws IOException {
    for (int i = 0; i <= Writeback.MOST_CLOSED_BLOCKS; i++) {
      DirtyBlock block = dirty(10);
      boolean kept = disk.add(client(Tag.Kind.DATA), block).close(block, false);
      assertThat(kept).isEqualTo(i < Writeback.MOST_CLOSED_BLOCKS);
    }
  }

  @Test
  void hadoopLearnsAChunksTimeAtTheDiskWithoutItsWaitForATurn() throws IOException {
    WriteStream stream = disk.add(client(Tag.Kind.DATA), dirty(MIB));
    Transfer chunk = next(stream);
    nowNanos += 3600 * SECOND;
    chunk.begin();
    nowNanos += 30 * SECOND;
    chunk.await();

    assertThat(volume.metrics().getWriteIoSampleCount()).isOne();
    assertThat(volume.metrics().getWriteIoMean()).isGreaterThan(29_990).isLessThan(3_600_000);
  }

  @Test
  void aRecalledDescriptorIsHeldAgainstNeitherTheDiskNorHeadway() throws IOException {
    DirtyBlock block = dirty(MIB);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.files.data.recall();
    Transfer chunk = next(stream);
    chunk.ended(catchIOException(chunk::begin));

    assertThat(block.letGo).isTrue();
    assertThat(volume.metrics().getTotalFileIoErrors()).isZero();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void aClosedBlockWhoseDescriptorsAreWantedIsDueAtOnce() throws IOException {
    DirtyBlock block = dirty(10);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    stream.close(block, true);
    assertThat(stream.demand()).isEqualTo(Demand.FULL);
  }

  private static Requester client(Tag.Kind kind) {
    String name = ClientName.onTheWire("client", Tag.NONE.withKind(kind));
    return new Requester(ClientName.parse(name), new byte[0], "127.0.0.1");
  }

  private static long stepAfterPace(WriteStream stream) {
    stream.pace(0);
    return stream.stepBytes();
  }

  private DirtyBlock dirty(int bytes) throws IOException {
    DirtyBlock block =
        new DirtyBlock(TestBlock.write(folder, bytes).open(), volume.ioStats(), 0, false);
    block.writtenEnd = bytes;
    return block;
  }

  private static Transfer next(WriteStream stream) {
    return (Transfer) stream.nextChunk(MIB / 4);
  }

  private long takeTurn(WriteStream stream) throws IOException {
    long before = counters.get(Counter.TURN_WRITE_BYTES);
    for (Transfer chunk = next(stream); chunk != null; chunk = next(stream)) {
      assertThat(chunk.bytes()).isBetween(1L, MIB / 4L);
      chunk.begin();
      chunk.await();
      chunk.ended(null);
    }
    return counters.get(Counter.TURN_WRITE_BYTES) - before;
  }
}
