package dev.headway.bench.drive;

import static dev.headway.bench.DriveKind.NETWORK;
import static dev.headway.bench.DriveKind.NO_CACHE;
import static dev.headway.bench.DriveKind.SATA;
import static dev.headway.bench.DriveKind.SATA_DRAIN;
import static dev.headway.bench.DriveKind.STRIPE;
import static dev.headway.bench.drive.DriveModel.Operation.FLUSH;
import static dev.headway.bench.drive.DriveModel.Operation.HIGH_READ;
import static dev.headway.bench.drive.DriveModel.Operation.READ;
import static dev.headway.bench.drive.DriveModel.Operation.WRITE;
import static dev.headway.bench.drive.Work.CAPACITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headway.bench.DriveKind;
import dev.headway.bench.drive.DriveModel.Completion;
import dev.headway.bench.drive.DriveModel.Operation;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What docs/drives.md promises of each kind, on a fake clock. */
class DriveKindsTest {
  private static final int MIB = 1 << 20;
  private static final long GIB = 1 << 30;
  private static final long MS = 1_000_000;
  private static final double TURN_MS = 1000 / 120.0;
  private static final long TIMED = -1;

  private final Random random = new Random(1);
  private DriveModel drive;
  private long nowNanos;

  @BeforeEach
  void startWithSata() throws IOException {
    drive = new DriveModel(SATA, CAPACITY);
  }

  @AfterEach
  void close() {
    drive.close();
  }

  private void use(DriveKind kind) throws IOException {
    drive.close();
    drive = new DriveModel(kind, CAPACITY);
    nowNanos = 0;
  }

  /** Runs one command to its end, and returns how long it took. */
  private double ms(Operation operation, long offset, int bytes) {
    nowNanos += Work.TURNAROUND_NANOS;
    long startNanos = nowNanos;
    drive.submit(TIMED, operation, offset, bytes, startNanos);
    Completion done;
    do {
      done = drive.next();
    } while (done.id() != TIMED);
    nowNanos = done.endNanos();
    return (nowNanos - startNanos) / 1e6;
  }

  private double streamMs(Operation operation, long offset, int mib) {
    double total = 0;
    for (long i = 0; i < mib; i++) {
      total += ms(operation, offset + i * MIB, MIB);
    }
    return total;
  }

  /** Small writes all over the disk, which take much longer to write out than to take in. */
  private void scatter(int writes) {
    for (int i = 0; i < writes; i++) {
      assertThat(ms(WRITE, anywhere(), 4096)).isLessThan(0.1);
    }
  }

  private long anywhere() {
    return random.nextLong(CAPACITY / 4096) * 4096;
  }

  private long cachedBytes() {
    return drive.counters().get("cached_bytes");
  }

  /** The sorted times of reads that come one by one, beside 31 others that are always queued. */
  private double[] besideADeepQueue(Operation operation, int reads) {
    for (int id = 0; id < 31; id++) {
      drive.submit(id, READ, anywhere(), 4096, nowNanos);
    }
    double[] took = new double[reads];
    for (int i = 0; i < reads; i++) {
      long startNanos = nowNanos;
      drive.submit(TIMED, operation, anywhere(), 4096, startNanos);
      for (Completion done = drive.next(); ; done = drive.next()) {
        nowNanos = done.endNanos();
        if (done.id() == TIMED) {
          break;
        }
        drive.submit(done.id(), READ, anywhere(), 4096, nowNanos);
      }
      took[i] = (nowNanos - startNanos) / 1e6;
    }
    Arrays.sort(took);
    return took;
  }

  @Test
  void sataTakes64MbOfWritesAtTheSpeedOfItsLink() {
    assertThat(streamMs(WRITE, CAPACITY - GIB, 64)).isLessThan(64 * 2.0);
    streamMs(WRITE, CAPACITY - GIB + 64 * MIB, 64);
    assertThat(cachedBytes()).isBetween(64_000_000L, 66L * MIB);
  }

  @Test
  void sataWritesItsCacheOutWhenNoReadWaits() {
    streamMs(WRITE, 0, 48);
    assertThat(cachedBytes()).isGreaterThan(20L * MIB);
    assertThat(drive.next(nowNanos + 200 * MS)).isNull();
    assertThat(cachedBytes()).isZero();
  }

