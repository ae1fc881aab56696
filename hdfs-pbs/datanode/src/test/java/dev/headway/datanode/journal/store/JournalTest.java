package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headway.core.journal.Steering;
import dev.headway.core.journal.Step;
import dev.headway.datanode.journal.store.Host.Count;
import dev.headway.disk.DirectFile;
import dev.headway.disk.OpenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The running journal, on drives that can hang and fail. */
class JournalTest {
  @TempDir Path folder;

  private final Drives drives = new Drives();
  private TestNode node;
  private Path disk1;
  private Path disk2;

  @BeforeEach
  void layOut() throws IOException {
    node = new TestNode(folder);
    disk1 = node.volumes.get(0);
    disk2 = node.volumes.get(1);
  }

  @AfterEach
  void end() {
    drives.resume();
    node.abandon();
  }

  @Test
  void syncsThatArriveDuringAWriteShareTheNext() throws Exception {
    node.start(TestNode.SSD_ONLY, drives);
    List<FutureTask<Boolean>> syncs = new ArrayList<>();
    for (int id = 1; id <= 8; id++) {
      TestBlock block = synced(id, disk1);
      syncs.add(new FutureTask<>(() -> block.hsync(1000)));
    }
    long writes = node.count(Count.WRITES);
    drives.hang();

    syncs.forEach(sync -> new Thread(sync).start());
    Logs logs = node.journal.logs;
    await().until(() -> logs.lockedGet(() -> logs.queued(Steering.SSD)) == 8);
    assertThat(syncs).noneMatch(FutureTask::isDone);
    drives.resume();

    for (FutureTask<Boolean> sync : syncs) {
      assertThat(sync.get()).isTrue();
    }
    assertThat(node.count(Count.WRITES) - writes).isBetween(1L, 2L);
  }

