package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.Load;
import dev.headway.core.share.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SharesPropertyTest {
  /** A turn with its seek, and a small read, in seconds on the simulated disk. */
  private static final double BATCH = 0.205;

  private static final double REQUEST = 0.019;

  /** Theorem 1 of the adaptive DRR paper, in disk time. */
  @Property(seed = "21", tries = 40)
  void backloggedTenantsStayWithinThePapersBoundOverAnyInterval(@ForAll long seed) {
    Random random = new Random(seed);
    SharedDisk disk = new SharedDisk(seed, false);
    int[] weights = random.ints(2 + random.nextInt(4), 1, 7).toArray();
    int concurrency = 8;
    for (int i = 0; i < weights.length; i++) {
      disk.shares.put("" + i, new Share(weights[i], 0, 1));
      disk.start("RLS".charAt(random.nextInt(3)), "" + i, 2 + random.nextInt(concurrency - 1));
    }
    disk.run(10_000);
    for (int interval = 0; interval < 4; interval++) {
      disk.run(100 + random.nextInt(20_000));
      for (int i = 0; i < weights.length; i++) {
        for (int j = 0; j < i; j++) {
          double gap = disk.seconds("" + i) / weights[i] - disk.seconds("" + j) / weights[j];
          double bound =
              (2 * BATCH + concurrency * REQUEST) * (1.0 / weights[i] + 1.0 / weights[j]);
          assertThat(Math.abs(gap)).isLessThan(bound);
        }
      }
    }
  }

  @Property(seed = "22", tries = 60)
  void noRequestIsLostRepeatedOrStarvedUnderAnySharesAndChanges(@ForAll long seed) {
    Random random = new Random(seed);
    SharedDisk disk = new SharedDisk(seed, random.nextBoolean());
    List<FakeStream> streams = new ArrayList<>();
    List<int[]> answers = new ArrayList<>();
    long bytes = 0;
    long served = 0;
    long longestWait = 0;
    for (int step = 0; step <= 300; step++) {
      String tenant = "" + random.nextInt(6);
      int choice = random.nextInt(10);
      if (choice == 0) {
        double cap = random.nextBoolean() ? 1 : 0.02 + random.nextDouble(0.9);
        double floor = random.nextBoolean() ? 0 : random.nextDouble(cap);
        disk.shares.put(tenant, new Share(Math.pow(10, random.nextDouble(-2, 3)), floor, cap));
        disk.scheduler.configure(disk.ruled(random.nextBoolean()), disk.now);
      } else if (choice < 3) {
        streams.add(disk.stream(tenant, random.nextInt(200), random.nextBoolean()));
        bytes += streams.get(streams.size() - 1).left * FakeStream.CHUNK_BYTES;
      } else {
        for (int i = random.nextInt(8); i > 0; i--) {
          int[] answered = {0};
          answers.add(answered);
          disk.read(tenant, () -> answered[0]++);
          bytes += SharedDisk.SMALL_BYTES;
        }
      }
      disk.run(step == 300 ? 600_000 : random.nextInt(60));
      served += disk.bytes.values().stream().mapToLong(Long::longValue).sum();
      longestWait = disk.longestWait.values().stream().reduce(longestWait, Math::max);
    }

    assertThat(served).isEqualTo(bytes);
    assertThat(answers).allMatch(answered -> answered[0] == 1);
    assertThat(streams).allMatch(stream -> stream.left == 0);
    assertThat(longestWait).isLessThan(LIMITS.patienceNanos() + 3_000 * MS);
    assertThat(disk.scheduler.sleepNanos()).isEqualTo(Long.MAX_VALUE);
    Load load = disk.scheduler.core.load();
    assertThat(load.streams() + load.requests()).isZero();
  }
}
