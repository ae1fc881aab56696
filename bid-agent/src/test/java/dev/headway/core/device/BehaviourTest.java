package dev.headway.core.device;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** Seeded devices on a fake clock, read four times a second while a read is due. */
class BehaviourTest {
  private static final int SEEDS = 10;
  private static final long BLOCK_BYTES = 128 << 20;
  private static final long DAY = HOURS.toNanos(24);
  private static final long SOON = SECONDS.toNanos(90);

  private final Random random = new Random();
  private long nowNanos = -SOON;
  private int blocks = 10_000;
  private long coldBytes = BLOCK_BYTES;
  private int reads;

  @BeforeEach
  void seed(RepetitionInfo repetition) {
    random.setSeed(repetition.getCurrentRepetition());
  }

  @RepeatedTest(SEEDS)
  void aHardDiskOrNetworkVolumeThatCallsItselfSolidIsScheduled() {
    assertChangesOnce(false, this::spindle);
    assertChangesOnce(false, () -> idle(4));
  }

  @RepeatedTest(SEEDS)
  void soIsOneThatIsNeverIdle() {
    assertChangesOnce(false, () -> busy(random.nextInt(40), 1 << 20, 12));
  }

  @RepeatedTest(SEEDS)
  void anSsdThatCallsItselfRotationalIsPassed() {
    assertChangesOnce(true, this::ssd);
    // Its reader has to wait for a core.
    assertChangesOnce(true, () -> read(3, new ScatteredRead.Meanwhile(0, 0, 4096, true)));
  }

  @RepeatedTest(SEEDS)
  void whatSchedulingHelpsNeverLosesIt() {
    assertKeepsItsName(true, this::spindle);
    assertKeepsItsName(true, () -> idle(4));
    assertKeepsItsName(true, () -> idle(0.7));
    long untimed = ScatteredRead.Meanwhile.UNTIMED;
    assertKeepsItsName(true, () -> read(8, new ScatteredRead.Meanwhile(untimed, 0, 0, true)));
    assertKeepsItsName(true, () -> random.nextBoolean() ? idle(0.1) : spindle());
  }

  @RepeatedTest(SEEDS)
  void fastReadsOfLittleOrRecentDataMayComeFromACache() {
    blocks = 7;
    assertKeepsItsName(true, this::ssd);
    blocks = 10_000;
    coldBytes = 0;
    assertKeepsItsName(true, this::ssd);
  }

  @RepeatedTest(SEEDS)
  void aBusySleepyOrThrottledSsdIsLeftAlone() {
    assertKeepsItsName(false, () -> busy(random.nextInt(500), 4096, 0.3));
    assertKeepsItsName(false, () -> busy(random.nextInt(30), 1 << 20, 2.1));
    assertKeepsItsName(false, () -> reads % 4 == 0 ? idle(10) : ssd());
    assertKeepsItsName(false, () -> read(50, new ScatteredRead.Meanwhile(0, 0, 4096, true)));
  }

  @RepeatedTest(SEEDS)
  void noLoadOverrulesTheNameOfAProvenSsd() {
    Behaviour behaviour = new Behaviour(false, nowNanos);
    run(behaviour, SOON, this::ssd);
    assertThat(behaviour.verdict()).get().extracting(Behaviour.Verdict::kind).isEqualTo("ssd");

    assertThat(run(behaviour, DAY, () -> busy(30, 1 << 20, 12))).isZero();
    assertThat(run(behaviour, 2 * SOON, this::spindle)).isOne();
  }

  @RepeatedTest(SEEDS)
  void aDiskWhoseDataOutgrowsItsCacheIsSoonTakenBack() {
    Behaviour behaviour = new Behaviour(true, nowNanos);
    assertThat(run(behaviour, SOON, this::ssd)).isOne();

    run(behaviour, 2 * SOON, () -> reads % 2 == 0 ? ssd() : spindle());
    assertThat(behaviour.seeks()).isTrue();
  }

  @RepeatedTest(SEEDS)
  void aDeviceThatKeepsChangingEndsUpScheduled() {
    Behaviour behaviour = new Behaviour(true, nowNanos);
    long period = MINUTES.toNanos(10);
    Supplier<ScatteredRead> fickle = () -> nowNanos / period % 2 == 0 ? ssd() : spindle();

    assertThat(run(behaviour, DAY, fickle)).isBetween(2, 18);
    assertThat(run(behaviour, DAY, fickle)).isLessThanOrEqualTo(4);
  }

  @RepeatedTest(SEEDS)
  void aHardDiskIsSeldomRead() {
    run(new Behaviour(true, nowNanos), HOURS.toNanos(1), this::spindle);
    assertThat(reads).isBetween(100, 250);
  }

  private void assertChangesOnce(boolean saysRotational, Supplier<ScatteredRead> device) {
    Behaviour behaviour = new Behaviour(saysRotational, nowNanos);
    assertThat(behaviour.seeks()).isEqualTo(saysRotational);
    assertThat(run(behaviour, SOON, device)).isOne();
    assertThat(run(behaviour, DAY, device)).isZero();
  }

  private void assertKeepsItsName(boolean saysRotational, Supplier<ScatteredRead> device) {
    assertThat(run(new Behaviour(saysRotational, nowNanos), DAY, device)).isZero();
  }

  /** Returns how often the treatment changed. */
  private int run(Behaviour behaviour, long nanos, Supplier<ScatteredRead> device) {
    int changes = 0;
    for (long end = nowNanos + nanos; nowNanos < end; nowNanos += MILLISECONDS.toNanos(250)) {
      if (behaviour.isDue(nowNanos)) {
        boolean before = behaviour.seeks();
        reads++;
        behaviour.add(device.get(), nowNanos);
        changes += behaviour.seeks() == before ? 0 : 1;
      }
    }
    return changes;
  }

  private ScatteredRead spindle() {
    return idle(1 + 4 * random.nextDouble() + 8.3 * random.nextDouble());
  }

  /** One read in a hundred meets a pause. */
  private ScatteredRead ssd() {
    return idle(random.nextInt(100) == 0 ? 5 : 0.05 + 0.2 * random.nextDouble());
  }

  private ScatteredRead idle(double millis) {
    return read(millis, new ScatteredRead.Meanwhile((long) (millis * 1e6), 0, 4096, true));
  }

  /** A read that waits for so many other requests. */
  private ScatteredRead busy(int others, long bytesEach, double millisEach) {
    double millis = (others + 1) * millisEach;
    long allNanos = (long) (others * millis * 1e6);
    return read(millis, new ScatteredRead.Meanwhile(allNanos, others, others * bytesEach, false));
  }

  private ScatteredRead read(double millis, ScatteredRead.Meanwhile meanwhile) {
    String file = "blk_" + random.nextInt(blocks);
    return new ScatteredRead(file, coldBytes, (long) (millis * 1e6), meanwhile);
  }
}