  @Test
  void aFullLogMeansOrdinarySyncsUntilTheCleanUp() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);
    int journaled = 0;
    while (block.hsync(20_000)) {
      journaled++;
    }
    assertThat(journaled).isBetween(8, 12);
    assertThat(node.count(Count.OVERFLOWS)).isEqualTo(1);

    node.journal.cleaner.cleanUp();

    await().until(() -> block.hsync(20_000));
    assertThat(node.faults).isEmpty();
  }

  @Test
  void aCleanUpBeginsOnceARecordIsAsOldAsTheSettingAllows() throws IOException {
    AtomicLong nowNanos = new AtomicLong();
    Steering neverIdle =
        new Steering() {
          @Override
          public int choose(int bytes, Steering.Logs logs, long now) {
            return SSD;
          }

          @Override
          public boolean isIdle(long now) {
            return false;
          }
        };
    node.clock = nowNanos::get;
    node.start(neverIdle, new Media());
    node.journal.startCleaner();
    assertThat(synced(1, disk1).hsync(100)).isTrue();
    assertThat(node.count(Count.CLEAN_UPS)).isZero();

    nowNanos.addAndGet(node.age.toNanos());

    await().until(() -> node.count(Count.CLEAN_UPS) == 1);
  }

  @Test
  void aReplicaWhoseDescriptorsAreRecalledIsSyncedAndGoesOnTheOrdinaryWay() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    node.journal.startCleaner();
    TestBlock block = synced(1, disk1);
    assertThat(block.hsync(100)).isTrue();
    assertThat(node.leases).hasSize(1);

    node.leases.get(0).run();

    assertThat(block.hsync(100)).isFalse();
    await().until(node.leases::isEmpty);
    assertThat(block.hsync(100)).isFalse();
    assertThat(synced(2, disk1).hsync(100)).isTrue();
    assertThat(node.faults).isEmpty();
  }

  @Test
  void aLogThatHangsIsWaitedForOnceAndThenUsedAgain() throws IOException {
    node.patience = Duration.ofMillis(200);
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);
    Logs logs = node.journal.logs;
    await().until(() -> block.hsync(100));
    drives.hang();

    assertThat(block.hsync(100)).isFalse();
    await().until(() -> !logs.lockedGet(() -> logs.hasRoom(Steering.SSD, 1)));

    drives.resume();
    await().until(() -> block.hsync(100));
  }

  @Test
  void afterTheSsdFailsNoVolumeNeedsIt() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    node.journal.startCleaner();
    TestBlock block = synced(1, disk1);
    assertThat(block.hsync(100)).isTrue();
    drives.failing = node.ssd;

    assertThat(block.hsync(100)).isFalse();

    await().until(() -> !node.isMarked());
    node.journal.close();
    assertThat(drives.blockSyncs).contains(block.blockFile(), block.metaFile());
    assertThat(node.faults.get(0)).startsWith("gave up a log");
    Files.delete(node.ssdLog());
    assertThat(node.drain(false).problems()).isEmpty();
  }

  @Test
  void afterAHardDisksLogFailsTheOthersGoOn() throws IOException {
    node.start((bytes, logs, nowNanos) -> 2, drives);
    TestBlock block = synced(1, disk1);
    assertThat(block.hsync(100)).isTrue();
    assertThat(node.count(Count.DISK_BYTES)).isEqualTo(4096);
    drives.failing = disk2;

    assertThat(block.hsync(100)).isFalse();
    assertThat(block.hsync(100)).isTrue();
    assertThat(Marker.read(disk1).logs).contains(disk2.resolve(LogFile.NAME));
    node.journal.cleaner.cleanUp();

    assertThat(Marker.read(disk1).logs).containsExactly(node.ssdLog(), disk1.resolve(LogFile.NAME));
  }

  @Test
  void recordsThatADiskFailsToTakeAreKeptUntilItReturns() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock lost = synced(1, disk1);
    TestBlock other = synced(2, disk2);
    assertThat(lost.hsync(5000)).isTrue();
    drives.failing = disk1;
    node.journal.cleaner.cleanUp();
    drives.failing = null;

    assertThat(other.hsync(100)).isFalse();
    assertThatThrownBy(() -> node.journal.changing(TestNode.POOL, 1)).hasMessage("EIO");
    node.journal.volumeRemoved(disk1);
    node.journal.cleaner.cleanUp();
    assertThat(Drain.isNeededBy(disk2)).isFalse();

    lost.loseFrom(100);
    assertThat(node.drain(false).problems()).isEmpty();
    assertThat(lost.readable()).isEqualTo(lost.content);
  }

  @Test
  void aBlockTakesNoRecordsWhileItsStampChanges() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);
    assertThat(block.hsync(100)).isTrue();

    node.journal.changing(TestNode.POOL, 1);
    assertThat(drives.blockSyncs).containsExactly(block.blockFile(), block.metaFile());
    assertThat(block.hsync(100)).isFalse();
    block.open();
    assertThat(List.of(block.hsync(100), block.hsync(100))).containsOnly(false);

    node.journal.changed(TestNode.POOL, 1);
    assertThat(List.of(block.hsync(100), block.hsync(100))).containsExactly(false, true);
  }

  @Test
  void anIdleJournalCleansUpAndACleanStopDrainsIt() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    node.journal.startCleaner();
    TestBlock block = synced(1, disk1);
    assertThat(block.hsync(100)).isTrue();
    await().until(() -> drives.blockSyncs.contains(block.metaFile()));
    assertThat(block.hsync(100)).isTrue();
    drives.blockSyncs.clear();

    node.journal.close();

    assertThat(drives.blockSyncs).contains(block.blockFile(), block.metaFile());
    assertThat(block.hsync(100)).isFalse();
    assertThat(node.isMarked()).isFalse();
    assertThat(node.drain(false).isEmpty()).isTrue();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(node.ssdLog())))
        .isEqualTo("rw-------");
  }

  @Test
  void aVolumeIsGuardedWhileAReplicaOnItMayHaveRecordsAndOnlyThen() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    for (int id = 1; id < 5; id += 2) {
      TestBlock first = synced(id, disk1);
      TestBlock second = synced(id + 1, disk1);
      assertThat(first.hsync(100)).isTrue();
      assertThat(Guard.listed(disk1)).hasSize(2);
      assertThat(Marker.read(disk1).logs).hasSize(3);
      assertThat(disk1.resolve("storage/README.txt")).content().contains("headway drain");
      assertThat(Drain.isNeededBy(disk2)).isFalse();

      first.writer.close();
      node.journal.cleaner.cleanUp();
      assertThat(Guard.listed(disk1)).extracting(it -> it.blockId).containsExactly(second.id);

      second.writer.close();
      assertThat(Drain.isGuarded(disk1)).isTrue();
      node.journal.cleaner.cleanUp();
      assertThat(node.isMarked()).isFalse();
    }
    node.abandon();
    Files.delete(node.ssdLog());

    assertThat(node.drainAtStart().problems()).isEmpty();
    assertThat(node.volumes).noneMatch(SetAside::isOn);
  }

  @Test
  void noSyncIsAcknowledgedFromALogBeforeTheGuardIsDurable() throws IOException {
    List<Runnable> waiting = new ArrayList<>();
    node.background = waiting::add;
    node.patience = Duration.ofMillis(200);
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);

    assertThat(block.hsync(100)).isFalse();

    waiting.forEach(Runnable::run);
    await().until(() -> block.hsync(100));
  }

  @Test
  void aFileInTheGuardsPlaceIsKeptAndMeansOrdinarySyncs() throws IOException {
    Path old = Files.writeString(disk1.resolve("storage"), "from an early Hadoop");
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);

    assertThat(block.hsync(100)).isFalse();
    assertThat(node.isMarked()).isFalse();

    block.writer.close();
    node.journal.cleaner.cleanUp();
    assertThat(node.isMarked()).isFalse();
    assertThat(old).hasContent("from an early Hadoop");
    assertThat(node.faults).singleElement().asString().contains(old + " is in the way");
  }

  @Test
  void paddingGoesRoundALogThatHasNoRecords() throws IOException {
    node.start(
        new Steering() {
          @Override
          public int choose(int bytes, Logs logs, long nowNanos) {
            return SSD;
          }

          @Override
          public Step next(int log, Logs logs, long nowNanos) {
            return log == 1 ? Step.pad(20_000) : Steering.super.next(log, logs, nowNanos);
          }
        },
        drives);

    await().until(() -> node.count(Count.PADDING_BYTES) > 3 * node.logBytes);

    node.abandon();
    assertThat(node.drain(false).problems()).isEmpty();
  }

  @Test
  void aSteeringThatThrowsCostsNoSync() throws IOException {
    node.start(
        (bytes, logs, nowNanos) -> {
          throw new IllegalStateException("broken");
        },
        drives);
    TestBlock block = synced(1, disk1);

    assertThat(List.of(block.hsync(100), block.hsync(100))).containsOnly(true);
    assertThat(node.faults).singleElement().asString().contains("steering", "broken");
  }

  @Test
  void aLogInUseIsNeitherReplayedNorTakenOver() throws IOException {
    node.start(TestNode.SSD_ONLY, drives);
    TestBlock block = synced(1, disk1);
    LogPlace same = new LogPlace(node.ssd, node.logBytes, false);

    assertThatThrownBy(() -> node.drain(true)).hasMessageContaining("stop its DataNode");
    assertThatThrownBy(() -> LogFile.open(same, drives, node.clock))
        .hasMessageContaining("is in use");
    assertThat(block.hsync(100)).isTrue();

    node.abandon();
    assertThatThrownBy(() -> LogFile.open(same, drives, node.clock))
        .hasMessageContaining("not been drained");
  }

  private TestBlock synced(long id, Path volume) throws IOException {
    TestBlock block = new TestBlock(node, id, volume);
    assertThat(block.hsync(100)).as("a first sync is ordinary").isFalse();
    return block;
  }

  private static final class Drives extends Media {
    final List<Path> blockSyncs = new CopyOnWriteArrayList<>();
    volatile Path failing;

    private final Semaphore running = new Semaphore(1);
    private boolean hung;

    void hang() {
      running.acquireUninterruptibly();
      hung = true;
    }

    void resume() {
      running.release(hung ? 1 : 0);
      hung = false;
    }

    @Override
    void write(DirectFile log, long offset, int length, boolean flush) throws IOException {
      running.acquireUninterruptibly();
      running.release();
      check(log.path());
      super.write(log, offset, length, flush);
    }

    @Override
    void sync(OpenFile file, Path openedAs) throws IOException {
      check(openedAs);
      super.sync(file, openedAs);
      blockSyncs.add(openedAs);
    }

    private void check(Path file) throws IOException {
      Path broken = failing;
      if (broken != null && file.startsWith(broken)) {
        throw new IOException("EIO");
      }
    }
  }
}
