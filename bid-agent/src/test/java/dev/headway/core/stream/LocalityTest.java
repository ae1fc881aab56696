package dev.headway.core.stream;

import static dev.headway.core.stream.Locality.address;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.share.TenantId;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LocalityTest {
  private static final TenantId TENANT = new TenantId("hbase", "");

  private final Locality locality = new Locality();
  private final FinishedBlocks finished = new FinishedBlocks();

  private void fromDisk(String client, long address, long bytes, long now) {
    locality.place(TENANT, address, bytes, now);
    locality.sent(TENANT, client, address, bytes, 0, true, now);
  }

  private long before(String client, long address, long now) {
    return locality.sequentialBytes(TENANT, client, address, now);
  }

  @Test
  void aRunContinuesOnlyWhereTheSameClientLeftTheSameBlock() {
    fromDisk("a", address(1, 30_000), 70_000, 0);
    assertThat(before("a", address(1, 200_000), 0)).isZero();
    assertThat(before("a", address(2, 100_000), 0)).isZero();
    assertThat(before("b", address(1, 100_000), 0)).isZero();
    assertThat(before("a", address(1, 100_000 - 33), 0)).isEqualTo(70_000);
  }

  @Test
  void cachedReadsLengthenARunAndBeginNone() {
    locality.sent(TENANT, "a", 0, 30_000, 0, false, 0);
    assertThat(before("a", 30_000, 0)).isZero();
    fromDisk("a", 30_000, 70_000, 0);
    locality.sent(TENANT, "a", 100_000, 50_000, 0, false, 0);
    assertThat(before("a", 150_000, 0)).isEqualTo(120_000);
  }

  @Test
  void aRunSurvivesOtherReadsCloseByButNotALongPause() {
    fromDisk("a", 30_000, 70_000, 0);
    fromDisk("a", 900_000, 500, 0);
    assertThat(before("a", 100_000, 0)).isEqualTo(70_000);
    assertThat(before("a", 100_000, Duration.ofSeconds(5).toNanos())).isZero();
  }

  @Test
  void scansOutlastAFloodOfRandomReadsAndNewOnesStillBegin() {
    for (int scan = 0; scan < 30; scan++) {
      fromDisk("server", address(1000 + scan, 0), 1 << 20, 0);
    }
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      fromDisk("server", address(random.nextInt(500), random.nextInt(1 << 27)), 65_536, i);
    }
    fromDisk("server", address(2000, 0), 65_536, 10_000);

    for (int scan = 0; scan < 30; scan++) {
      assertThat(before("server", address(1000 + scan, 1 << 20), 10_000)).isEqualTo(1 << 20);
    }
    assertThat(before("server", address(2000, 65_536), 10_000)).isEqualTo(65_536);
  }

  @Test
  void aLocalRunOutlivesScatteredReadsAndRequestsOutOfOrder() {
    Run run = locality.place(TENANT, 0, 32 << 10, 0);
    for (long i = 1; i <= 320; i++) {
      assertThat(locality.place(TENANT, i << 30, 32 << 10, 0).isLocal()).isFalse();
      assertThat(locality.place(TENANT, (i ^ 7) * (48 << 10), 32 << 10, 0)).isSameAs(run);
    }
    assertThat(run.requests()).isEqualTo(321);
    for (long i = 1; i <= 32; i++) {
      locality.place(TENANT, -i << 30, 32 << 10, 0);
    }
    assertThat(locality.place(TENANT, 320 * (48 << 10), 32 << 10, 0)).isNotSameAs(run);
  }

  @Test
  void eachBlockEndIsHandedOnOnceAndNotAfterAMinute() {
    finished.add("a", 500, 0);
    finished.add("a", 500, 0);
    finished.add("b", 500, 0);
    assertThat(finished.claim("a", 1)).isEqualTo(500);
    assertThat(finished.claim("a", 1)).isEqualTo(500);
    assertThat(finished.claim("a", 1)).isZero();
    assertThat(finished.claim("b", Duration.ofMinutes(1).toNanos())).isZero();
  }

  @Test
  void theOldestClientsBlockEndsAreForgotten() {
    for (int client = 0; client <= FinishedBlocks.MOST_CLIENTS; client++) {
      finished.add("c" + client, 10, 0);
    }
    assertThat(finished.claim("c0", 0)).isZero();
    assertThat(finished.claim("c1", 0)).isEqualTo(10);
  }

  @Test
  void theWaitTimerIsAWeightedMeanOfTheLastGaps() {
    WaitTimer timer = new WaitTimer();
    for (long gap : new long[] {9999, 10, 20, 30, 40}) {
      timer.add(gap);
    }
    assertThat(timer.meanNanos()).isEqualTo((4 * 40 + 3 * 30 + 2 * 20 + 10) / 10);
  }
}
