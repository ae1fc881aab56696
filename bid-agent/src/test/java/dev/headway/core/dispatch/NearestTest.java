package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.LIMITS;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.Head;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes on after an interruption. */
class NearestTest {
  private static final long GIB = 1L << 30;

  private final TestScheduler scheduler =
      new TestScheduler(
          LIMITS,
          new Shares(
              id -> id.name().equals("capped") ? new Share(1, 0, 0.05) : Share.DEFAULT, false),
          0);
  private long now;

  @Test
  void theNearestStreamGoesOn() {
    FakeStream low = streamAt("a", 0);
    FakeStream middle = streamAt("a", 50 * GIB);
    FakeStream high = streamAt("b", 100 * GIB);
    interruptAt(0);

    assertThat(List.of(interruptAt(99 * GIB), interruptAt(45 * GIB), interruptAt(GIB)))
        .containsExactly(high, middle, low);
  }

  @Test
  void withoutAddressesTheTurnGoesOn() {
    FakeStream first = streamAt("a", Head.NOWHERE);
    streamAt("a", Head.NOWHERE);
    assertThat(List.of(interruptAt(GIB), interruptAt(9 * GIB), interruptAt(Head.NOWHERE)))
        .containsOnly(first);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void aStreamFarFromAllReadsStillGetsItsPart(String tenant) {
    FakeStream near = streamAt("a", 0);
    FakeStream far = streamAt(tenant, 100 * GIB);
    for (int i = 0; i < 2000; i++) {
      interruptAt(GIB);
    }
    assertThat((double) far.taken / near.taken).isBetween(0.85, 1.15);
  }

  @Test
  void aCapHoldsForTheNearest() {
    FakeStream capped = streamAt("capped", 0);
    streamAt("a", 100 * GIB);
    for (int i = 0; i < 4000; i++) {
      interruptAt(GIB);
    }
    assertThat(capped.taken * 2.0 * MS / now).isBetween(0.04, 0.06);
  }

  @Test
  void scatteredRequestsThatWaitForATurnGoInOneSweep() {
    Request high = request(ServiceClass.HIGH_READ, 50 * GIB, () -> {});
    List<Long> order = new ArrayList<>();
    for (long place : new long[] {5, 70, 20, 90, 60}) {
      request(ServiceClass.LOW_WORK, place * GIB, () -> order.add(place));
    }
    scheduler.finish(high, now);

    // The first had the turn before the others came.
    assertThat(order).containsExactly(5L, 60L, 70L, 90L);
  }

  private FakeStream streamAt(String tenant, long address) {
    FakeStream stream =
        new FakeStream(FakeStream.tenant(tenant), Stream.Direction.READ, Long.MAX_VALUE, false);
    stream.address = address;
    scheduler.join(stream, now);
    return stream;
  }

  /** Returns the stream that goes on, and gives it a few chunks. */
  private FakeStream interruptAt(long address) {
    scheduler.finish(request(ServiceClass.HIGH_READ, address, () -> {}), now += 10 * MS);
    List<FakeStream> served = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      served.add(scheduler.nextChunk(now).stream());
      scheduler.finishChunk(now += 2 * MS);
    }
    return served.get(0);
  }

  private Request request(ServiceClass service, long address, Runnable onStart) {
    Request request = new Request(service, FakeStream.ANYONE, 4096, null, onStart);
    request.lieAt(address);
    scheduler.core.ask(request, now);
    return request;
  }
}
