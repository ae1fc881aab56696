package dev.headway.datanode.books;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.headway.client.ClientName;
import dev.headway.client.InnerTenant;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.share.TenantId;
import dev.headway.status.DataNodeStatus.Program;
import dev.headway.status.Figure;
import dev.headway.status.RecentTimes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final long MS = 1_000_000;

  private long nowNanos = -5 * MS;
  private final Ledger ledger = new Ledger(2, () -> nowNanos, work -> {});

  @Test
  void tenantsPastTheLimitAreSummedAndNoByteIsLost() {
    for (int i = 0; i < 1000; i++) {
      read("t" + i, 10);
    }
    read("other", 1);

    assertThat(bytesByTenant()).isEqualTo(Map.of("t0", 10L, "t1", 10L, "other", 9981L));
    assertThat(normal()).containsEntry(Figure.READ, 10_001L).containsEntry(Figure.WRITTEN, 0L);
  }

  @Test
  void theLongestIdleTenantMakesRoomAfterAMinuteAndAllAreForgottenInTheEnd() {
    read("busy", 1);
    read("idle", 1);
    nowNanos += Ledger.YIELD_NANOS;
    read("busy", 1);
    read("new", 5);
    read("late", 7);
    assertThat(bytesByTenant()).isEqualTo(Map.of("busy", 2L, "new", 5L, "other", 7L));

    nowNanos += Ledger.FORGET_NANOS;
    assertThat(bytesByTenant()).containsOnlyKeys("other");
  }

  @Test
  void percentilesAreOfTheLastMinuteAndTotalsForEver() {
    for (int i = 1; i <= 100; i++) {
      ledger.waited(Requesters.ofTenant("t"), i * MS);
    }
    nowNanos += 2 * RecentTimes.HALF_NANOS - 1;
    assertThat((Double) normal().get(Figure.WAIT_P50)).isCloseTo(0.050, withinPercentage(7));
    assertThat((Double) normal().get(Figure.WAIT_P99)).isCloseTo(0.099, withinPercentage(7));
    assertThat(normal()).doesNotContainKey(Figure.SERVICE_P50);

    nowNanos += 1;
    assertThat(normal()).doesNotContainKey(Figure.WAIT_P99).containsEntry(Figure.WAITED, 5.05);
  }

  @Test
  void aSlowReadNamesThoseWhoHadTheDiskMeanwhileByTheirTime() {
    Requester slow = Requesters.of("hbase", Tag.NONE.withPriority(Priority.HIGH));
    read("before", 1);
    long beganNanos = ++nowNanos;
    ledger.book(new Work(Requesters.ofTenant("small"), false, 4_000_000, MS, 20 * MS));
    for (int i = 0; i < 2; i++) {
      ledger.book(new Work(Requesters.ofTenant("a\n\"\033"), true, 1_000_000, MS, 40 * MS));
    }
    ledger.book(new Work(slow, false, 65_536, 30 * MS, 10 * MS));

    assertThat(
            new SlowRead(slow, 120 * MS, 90 * MS, ledger.since(beganNanos))
                .describe("blk_7", OutsideIo.NONE))
        .isEqualTo(
            "Slow high read: 120.0 ms (waiting 90.0 ms, disk 30.0 ms) for blk_7, tenant"
                + " \"user:hbase\". Meanwhile the disk served \"a\\u000a\\u0022\\u001b\" (normal,"
                + " 2.0 MB, 80.0 ms), \"small\" (normal, 4.0 MB, 20.0 ms).");
  }

  @Test
  void aSlowReadNamesWhatIsOutsideFirst() {
    Requester slow = Requesters.of("hbase", Tag.NONE.withPriority(Priority.HIGH));
    ledger.book(new Work(Requesters.ofTenant("etl"), false, 1_000_000, MS, 250 * MS));
    Program tar = new Program();
    tar.name = "t\nar";
    tar.pid = 12;
    tar.user = "root";
    tar.bytesPerSecond = 99_000_000L;
    OutsideIo outside = new OutsideIo(1, 1, 1, 120_000_000, true, List.of(tar));

    assertThat(new SlowRead(slow, 600 * MS, 0, ledger.since(nowNanos)).describe("blk_7", outside))
        .endsWith(
            "served \"outside\" (120.0 MB/s: \"t\\u000aar\" (pid 12, user \"root\", 99.0 MB/s)),"
                + " \"etl\" (normal, 1.0 MB, 250.0 ms).");
    assertThat(outside.isProblem()).isTrue();
    tar.givesWay = true;
    assertThat(outside.isProblem()).isFalse();
  }

  @Test
  void innerTenantsAreBookedApartAndInTheirTenant() {
    for (String user : new String[] {"alice", "bob", "alice", "late"}) {
      Tag tag = Tag.NONE.withTenant("hbase").withInner(new InnerTenant("", "orders", user));
      Requester requester =
          new Requester(ClientName.parse(ClientName.onTheWire("c", tag)), new byte[0], "");
      ledger.book(new Work(requester, false, 1, Work.UNTIMED, 0));
    }
    Map<String, Number> inner = new TreeMap<>();
    ledger
        .inner()
        .forEach(
            (work, of) -> inner.put(work.inner + " " + work.inner.user(), of.get(Figure.READ)));

    assertThat(bytesByTenant()).isEqualTo(Map.of("hbase", 4L));
    assertThat(inner)
        .isEqualTo(Map.of("table:orders alice", 2L, "table:orders bob", 1L, "other ", 1L));
  }

  @Test
  void onlySoMuchWorkIsRemembered() {
    for (int i = 0; i < 3 * Ledger.REMEMBERED; i++) {
      read("t", i);
    }
    assertThat(ledger.since(nowNanos))
        .hasSize(Ledger.REMEMBERED)
        .allMatch(work -> work.bytes >= 2 * Ledger.REMEMBERED);
  }

  private void read(String tenant, long bytes) {
    ledger.book(new Work(Requesters.ofTenant(tenant), false, bytes, Work.UNTIMED, 0));
  }

  private Map<Figure, Number> normal() {
    return ledger.priorities().get(Priority.NORMAL);
  }

  private Map<String, Number> bytesByTenant() {
    Map<String, Number> bytes = new TreeMap<>();
    for (Map.Entry<TenantId, Map<Figure, Number>> tenant : ledger.tenants().entrySet()) {
      bytes.put(tenant.getKey().name(), tenant.getValue().get(Figure.READ));
    }
    return bytes;
  }
}
