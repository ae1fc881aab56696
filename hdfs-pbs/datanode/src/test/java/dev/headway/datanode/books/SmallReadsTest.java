package dev.headway.datanode.books;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.client.Priority;
import dev.headway.core.share.TenantId;
import dev.headway.status.Figure;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SmallReadsTest {
  private static final long MS = 1_000_000;
  private static final long MIB = 1 << 20;
  private static final long BYTES = 65_536;

  private long nowNanos;
  private long diskRead;
  private long diskWritten;
  private final Ledger ledger = new Ledger(5, () -> nowNanos, work -> {});
  private final SmallReads reads = ledger.smallReads();

  @Test
  void readsBesideStreamsAreSetAgainstThoseThatHadTheDiskFree() {
    for (int i = 0; i < SmallReads.LEAST_FREE_READS; i++) {
      assertThat(reads.figures()).doesNotContainKey(Figure.FREE_P50);
      read(10, () -> {});
    }
    nowNanos += 120_000 * MS;
    for (int i = 0; i < 30; i++) {
      read(400, () -> List.of("etl", "etl", "etl", "web").forEach(who -> book(who, false)));
    }

    assertThat(figure(Figure.SMALL_READS)).isEqualTo(30);
    assertThat(figure(Figure.SMALL_BESIDE_BULK)).isEqualTo(30);
    assertThat(figure(Figure.SMALL_P50)).isCloseTo(0.4, within(0.03));
    assertThat(figure(Figure.FREE_P95)).isCloseTo(0.01, within(0.001));
    assertThat(reads.inTheWay().get(new TenantId("etl", "alice"))).isCloseTo(0.75, within(1e-9));
    nowNanos += 120_000 * MS;
    assertThat(figure(Figure.SMALL_READS)).isZero();
    assertThat(reads.inTheWay()).isEmpty();
  }

  @Test
  void aLateWriteOutIsItsWritersAndOtherProgramsAreNobodys() {
    book("loader", true);
    nowNanos += 30_000 * MS;
    read(10, () -> {});
    assertThat(figure(Figure.SMALL_BESIDE_BULK)).isZero();

    read(300, () -> diskRead += 8 * MIB);
    assertThat(reads.inTheWay()).isEmpty();
    read(300, () -> diskWritten += MIB);

    assertThat(figure(Figure.SMALL_BESIDE_BULK)).isEqualTo(2);
    assertThat(reads.inTheWay()).containsOnlyKeys(new TenantId("loader", "alice"));
  }

  @Test
  void smallReadsAreNotInEachOthersWayAndLuckyOnesAreNotFree() {
    List<SmallReads.Begun> queued =
        Stream.generate(() -> reads.begin(BYTES, 0, 0)).limit(19).toList();
    diskRead = 19 * 2 * BYTES;
    queued.forEach(each -> reads.end(each, 100 * MS, diskRead, 0));
    assertThat(figure(Figure.SMALL_BESIDE_BULK)).isZero();

    read(300, () -> diskRead += 8 * MIB);
    read(1, () -> {});
    assertThat(reads.figures()).doesNotContainKey(Figure.FREE_P50);
  }

  @Test
  void aNewModeHasNothingOfTheOldOneNorOfWhatBeganInIt() {
    Requester who = Requesters.ofTenant("etl");
    read(400, () -> book("etl", false));
    ledger.restart();
    nowNanos += 50 * MS;
    ledger.waited(who, 900 * MS);
    ledger.book(new Work(who, false, BYTES, 900 * MS, 0));
    assertThat(ledger.tenants()).isEmpty();
    assertThat(ledger.smallReads().figures()).containsEntry(Figure.SMALL_READS, 0L);

    Stream.of(10, 11, 50).forEach(ms -> ledger.book(new Work(who, false, BYTES, ms * MS, 0)));
    Buckets times = ledger.priorityHistograms().get(Priority.NORMAL).services;
    assertThat(Stream.of(5, 10, 15, 50).map(times::countUpTo)).containsExactly(0L, 1L, 2L, 3L);
    assertThat(times.sumNanos()).isEqualTo(71 * MS);
  }

  private void read(long millis, Runnable meanwhile) {
    SmallReads.Begun begun = reads.begin(BYTES, diskRead, diskWritten);
    nowNanos += millis * MS;
    meanwhile.run();
    diskRead += BYTES;
    reads.end(begun, millis * MS, diskRead, diskWritten);
  }

  private void book(String tenant, boolean isWrite) {
    ledger.book(new Work(Requesters.ofTenant(tenant), isWrite, MIB, Work.UNTIMED, 0));
  }

  private double figure(Figure figure) {
    return reads.figures().get(figure).doubleValue();
  }
}
