package dev.headway.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.share.TenantId;
import org.junit.jupiter.api.Test;

class ClassifierTest {
  private static final long KIB = 1024;
  private static final long MIB = 1024 * KIB;
  private static final TenantId JOB = new TenantId("job", "alice");

  private final Classifier classifier = new Classifier(2 * MIB);

  private static Packing block(int bursts, long burstBytes) {
    Packing packing = new Packing();
    for (int i = 0; i < bursts; i++) {
      packing.wrote(burstBytes, 0);
      packing.endBurst();
    }
    return packing;
  }

  private static Writer task(int number) {
    return new Writer(JOB, "map", "task " + number);
  }

  @Test
  void aBurstEndsWithASyncOrASilenceButNotWithAnEmptyPacket() {
    Packing packing = new Packing();
    packing.wrote(MIB, 0);
    packing.wrote(MIB, Packing.IDLE_NANOS - 1);
    assertThat(packing.isBulky(2 * MIB)).isTrue();
    packing.endBurst();
    packing.wrote(0, Packing.IDLE_NANOS);
    assertThat(packing.bursts()).isEqualTo(1);
    packing.wrote(MIB, Packing.IDLE_NANOS);
    packing.wrote(MIB, 2 * Packing.IDLE_NANOS);
    assertThat(packing.bursts()).isEqualTo(3);
    assertThat(packing.isBulky(2 * MIB)).isFalse();
  }

  @Test
  void aNewTaskIsJudgedByOthersOfItsTenantAndKindOnly() {
    classifier.learn(task(1), new Packing());
    assertThat(classifier.isScattered(task(1))).isFalse();
    classifier.learn(task(1), block(1, 10 * KIB));
    assertThat(classifier.isScattered(task(2))).isTrue();
    assertThat(classifier.isScattered(new Writer(JOB, "reduce", "task 2"))).isFalse();
    assertThat(classifier.isScattered(new Writer(new TenantId("job", "bob"), "map", "task 2")))
        .isFalse();
  }

  @Test
  void oneClientsKindsOfWorkAreKeptApart() {
    Writer log = new Writer(JOB, "log", "server");
    Writer flush = new Writer(JOB, "flush", "server");
    classifier.learn(log, block(10_000, 12 * KIB));
    classifier.learn(flush, block(1, 120 * MIB));
    assertThat(classifier.isScattered(log)).isTrue();
    assertThat(classifier.isScattered(flush)).isFalse();
  }

  @Test
  void aStreamStaysOnTheDiskDespiteItsTailsAndLeavesItsNeighboursTheSsd() {
    for (int i = 1; i <= 40; i++) {
      classifier.learn(task(0), block(1, 128 * MIB));
      classifier.learn(task(0), block(1, KIB));
      classifier.learn(task(i), block(1, 10 * KIB));
      assertThat(classifier.isScattered(task(0))).isFalse();
    }
    assertThat(classifier.isScattered(task(41))).isTrue();
  }

  @Test
  void oneLargeBlockSendsASmallWriterBackToTheDisk() {
    for (int i = 0; i < 1000; i++) {
      classifier.learn(task(0), block(1, 10 * KIB));
    }
    classifier.learn(task(0), block(1, 128 * MIB));
    assertThat(classifier.isScattered(task(0))).isFalse();
  }

  @Test
  void aHundredThousandWritersLeaveABoundedNumberOfProfilesAndTheBusyOnesStay() {
    Packing small = block(1, KIB);
    classifier.learn(task(0), small);
    for (int i = 0; i < 100_000; i++) {
      classifier.learn(stranger(i), small);
      assertThat(classifier.isScattered(task(0))).isTrue();
    }
    // The busy one takes one of the places.
    int oldestKept = 100_000 - Classifier.MOST_PROFILES;
    assertThat(classifier.isScattered(stranger(oldestKept + 1))).isTrue();
    assertThat(classifier.isScattered(stranger(oldestKept - 1))).isFalse();
  }

  private static Writer stranger(int number) {
    return new Writer(new TenantId("tenant " + number, ""), "", "client " + number);
  }
}
