package dev.headway.core.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.health.WorkMeter.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The meter and the judge together, on disks that serve one command at a time. */
class DiskHealthTest {
  private static final long MILLI = 1_000_000;
  private static final long SECOND = 1000 * MILLI;
  private static final int KIB = 1 << 10;

  private final List<DiskHealth> node = new ArrayList<>();

  static LongStream seeds() {
    return LongStream.range(0, 20);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noMixOfWorkMakesAWellDiskSlow(long seed) {
    Random random = new Random(seed);
    Disk disk = new Disk(seed, 30 + random.nextInt(240));
    List<Consumer<Disk>> loads =
        List.of(
            Disk::get,
            Disk::stream,
            Disk::getBesideStream,
            Disk::getBehindOthersStream,
            Disk::getBehindOthersSeeks,
            Disk::streamOnBusyCores,
            Disk::writeAndFlush,
            idle -> idle.pass(SECOND));
    for (int i = 0; i < 100; i++) {
      disk.run(1 + random.nextInt(20), loads.get(random.nextInt(loads.size())));
    }
    assertThat(disk.wasBad).isFalse();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aTenfoldSlowDiskIsFoundWithinSecondsAndRecoversByItsProbes(long seed) {
    Disk disk = new Disk(seed, 180);
    List<Consumer<Disk>> loads = List.of(Disk::get, Disk::stream, Disk::getBesideStream);
    Consumer<Disk> load = loads.get((int) seed % loads.size());
    disk.run(10, load);
    disk.factor = 10;
    disk.run(3, load);
    assertThat(disk.condition.isSlow()).isTrue();
    assertThat(disk.condition.readNanos()).isBetween(60 * MILLI, 250 * MILLI);

    disk.run(900, Disk::probeIfWanted);
    disk.run(900, load);
    assertThat(disk.recoveries).as("it never gets used to the slowness").isZero();

    disk.factor = 1;
    disk.run(5, Disk::probeIfWanted);
    assertThat(disk.condition.isBad()).isFalse();
  }

  @Test
  void othersStreamsDoNotMakeASlowDiskLookRecovered() {
    Disk disk = slowDisk();
    disk.run(60, Disk::getBehindOthersStream);
    assertThat(disk.recoveries).isZero();
  }

  @Test
  void aSlowDiskWithNothingToReadIsTriedAgain() {
    Disk disk = slowDisk();
    disk.pass(290 * SECOND);
    assertThat(disk.condition.isSlow()).isTrue();
    disk.pass(20 * SECOND);
    assertThat(disk.condition.isSlow()).isFalse();
  }

  @Test
  void aDiskThatWasAlwaysSlowIsFoundByItsSiblings() {
    Disk poor = new Disk(1, 20);
    poor.run(60, Disk::stream);
    assertThat(poor.wasBad).isFalse();

    Disk sibling = new Disk(2, 180);
    sibling.run(5, Disk::stream);
    poor.run(2, Disk::stream);
    sibling.run(60, Disk::stream);
    assertThat(poor.condition.isSlow()).isTrue();
    assertThat(sibling.wasBad).isFalse();
  }

  @Test
  void seeksThatNoWellDiskHasNeedNoHistory() {
    Disk disk = new Disk(1, 180);
    disk.factor = 10;
    disk.run(4, Disk::get);
    assertThat(disk.condition.isSlow()).isTrue();
  }

  @Test
  void aDiskThatEndsNothingStallsAndThenIsFrozen() {
    Disk disk = new Disk(1, 180);
    disk.run(5, Disk::get);
    long beganNanos = disk.nowNanos;
    disk.meter.begin(Kind.URGENT);
    disk.pass(SECOND);
    assertThat(disk.condition.isStalled()).isTrue();
    assertThat(disk.condition.isBad()).isFalse();

    // Work that needs no disk is no sign of life.
    disk.run(3, Disk::cachedRead);
    assertThat(disk.condition.isFrozen()).isTrue();

    disk.meter.end(Kind.URGENT, null, 64 * KIB, beganNanos, disk.nowNanos);
    disk.run(1, Disk::get);
    assertThat(disk.condition.isStalled()).isFalse();
    disk.run(2, Disk::get);
    assertThat(disk.condition.isBad()).isFalse();
  }

  @Test
  void workThatIsStuckAboveAnIdleDiskIsNoStall() {
    Disk disk = new Disk(1, 180);
    disk.meter.begin(Kind.ORDINARY);
    disk.pass(10 * SECOND);
    assertThat(disk.condition.isStalled()).isFalse();
    disk.inFlight = 1;
    disk.pass(SECOND);
    assertThat(disk.condition.isStalled()).isTrue();
  }

  private Disk slowDisk() {
    Disk disk = new Disk(1, 180);
    disk.run(10, Disk::getBesideStream);
    disk.factor = 10;
    disk.run(4, Disk::getBesideStream);
    assertThat(disk.condition.isSlow()).isTrue();
    return disk;
  }

  /** A disk with the kernel's counts of it, and a clock of its own. */
  private final class Disk {
    final WorkMeter meter = new WorkMeter();
    final DiskHealth health = new DiskHealth();
    final Random random;
    final double byteNanos;
    Condition condition = Condition.WELL;
    boolean wasBad;
    int recoveries;
    int factor = 1;
    long nowNanos;
    long inFlight;
    private long requests;
    private long bytes;
    private long busyNanos;
    private long lookAtNanos;

    Disk(long seed, int megabytesPerSecond) {
      random = new Random(seed);
      byteNanos = 1000.0 / megabytesPerSecond;
      node.add(health);
    }

    void run(int seconds, Consumer<Disk> load) {
      for (long endNanos = nowNanos + seconds * SECOND; nowNanos < endNanos; ) {
        load.accept(this);
      }
    }

    void get() {
      own(Kind.URGENT, null, 64 * KIB, () -> command(true, 64 * KIB));
      pass(random.nextInt(50) * MILLI);
    }

    void cachedRead() {
      own(Kind.URGENT, null, 64 * KIB, () -> pass(MILLI / 20));
      pass(20 * MILLI);
    }

    void stream() {
      Object stream = new Object();
      for (int i = 0; i < 20; i++) {
        boolean seeks = i == 0;
        own(Kind.ORDINARY, stream, 256 * KIB, () -> command(seeks, 256 * KIB));
      }
    }

    void getBesideStream() {
      own(Kind.URGENT, null, 64 * KIB, () -> command(true, 64 * KIB));
      stream();
    }

    void getBehindOthersStream() {
      getBehind(100, () -> command(false, 128 * KIB));
    }

    void getBehindOthersSeeks() {
      int size = 4 * KIB << random.nextInt(8);
      getBehind(30, () -> command(true, size));
    }

    private void getBehind(int commands, Runnable other) {
      own(
          Kind.URGENT,
          null,
          64 * KIB,
          () -> {
            for (int i = 0; i < commands; i++) {
              other.run();
            }
            command(true, 64 * KIB);
          });
    }

    void streamOnBusyCores() {
      own(
          Kind.ORDINARY,
          this,
          256 * KIB,
          () -> {
            command(false, 256 * KIB);
            pass(30 * MILLI);
          });
    }

    /** The drive's cache takes the writes at once, and the flush pays for them. */
    void writeAndFlush() {
      for (int i = 0; i < 64; i++) {
        own(Kind.ORDINARY, this, 512 * KIB, () -> serve(MILLI, 512 * KIB));
      }
      own(Kind.SYNC, null, 0, () -> serve((long) (64 * 512 * KIB * byteNanos), 0));
    }

    void probeIfWanted() {
      if (health.wantsProbe()) {
        own(Kind.ORDINARY, null, health.probeBytes(), () -> command(true, health.probeBytes()));
      }
      pass(lookAtNanos - nowNanos);
    }

    private void own(Kind kind, Object stream, long workBytes, Runnable io) {
      long beganNanos = nowNanos;
      meter.begin(kind);
      io.run();
      meter.end(kind, stream, workBytes, beganNanos, nowNanos);
    }

    private void command(boolean seeks, long size) {
      long seekNanos = seeks ? (4 + random.nextInt(17)) * MILLI : 0;
      serve(seekNanos + (long) (size * byteNanos), size);
    }

    private void serve(long nanos, long size) {
      inFlight++;
      pass(factor * nanos);
      inFlight--;
      requests++;
      bytes += size;
    }

    void pass(long nanos) {
      long endNanos = nowNanos + nanos;
      for (; lookAtNanos <= endNanos; lookAtNanos += DiskHealth.LOOK.toNanos()) {
        moveTo(lookAtNanos);
        Sample sample = meter.look(new WorkMeter.Counts(requests, bytes, busyNanos, inFlight));
        Condition next = health.look(sample, meter.stillLooks(), node);
        recoveries += condition.isBad() && !next.isBad() ? 1 : 0;
        wasBad |= next.isBad();
        condition = next;
      }
      moveTo(endNanos);
    }

    private void moveTo(long timeNanos) {
      busyNanos += inFlight > 0 ? timeNanos - nowNanos : 0;
      nowNanos = timeNanos;
    }
  }
}
