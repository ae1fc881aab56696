package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.Stream.Direction.READ;
import static dev.headway.core.dispatch.Stream.Direction.WRITE;
import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.DiskCosts;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** BID's timers and order. */
class GatheringTest {
  private final TestScheduler scheduler = new TestScheduler(0);

  @ParameterizedTest
  @CsvSource({"READ, 5, 20", "READ, 50, 200", "WRITE, 5, 1000", "WRITE, 500, 2000"})
  void aQueueIsMarkedOnceItFallsSilentForLongerThanItsGapsExplain(
      Stream.Direction direction, long gapMs, long silenceMs) {
    FakeStream stream = FakeStream.gathering(direction);
    for (int i = -4; i < 0; i++) {
      scheduler.join(stream, (i + 4) * gapMs * MS);
    }
    long last = 4 * gapMs * MS;
    arrive(stream, last);
    assertThat(scheduler.sleepNanos()).isEqualTo(silenceMs * MS);
    assertThat(scheduler.nextChunk(last + silenceMs * MS - 1)).isNull();
    assertThat(scheduler.nextChunk(last + silenceMs * MS)).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({"READ, 500", "WRITE, 5000"})
  void aQueueThatNeverFallsSilentIsMarkedAtItsDeadline(Stream.Direction direction, long millis) {
    FakeStream stream = FakeStream.gathering(direction);
    for (long now = 0; now < millis * MS; now += MS) {
      arrive(stream, now);
      assertThat(scheduler.nextChunk(now)).isNull();
    }
    assertThat(scheduler.nextChunk(millis * MS)).isNotNull();
  }

  @Test
  void wholeQueuesGoInTheOrderOfTheirMarking() {
    FakeStream writer = FakeStream.gathering(WRITE);
    FakeStream late = FakeStream.gathering(READ);
    FakeStream early = FakeStream.gathering(READ);
    arrive(writer, 0);
    arrive(late, 0);
    arrive(early, 0);
    arrive(early, MS / 2);
    arrive(late, MS);
    arrive(writer, MS);

    List<FakeStream> order = new ArrayList<>();
    for (long now = 2_000 * MS; order.size() < 6; now += MS) {
      var chunk = scheduler.nextChunk(now);
      if (chunk != null) {
        order.add(chunk.stream());
        scheduler.finishChunk(now);
      }
    }
    assertThat(order).containsExactly(early, early, late, late, writer, writer);
  }

  @Test
  void aQuickReaderKeepsTheDiskThroughAGapButAStalledOneLosesItWithinASeeksTime() {
    FakeStream quick = new FakeStream(0, false);
    FakeStream other = FakeStream.endless();
    long now = 0;
    arrive(quick, now);
    scheduler.join(other, now);
    for (int i = 0; i < 3; i++) {
      assertThat(scheduler.nextChunk(now).stream()).isSameAs(quick);
      arrive(quick, now += MS);
      scheduler.finishChunk(now);
    }
    assertThat(scheduler.nextChunk(now).stream()).isSameAs(quick);
    scheduler.finishChunk(now);
    assertThat(scheduler.nextChunk(now)).isNull();
    arrive(quick, now += MS);
    assertThat(scheduler.core.hasChunk()).isTrue();
    assertThat(scheduler.nextChunk(now).stream()).isSameAs(quick);
    scheduler.finishChunk(now);

    assertThat(scheduler.nextChunk(now)).isNull();
    assertThat(scheduler.sleepNanos()).isEqualTo(4 * MS);
    assertThat(scheduler.nextChunk(now + 4 * MS).stream()).isSameAs(other);
  }

  @Test
  void aReaderThatTricklesCannotKeepTheDiskIdle() {
    FakeStream slow = new FakeStream(0, false);
    FakeStream other = FakeStream.endless();
    for (long now = 0; now < 20 * MS; now += 4 * MS) {
      scheduler.join(slow, now);
    }
    long now = 20 * MS;
    arrive(slow, now);
    scheduler.join(other, now);
    for (; other.taken == 0; now += MS) {
      if (now % (4 * MS) == 0) {
        arrive(slow, now);
      }
      if (scheduler.nextChunk(now) != null) {
        scheduler.finishChunk(now);
      }
    }
    assertThat(slow.taken).isGreaterThan(2);
    assertThat(now - 20 * MS).isLessThan(2 * DiskCosts.TYPICAL.positioningNanos());
  }

  private void arrive(FakeStream stream, long now) {
    stream.left++;
    scheduler.join(stream, now);
  }
}
