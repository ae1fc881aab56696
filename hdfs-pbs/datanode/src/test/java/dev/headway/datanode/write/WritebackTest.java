package dev.headway.datanode.write;

import static dev.headway.datanode.disk.TestBlock.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchIOException;
import static org.awaitility.Awaitility.await;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.core.DiskCosts;
import dev.headway.core.Limits;
import dev.headway.core.Shares;
import dev.headway.core.Stream.Demand;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.disk.Budget;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.ProfiledVolume;
import dev.headway.datanode.disk.Quiet;
import dev.headway.datanode.disk.Sizes;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.datanode.disk.Transfer;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gate's thread is not started: each test plays the disk itself, holding the gate's lock. */
class WritebackTest {
  private static final long SECOND = 1_000_000_000L;

  @TempDir private Path folder;
  private long nowNanos;
  private final Counters counters = new Counters();
  private final ProfiledVolume volume = ProfiledVolume.create(counters);
  private final Gate gate =
      new Gate(
          new Limits(MIB, 0.1, Duration.ZERO),
          Shares.EQUAL,
          DiskCosts.TYPICAL,
          counters,
          new Ledger(1, System::nanoTime),
          new Quiet(() -> nowNanos));
  private final Writeback disk =
      new Writeback(gate, TestBlock.SIZES, new Budget(64 * MIB), counters);

  @BeforeEach
  void lock() {
    gate.lock.lock();
  }

  @AfterEach
  void unlock() {
    gate.lock.unlock();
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
  void aFlushIsSlowedLaterAndALogNever() throws IOException {
    assertThat(disk.add(client(Tag.Kind.FLUSH), dirty(5 * MIB)).pace(0)).isTrue();
    assertThat(disk.add(client(Tag.Kind.WAL), dirty(40 * MIB)).pace(0)).isTrue();
    assertThat(disk.add(client(Tag.Kind.FLUSH), dirty(17 * MIB)).pace(0)).isFalse();
  }

  @Test
  void onlyABulkWriterAloneOnAQuietDiskReportsInLongSteps() throws IOException {
    Sizes sizes = new Sizes(Map.of("headway.turn.bytes", "1m")::get, 4096);
    sizes.loneStreams = true;
    Writeback lone = new Writeback(gate, sizes, new Budget(64 * MIB), counters);
    DirtyBlock block = dirty(2 * MIB);
    WriteStream stream = lone.add(client(Tag.Kind.DATA), block);
    assertThat(stepAfterPace(stream)).isEqualTo(sizes.chunkBytes);

    nowNanos += Quiet.AFTER_NANOS;
    assertThat(stepAfterPace(stream)).isEqualTo(Sizes.LONE_WRITE_BYTES);
    block.writtenEnd = MIB / 2;
    assertThat(stepAfterPace(stream)).as("less than a turn").isEqualTo(sizes.chunkBytes);
    block.writtenEnd = 2 * MIB;
    assertThat(stepAfterPace(stream)).isEqualTo(Sizes.LONE_WRITE_BYTES);

    stream.close(block, false);
    lone.add(client(Tag.Kind.DATA), dirty(10));
    assertThat(stream.stepBytes()).as("its next block").isEqualTo(sizes.chunkBytes);
    lone.add(client(Tag.Kind.DATA), dirty(2 * MIB)).pace(0);
    assertThat(stepAfterPace(stream)).as("beside another").isEqualTo(sizes.chunkBytes);
    lone.abandon();
  }

  @Test
  void idleFilesLeaveTheBudgetToBusyWriters() throws IOException {
    for (int i = 0; i < 100; i++) {
      disk.add(client(Tag.Kind.DATA), dirty(10)).pace(0);
    }
    assertThat(disk.add(client(Tag.Kind.DATA), dirty(3 * MIB)).pace(0)).isTrue();
  }

  @Test
  void anIdleBlockIsWrittenOutOnceItIsOld() throws IOException {
    WriteStream stream = disk.add(client(Tag.Kind.DATA), dirty(1000));
    disk.sweep(0);
    disk.sweep(9 * SECOND);
    assertThat(stream.demand()).isEqualTo(Demand.NONE);
    disk.sweep(10 * SECOND);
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
  void lateChecksumsLeaveAReaderAloneButDataDoesNot() throws IOException {
    gate.company.readerJoins();
    DirtyBlock synced = dirty(MIB);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), synced);
    synced.cleanedTo(MIB);
    synced.metaBytes = synced.files.meta.sizeBytes();
    stream.close(synced, false);
    assertThat(takeTurn(stream)).isEqualTo(synced.metaBytes);
    assertThat(gate.company.isOneReader()).isTrue();

    disk.add(client(Tag.Kind.DATA), dirty(MIB)).nextChunk().start();
    assertThat(gate.company.isOneReader()).isFalse();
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
    Transfer chunk = stream.nextChunk();
    letPass(50);
    long beganNanos = System.nanoTime();
    chunk.start();
    letPass(30);
    chunk.await();
    double atDiskMillis = (System.nanoTime() - beganNanos) / 1e6;

    assertThat(volume.metrics().getWriteIoSampleCount()).isOne();
    assertThat(volume.metrics().getWriteIoMean()).isBetween(29.0, atDiskMillis + 1);
  }

  @Test
  void aRecalledDescriptorIsHeldAgainstNeitherTheDiskNorHeadway() throws IOException {
    DirtyBlock block = dirty(MIB);
    WriteStream stream = disk.add(client(Tag.Kind.DATA), block);
    block.files.data.recall();
    Transfer chunk = stream.nextChunk();
    chunk.ended(catchIOException(chunk::start));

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

  /** Hadoop's profiling has no clock that could be moved. */
  private static void letPass(long millis) {
    long endNanos = System.nanoTime() + millis * 1_000_000;
    await().pollInterval(Duration.ofMillis(5)).until(() -> System.nanoTime() - endNanos >= 0);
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

  private long takeTurn(WriteStream stream) throws IOException {
    long before = counters.get(Counter.TURN_WRITE_BYTES);
    for (Transfer chunk = stream.nextChunk(); chunk != null; chunk = stream.nextChunk()) {
      assertThat(chunk.bytes()).isBetween(1L, TestBlock.SIZES.chunkBytes);
      chunk.start();
      chunk.await();
      chunk.ended(null);
    }
    return counters.get(Counter.TURN_WRITE_BYTES) - before;
  }
}
