package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.core.device.DiskCosts;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.disk.OpenFile;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The clock stands still, so only the scheduler's events end a wait. */
@Timeout(20)
class MetadataReadsTest {
  private final Counters counters = new Counters();
  private final ScheduledDisk disk =
      new ScheduledDisk(
          TestBlock.limits(Duration.ZERO), Shares.EQUAL, DiskCosts.TYPICAL, counters, () -> 0);
  private final Ledger ledger = new Ledger(1, () -> 0, work -> {});
  private final Volume volume =
      new Volume(null, null, DiskCosts.TYPICAL, ledger, null, null, null, () -> 0);
  private TestBlock block;

  @BeforeEach
  void write() throws IOException {
    block = TestBlock.write(Path.of("target"), 4096);
  }

  @AfterEach
  void stop() throws IOException {
    disk.stop();
    Files.delete(block.data());
    Files.delete(block.meta());
  }

  @Test
  void aWalkWaitsForHighReadsOnlyWhileItGoesToTheDisk() throws Exception {
    Request high = enterHigh();
    Future<Integer> walk = inThread(() -> walk(() -> null, 2 * MetadataReads.WARM_STEPS));
    await().until(() -> disk.waiters() == 1);
    assertThat(walk).isNotDone();

    disk.leave(high);

    assertThat(walk.get()).as("requests that are left once all is cached").isZero();
    assertThat(counters.get(Counter.WALK_READ_BYTES)).isGreaterThanOrEqualTo(4096);
    assertThat(ledger.since(0)).hasSizeBetween(2, 10);
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  @Test
  void aCachedWalkAsksForNothing() throws IOException {
    enterHigh();
    // Loading its classes may read from the disk.
    new MetadataReads(volume, disk, counters).pause();
    MetadataReads reads = new MetadataReads(volume, disk, counters);

    for (int i = 0; i < 100_000; i++) {
      reads.step();
    }

    assertThat(disk.load().requests()).as("only the high read").isOne();
  }

  @Test
  void besideUrgentWorkOneWalkIsAtTheDiskAtATime() throws Exception {
    disk.leave(enterHigh());
    CountDownLatch goOn = new CountDownLatch(1);
    Future<Integer> first =
        inThread(
            () ->
                walk(
                    () -> {
                      goOn.await();
                      return null;
                    },
                    0));
    await().until(() -> disk.load().requests() == 1);

    Future<Integer> second = inThread(() -> walk(() -> null, 0));
    await().until(disk.walking::hasQueuedThreads);
    assertThat(disk.load().requests()).isOne();
    goOn.countDown();

    assertThat(first.get()).isOne();
    assertThat(second.get()).isOne();
    assertThat(disk.walking.isLocked()).isFalse();
  }

  @Test
  void stoppingTheSchedulerReleasesAWalk() throws Exception {
    enterHigh();
    Future<Integer> walk = inThread(() -> walk(() -> null, 10));
    await().until(() -> disk.waiters() == 1);

    disk.stop();

    walk.get();
    assertThat(disk.walking.isLocked()).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isZero();
  }

  /** A step that reads from the disk, and then cached ones. Returns the disk's requests by then. */
  private int walk(Callable<?> inSecondStep, int cachedSteps) throws Exception {
    MetadataReads reads = new MetadataReads(volume, disk, counters);
    try (OpenFile file = OpenFile.open(block.data())) {
      file.sync();
      file.evict();
      file.awaitRead(0, 4096);
      reads.step();
      inSecondStep.call();
      for (int i = 0; i < cachedSteps; i++) {
        reads.step();
      }
      return disk.load().requests();
    } finally {
      reads.pause();
    }
  }

  private Request enterHigh() {
    return disk.enter(ServiceClass.HIGH_READ, new TenantId("hbase", ""), 1, null, null, 1);
  }

  private static <T> Future<T> inThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }
}