  @Test
  void sataServesReadsBeforeItsCachedWrites() {
    streamMs(WRITE, CAPACITY - GIB, 64);
    ms(READ, 0, 4096);
    long cached = cachedBytes();
    for (int i = 0; i < 100; i++) {
      assertThat(ms(READ, anywhere(), 4096)).isLessThan(24);
    }
    assertThat(cachedBytes()).isEqualTo(cached).isGreaterThan(45L * MIB);
  }

  @Test
  void aNearlyFullCacheMakesAReadWaitUnlessItHasPriority() {
    streamMs(WRITE, CAPACITY - GIB, 200);
    assertThat(ms(READ, 0, 4096)).isBetween(120.0, 200.0);
    assertThat(cachedBytes()).isBetween(46L * MIB, 48L * MIB);
    double totalMs = 0;
    for (int i = 0; i < 20; i++) {
      streamMs(WRITE, CAPACITY - 2 * GIB - i * 100L * MIB, 100);
      totalMs += ms(HIGH_READ, anywhere(), 4096);
    }
    assertThat(totalMs / 20).isLessThan(35);
  }

  @Test
  void sataReadsWhatItHasYetToWriteFromItsCache() {
    streamMs(WRITE, 9 * GIB, 32);
    assertThat(ms(READ, 9 * GIB + 31 * MIB, 4096)).isLessThan(0.1);
  }

  @Test
  void aFlushTakesAsLongAsTheCacheNeeds() {
    assertThat(ms(FLUSH, 0, 0)).isLessThan(0.1);
    streamMs(WRITE, 0, 64);
    double transferMs = cachedBytes() / 240e3;
    assertThat(ms(FLUSH, 0, 0)).isCloseTo(transferMs, withinPercentage(5)).isGreaterThan(100);
    assertThat(cachedBytes()).isZero();
    scatter(100);
    assertThat(ms(FLUSH, 0, 0)).isGreaterThan(300);
  }

  @ParameterizedTest
  @EnumSource(names = {"READ", "HIGH_READ"})
  void aFlushHoldsEveryReadEvenOfCachedData(Operation read) {
    scatter(100);
    ms(WRITE, GIB, 4096);
    drive.submit(1, FLUSH, 0, 0, nowNanos);
    drive.submit(2, read, GIB, 4096, nowNanos);
    Completion first = drive.next();
    assertThat(first.id()).isOne();
    assertThat(first.endNanos() - nowNanos).isGreaterThan(300 * MS);
  }

  @Test
  void sataReadsTwoTracksAheadWhileItIsIdle() {
    ms(READ, GIB, 4096);
    nowNanos += 100 * MS;
    assertThat(ms(READ, GIB + 3 * MIB, 4096)).isLessThan(0.1);
    assertThat(ms(READ, GIB + 6 * MIB, 4096)).isGreaterThan(5);
  }

  @Test
  void lookAheadKeepsAStreamOfSmallReadsAtFullSpeed() throws IOException {
    assertThat(new Work("read", 65_536, 1).mbPerSecond(SATA, 5)).isBetween(235.0, 240.0);
    assertThat(new Work("read", 65_536, 1).mbPerSecond(NO_CACHE, 5)).isLessThan(180);
  }

  @ParameterizedTest
  @EnumSource(names = {"SATA", "SATA_DRAIN", "NO_CACHE"})
  void theOuterZoneIsTwiceAsFastAsTheInner(DriveKind kind) throws IOException {
    use(kind);
    double outerMs = streamMs(READ, 0, 500);
    assertThat(500 * MIB / outerMs / 1e3).isCloseTo(240, withinPercentage(3));
    assertThat(streamMs(READ, CAPACITY - GIB, 500)).isCloseTo(2 * outerMs, withinPercentage(3));
  }

  @Test
  void priorityIsGoodAndNotPerfect() throws IOException {
    double[] high = besideADeepQueue(HIGH_READ, 20_000);
    use(SATA);
    double[] ordinary = besideADeepQueue(READ, 1000);
    // The command in service and one read of its own would never take over 48 ms.
    assertThat(high[high.length / 2]).isBetween(13.0, 25.0);
    assertThat(high[high.length - 2]).isBetween(50.0, 100.0);
    assertThat(ordinary[ordinary.length * 99 / 100]).isGreaterThan(500);
  }

