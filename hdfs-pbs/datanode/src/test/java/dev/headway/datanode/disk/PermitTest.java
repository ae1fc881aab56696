package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.device.Attainment;
import dev.headway.core.device.DiskCosts;
import dev.headway.core.device.Head;
import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Openings;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Ledger;
import dev.headway.datanode.books.Requesters;
import dev.headway.datanode.books.Work;
import dev.headway.profile.PathChoice;
import dev.headway.settings.Mode;
import dev.headway.settings.ReadPath;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PermitTest {
  private static final long MS = 1_000_000;
  private static final long BLOCK = 7;
  private static final Tag HIGH = Tag.NONE.withPriority(Priority.HIGH);

  @TempDir Path folder;
  private volatile long now;
  private final Counters counters = new Counters();
  private final Tuning tuning =
      new Tuning(
          Map.of(
                  "headway.objective", "p99 50ms",
                  "headway.shares", "web objective = p90 20 ms, etl objective=none")
              ::get,
          List.of(),
          Duration.ZERO);
  private final ScheduledDisk disk =
      new ScheduledDisk(tuning.limits, tuning.shares, DiskCosts.TYPICAL, counters, () -> now);
  private final Volume volume =
      new Volume(
          new Volume(
              null,
              null,
              DiskCosts.TYPICAL,
              new Ledger(9, () -> now, work -> {}),
              PathChoice.of(ReadPath.PLAIN, null, null, null),
              null,
              new LimitedReads(Settings.DEADLINE_LIMITS.in(key -> null), counters),
              () -> now),
          Mode.ON,
          disk);

  @Test
  void aRequestThatEndsPastItsDeadlineCountsOnce() throws IOException {
    Tag tag = HIGH.withDeadline(Duration.ofMillis(20));
    read(tag, 19, 19);
    read(HIGH, 500);
    assertThat(counters.get(Counter.DEADLINE_MISSES)).isZero();

    read(tag, 21, 21);
    assertThat(counters.get(Counter.DEADLINE_MISSES)).isOne();
  }

  @Test
  void aReadHasItsTenantsObjectiveOrElseTheNodes() throws IOException {
    read(HIGH, 30);
    read(HIGH.withTenant("web"), 30);
    read(HIGH.withTenant("etl"), 900);

    assertThat(disk.look(DiskScheduler::attainments))
        .map((Attainment each) -> each.objective() + ": " + each.ratio())
        .containsExactlyInAnyOrder("p99 50ms: 1.0", "p90 20ms: 0.0");
  }

  @Test
  void aBlockIsLocatedOnceByItsFirstRead() throws IOException {
    assumeTrue(Files.getFileStore(folder).type().matches("ext4|xfs"), "needs FIEMAP");
    read(HIGH, 1);
    Addresses first = volume.addresses.of(BLOCK);
    read(HIGH, 1);

    assertThat(first.addressOf(0)).isNotEqualTo(Head.NOWHERE);
    assertThat(volume.addresses.of(BLOCK)).isSameAs(first);
  }

  @Test
  void aReadThatIsHeldForCompanyStopsNoTurnAndIsNotSlow() throws Exception {
    Stream stream =
        new Stream(ServiceClass.STREAM, new TenantId("bulk", ""), Stream.Direction.READ) {
          @Override
          public Demand demand() {
            return Demand.FULL;
          }

          @Override
          public Chunk nextChunk(long mostBytes) {
            return chunkOf(this);
          }
        };
    disk.offer(stream);
    disk.leave(disk.nextChunk(false));
    Permit permit = new Permit(volume, Requesters.of("alice", HIGH), BLOCK, MS);
    permit.open();
    Future<?> entered =
        ForkJoinPool.commonPool()
            .submit(
                () -> {
                  permit.enter(ServiceClass.HIGH_READ, 0, 4096);
                  return null;
                });
    await().until(() -> disk.waiters() == 1);

    now += 2 * Openings.SLOW_NANOS;
    assertThat(disk.nextChunk(false)).isNotNull();
    now += 50 * MS;
    disk.tick(0);
    entered.get();
    permit.leave();
    assertThat(permit.slow()).isNull();
  }

  private static Transfer chunkOf(Stream stream) {
    return new Transfer(stream, 4096) {
      @Override
      public void begin() {}

      @Override
      public void await() {}

      @Override
      public Work asWork(long serviceNanos) {
        throw new UnsupportedOperationException();
      }

      @Override
      public void ended(IOException failure) {}
    };
  }

  /** One request, each of whose reads takes so many milliseconds. */
  private void read(Tag tag, long... millis) throws IOException {
    try (BlockFiles files = TestBlock.write(folder, 65_536).open()) {
      files.data.sync();
      Permit permit = new Permit(volume, Requesters.of("alice", tag), BLOCK, Long.MAX_VALUE);
      for (long each : millis) {
        permit.enter(ServiceClass.HIGH_READ, 0, 4096);
        permit.stage(files, 0, 4096);
        now += each * MS;
        permit.leave();
      }
    }
  }
}
