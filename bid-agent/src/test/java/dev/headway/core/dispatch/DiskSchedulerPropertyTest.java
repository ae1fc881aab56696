package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DiskSchedulerPropertyTest {
  @Property(seed = "11", tries = 100)
  void everythingAskedForIsServedOnce(@ForAll long seed) {
    Random random = new Random(seed);
    OrderlyDisk run = new OrderlyDisk();
    List<FakeStream> streams = new ArrayList<>();
    long chunks = 0;
    for (int i = 0; i < 200; i++) {
      switch (random.nextInt(5)) {
        case 0 -> {
          FakeStream stream = new FakeStream(random.nextInt(200), random.nextBoolean());
          chunks += stream.left;
          streams.add(run.join(stream));
        }
        case 1 -> run.request(ServiceClass.HIGH_READ, () -> {});
        case 2 ->
            run.request(
                random.nextBoolean() ? ServiceClass.SYNC : ServiceClass.HIGH_SYNC, () -> {});
        default -> run.request(ServiceClass.SMALL_READ, () -> {});
      }
      run.run(random.nextInt(15));
    }
    // The remaining work's own length, and a few waits for a reader that does not come back.
    long chunkMsLeft = chunks * OrderlyDisk.CHUNK_MS - run.chunkMs;
    run.run((int) (chunkMsLeft + (run.asked - run.served) * OrderlyDisk.PASS_MS) + 30);

    assertThat(run.grants).isEqualTo(run.asked);
    assertThat(run.served).isEqualTo(run.asked);
    assertThat(streams).allMatch(stream -> stream.left == 0);
    assertThat(run.chunkMs).isEqualTo(chunks * OrderlyDisk.CHUNK_MS);
  }

  @Property(seed = "12", tries = 25)
  void nothingStarvesUnderAnyFlood(
      @ForAll @IntRange(max = 20) int high,
      @ForAll @IntRange(max = 60) int small,
      @ForAll @IntRange(max = 10) int syncs,
      @ForAll @IntRange(min = 1, max = 200) int streamCount) {
    OrderlyDisk run = new OrderlyDisk();
    run.flood(ServiceClass.HIGH_READ, high);
    run.flood(ServiceClass.SMALL_READ, small);
    run.flood(ServiceClass.SYNC, syncs);
    List<FakeStream> streams = new ArrayList<>();
    for (int i = 0; i < streamCount; i++) {
      streams.add(run.join(new FakeStream(Long.MAX_VALUE, i % 3 == 0)));
    }
    run.run(45_000);

    long boundMs = 2 * LIMITS.patienceNanos() / MS;
    assertThat(streams).allMatch(stream -> stream.taken >= 2);
    assertThat(run.longestStreamWaitMs).isLessThan(boundMs);
    assertThat(run.longestWaitMs.getOrDefault(ServiceClass.SMALL_READ, 0L)).isLessThan(boundMs);
    assertThat(run.longestWaitMs.getOrDefault(ServiceClass.HIGH_READ, 0L)).isLessThan(400);
  }
}
