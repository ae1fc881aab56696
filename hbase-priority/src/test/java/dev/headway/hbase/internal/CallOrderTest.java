package dev.headway.hbase.internal;

import static dev.headway.hbase.internal.CallKind.BULK;
import static dev.headway.hbase.internal.CallKind.HIGH;
import static dev.headway.hbase.internal.CallKind.HIGH_SCAN;
import static dev.headway.hbase.internal.CallKind.NORMAL;
import static dev.headway.hbase.internal.CallKind.SCAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.hbase.internal.CallOrder.Ticket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CallOrderTest {
  private static final long SECOND = 1_000_000_000;
  private static final long PATIENCE = 30 * SECOND;

  private record Call(String tenant, long arrivedNanos, long patienceNanos) {}

  /** Handlers whose calls end when a test says so. The clock wraps round within seconds. */
  private static final class Pool {
    final List<Ticket<Call>> running = new ArrayList<>();
    final List<Ticket<Call>> held = new ArrayList<>();
    final CallOrder<Call> order;
    long now = Long.MAX_VALUE - 5 * SECOND;

    Pool(int handlers) {
      order = new CallOrder<>(handlers, now);
    }

    Pool add(int count, CallKind kind, String tenant) {
      IntStream.range(0, count).forEach(i -> add(kind, tenant, PATIENCE));
      return this;
    }

    void add(CallKind kind, String tenant, long patience) {
      Ticket<Call> ticket = new Ticket<>(new Call(tenant, now, patience), kind, tenant);
      if (order.tryStart(ticket, now)) {
        running.add(ticket);
      } else {
        order.hold(ticket, patience, now);
        held.add(ticket);
      }
    }

    /** A call that has come and gone. */
    Pool saw(CallKind kind, String tenant) {
      add(1, kind, tenant).finish(running.size() - 1);
      return this;
    }

    List<Ticket<Call>> finish(int index) {
      order.finish(running.remove(index));
      return pass(0);
    }

    List<Ticket<Call>> pass(long nanos) {
      now += nanos;
      List<Ticket<Call>> released = new ArrayList<>();
      for (Ticket<Call> next = order.next(now); next != null; next = order.next(now)) {
        assertThat(held.remove(next)).as("it was held, and goes once").isTrue();
        released.add(next);
      }
      running.addAll(released);
      return released;
    }

    /** Each call that ends is followed by another like it, as from a client's thread. */
    void cycle(int calls) {
      for (int i = 0; i < calls; i++) {
        Ticket<Call> oldest = running.get(0);
        finish(0);
        add(1, oldest.kind, oldest.call.tenant);
      }
    }

    long count(CallKind kind) {
      return running.stream().filter(ticket -> ticket.kind == kind).count();
    }

    long count(String tenant) {
      return running.stream().filter(ticket -> ticket.call.tenant.equals(tenant)).count();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIGH_SCAN", "SCAN", "BULK"})
  void scansLeaveHandlersEvenForTheFirstHighCall(CallKind kind) {
    Pool pool = new Pool(30).add(40, kind, "job").add(3, HIGH, "web");

    assertThat(pool.count(kind)).isEqualTo(27);
    assertThat(pool.count(HIGH)).isEqualTo(3);
  }

  @Test
  void bulkLeavesAThirdWhileThereAreGetsAndTakesItBackLater() {
    Pool pool = new Pool(30).saw(NORMAL, "web");
    IntStream.range(0, 40).forEach(i -> pool.add(BULK, "job", 4 * CallOrder.LATELY_NANOS));
    assertThat(pool.count(BULK)).isEqualTo(20);

    pool.pass(CallOrder.LATELY_NANOS);

    assertThat(pool.count(BULK)).isEqualTo(27);
  }

  @Test
  void normalCallsAreLeftToHBaseUntilOneIsHigh() {
    assertThat(new Pool(30).add(500, NORMAL, "web").held).isEmpty();
    assertThat(new Pool(30).saw(HIGH, "web").add(500, NORMAL, "web").running).hasSize(27);
  }

  @Test
  void heldCallsGoByRankAndThenByAge() {
    Pool pool = new Pool(1).add(1, HIGH, "a");
    List.of(BULK, SCAN, NORMAL, HIGH, HIGH_SCAN).forEach(kind -> pool.add(1, kind, "a"));

    assertThat(IntStream.range(0, 5).mapToObj(i -> pool.finish(0).get(0).kind))
        .containsExactly(HIGH, HIGH_SCAN, SCAN, NORMAL, BULK);
  }

  @Test
  void tenantsShareTheHandlersHoweverManyThreadsEachHas() {
    Pool pool = new Pool(30).add(200, HIGH, "a").add(20, HIGH, "b");

    pool.cycle(100);

    assertThat(pool.count("b")).isEqualTo(15);
  }

  @Test
  void aFloodOfHighLeavesHandlersOnlyIfThereIsAnotherTenant() {
    assertThat(new Pool(30).add(64, HIGH, "flood").running).hasSize(30);
    assertThat(new Pool(30).saw(HIGH, "web").add(64, HIGH, "flood").running).hasSize(27);
  }

  @Test
  void everyKindKeepsAFloorBesideAFloodOfHigh() {
    Pool pool = new Pool(30).add(100, HIGH, "a").add(9, NORMAL, "b").add(9, BULK, "c");

    pool.cycle(100);

    assertThat(List.of(pool.count(HIGH), pool.count(NORMAL), pool.count(BULK)))
        .containsExactly(26L, 2L, 2L);
  }

  @Test
  void aLateCallLeavesHandlersForHighAndADueOneGoesAnyway() {
    Pool pool = new Pool(30).saw(HIGH, "web").add(40, BULK, "job");

    assertThat(pool.pass(PATIENCE / 2 - 1)).isEmpty();
    assertThat(pool.pass(1)).hasSize(7);
    assertThat(pool.pass(PATIENCE / 2)).hasSize(13);
  }

  @Test
  void noCallIsLostOrHeldPastItsPatience() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Pool pool = new Pool(1 + random.nextInt(40));
      for (int step = 0; step < 400; step++) {
        act(pool, random, (1 + random.nextInt(30)) * SECOND);
        pool.pass(random.nextInt(200) * 1_000_000L);
        assertThat(pool.held)
            .as("seed %d", seed)
            .allMatch(ticket -> pool.now - ticket.call.arrivedNanos < ticket.call.patienceNanos);
        assertThat(pool.order.held()).isEqualTo(pool.held.size());
      }
      while (!pool.running.isEmpty()) {
        pool.finish(0);
      }
      assertThat(pool.held).as("seed %d", seed).isEmpty();
    }
  }

  @Test
  void othersNeverHoldAllHandlersAndHighWaitsOnlyForHigh() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      int handlers = 2 + random.nextInt(40);
      Pool pool = new Pool(handlers).saw(HIGH, "0");
      for (int step = 0; step < 400; step++) {
        act(pool, random, PATIENCE);
        assertThat(pool.running.size()).as("seed %d", seed).isLessThanOrEqualTo(handlers);
        assertThat(pool.running.size() - pool.count(HIGH)).as("seed %d", seed).isLessThan(handlers);
        assertThat(pool.order.held(HIGH) == 0 || pool.count(HIGH) > 0).as("seed %d", seed).isTrue();
      }
    }
  }

  private static void act(Pool pool, Random random, long patience) {
    if (pool.running.isEmpty() || random.nextInt(5) < 3) {
      CallKind kind = CallKind.values()[random.nextInt(CallKind.values().length)];
      pool.add(kind, "" + random.nextInt(3), patience);
    } else {
      pool.finish(random.nextInt(pool.running.size()));
    }
  }
}