  @Test
  void sataServes140To220RandomReadsASecondAtADepthOf32() throws IOException {
    assertThat(Work.randomReads(32).perSecond(SATA, 60)).isBetween(140.0, 220.0);
    assertThat(Work.randomReads(1).perSecond(SATA, 60)).isBetween(74.0, 82.0);
  }

  @ParameterizedTest
  @EnumSource(names = {"READ", "HIGH_READ"})
  void sataDrainEmptiesItsCacheBeforeARead(Operation read) throws IOException {
    use(SATA_DRAIN);
    assertThat(streamMs(WRITE, 0, 64)).isLessThan(64 * 2.0);
    double transferMs = cachedBytes() / 240e3;
    assertThat(ms(read, 9 * GIB, 4096)).isGreaterThan(transferMs).isGreaterThan(100);
    assertThat(cachedBytes()).isZero();
    assertThat(ms(read, 19 * GIB, 4096)).isLessThan(24);
  }

  @Test
  void withNoCacheAWriteWaitsForThePlatterAndALateOneLosesATurn() throws IOException {
    use(NO_CACHE);
    assertThat(ms(WRITE, 30 * GIB, 4096)).isGreaterThan(10);
    assertThat(ms(WRITE, 30 * GIB + 4096, 4096)).isCloseTo(TURN_MS, withinPercentage(2));
    assertThat(ms(FLUSH, 0, 0)).isLessThan(0.1);
    assertThat(new Work("write", MIB, 2).mbPerSecond(NO_CACHE, 5)).isBetween(235.0, 240.0);
  }

  @Test
  void withNoCacheAReadThatIsNotExactlyTheNextWaitsForItsSector() throws IOException {
    use(NO_CACHE);
    ms(READ, GIB, 4096);
    assertThat(ms(READ, GIB, 4096)).isCloseTo(TURN_MS, withinPercentage(2));
    assertThat(ms(READ, GIB + 8192, 4096)).isCloseTo(TURN_MS, withinPercentage(2));
    assertThat(ms(READ, GIB + 12_288, 4096)).isLessThan(0.1);
  }

  @Test
  void aStripeIsFourSpindlesThatOnlyADeepQueueKeepsSeeking() throws IOException {
    double one = Work.randomReads(1).perSecond(SATA, 60);
    assertThat(Work.randomReads(1).perSecond(STRIPE, 60)).isCloseTo(one, withinPercentage(5));
    assertThat(Work.randomReads(32).perSecond(STRIPE, 60)).isBetween(6 * one, 8 * one);
    assertThat(new Work("read", MIB, 4).mbPerSecond(STRIPE, 5)).isBetween(940.0, 960.0);
  }

  @Test
  void aStripeTakesNoNoticeOfPriority() throws IOException {
    use(STRIPE);
    random.setSeed(1);
    double[] high = besideADeepQueue(HIGH_READ, 100);
    use(STRIPE);
    random.setSeed(1);
    assertThat(besideADeepQueue(READ, 100)).isEqualTo(high);
  }

  @Test
  void theNetworkHasAFixedLatencyAndALimitOnSpeed() throws IOException {
    use(NETWORK);
    for (Operation operation : Arrays.asList(READ, HIGH_READ, WRITE)) {
      assertThat(ms(operation, anywhere(), 4000)).isEqualTo(4.01);
    }
    assertThat(Work.randomReads(32).perSecond(NETWORK, 1)).isGreaterThan(7500);
    assertThat(new Work("read", MIB, 1).mbPerSecond(NETWORK, 5)).isBetween(150.0, 160.0);
    assertThat(new Work("write", MIB, 32).mbPerSecond(NETWORK, 5)).isBetween(395.0, 400.0);
  }

  @Test
  void misuseIsRefused() {
    assertThatIllegalStateException().isThrownBy(drive::next);
    ms(READ, 0, 4096);
    assertThatIllegalArgumentException().isThrownBy(() -> drive.submit(0, READ, 0, 4096, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> ms(READ, CAPACITY, 4096));
    drive.close();
    assertThatIllegalStateException().isThrownBy(drive::counters);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DriveKind.named("sas"))
        .withMessageContaining("sata, sata-drain, no-cache, stripe, network");
  }
}
