package dev.headway.core.dispatch;

import static dev.headway.core.dispatch.TestScheduler.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.core.share.Ladder;
import dev.headway.core.share.Ranks;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RankedSharesTest {
  private static final long CHUNK_NANOS = 3 * MS / 2;

  private final Map<String, Share> rules = new HashMap<>();
  private final Shares shares =
      new Shares(id -> rules.getOrDefault(id.name(), Share.DEFAULT), false);
  private final TestScheduler disk = new TestScheduler(0);
  private final List<FakeStream> streams = new ArrayList<>();
  private long now;

  @ParameterizedTest
  @EnumSource(Ladder.class)
  void anyNumberOfJobsDivideTheWholeInOrder(Ladder ladder) {
    for (int n = 1; n <= 200; n++) {
      int jobs = n;
      double[] parts =
          IntStream.range(0, jobs).mapToDouble(r -> -ladder.fraction(r, jobs)).toArray();
      assertThat(Arrays.stream(parts).sum()).isCloseTo(-1, within(1e-9));
      assertThat(parts).isSorted();
      assertThat(parts[jobs - 1]).isNegative();
    }
  }

  @Test
  void thePapersSharesAreHandedOnAsJobsEnd() {
    rank(Ladder.PAPER, "short", "middle", "long");
    job("long");
    job("middle");
    FakeStream first = job("short");
    assertPercents(10, 20, 70);

    first.left = 0;
    assertPercents(10, 90, 0);
  }

  @Test
  void aNewOrderActsAtOnceWhateverTheLastJobOwed() {
    rank(Ladder.STEEP, "a", "b", "c");
    job("a");
    job("b");
    job("c");
    assertPercents(97, 3, 0);

    rank(Ladder.STEEP, "c", "b", "a");
    run(500);
    assertThat(run(2_000)[2]).isGreaterThan(90);
  }

  @Test
  void jobsTogetherGetNoMoreAndNoLessBesideOtherTenants() {
    rules.put("hbase", new Share(2, 0, 1));
    rank(Ladder.STEEP, "elsewhere", "short", "long");
    stream(new TenantId("hbase", ""));
    job("short");
    job("long");
    assertPercents(50, 48.5, 1.5);
  }

  @Test
  void jobsUnderDifferentRulesKeepTheirWeights() {
    rules.put("alice1", new Share(1, 0, 1, "user:alice"));
    rules.put("alice2", new Share(1, 0, 1, "user:alice"));
    rules.put("bob", new Share(1, 0, 1, "user:bob"));
    rank(Ladder.PAPER, "alice1", "alice2", "bob");
    job("alice1");
    job("alice2");
    job("bob");
    assertPercents(60, 6.7, 33.3);
  }

  @Test
  void aFloorAndACapHoldWhateverTheRank() {
    rules.put("first", new Share(1, 0.2, 0.5, "*"));
    rules.put("second", new Share(1, 0.2, 0.5, "*"));
    rules.put("third", new Share(1, 0.2, 0.5, "*"));
    rank(Ladder.STEEP, "first", "second", "third");
    job("first");
    job("second");
    job("third");
    assertPercents(50, 30, 20);
  }

  @Test
  void aNamedTenantsJobsDivideItsTurnsAndLeaveItsOtherClientsTheirs() {
    rank(Ladder.PAPER, "short", "long");
    stream(new TenantId("other", ""));
    stream(new TenantId("etl", "", "long"));
    stream(new TenantId("etl", "", "short"));
    stream(new TenantId("etl", ""));
    assertPercents(50, 3.3, 30, 16.7);
  }

  @Test
  void aHighReadGoesAtOnceForTheLastJobToo() {
    rank(Ladder.STEEP, "short", "long");
    job("short");
    FakeStream last = job("long");
    run(10_000);
    assertThat(disk.ask(ServiceClass.HIGH_READ, last.tenant(), 0, 4096, () -> {}, now).isStarted())
        .isTrue();
  }

  @Test
  void turningRanksOffGivesEqualSharesAgain() {
    rank(Ladder.STEEP, "short", "long");
    job("short");
    job("long");
    run(10_000);
    rank(Ladder.EQUAL, "short", "long");
    assertPercents(50, 50);
  }

  private void rank(Ladder ladder, String... order) {
    disk.configure(shares, now);
    disk.core.rankJobs(new Ranks(ladder, List.of(order)), now);
  }

  private FakeStream job(String name) {
    return stream(new TenantId(name, "", name));
  }

  private FakeStream stream(TenantId tenant) {
    FakeStream stream = new FakeStream(tenant, Stream.Direction.READ, Long.MAX_VALUE, false);
    streams.add(stream);
    disk.join(stream, now);
    return stream;
  }

  private void assertPercents(double... wanted) {
    assertThat(run(120_000)).containsExactly(wanted, within(1.0));
  }

  /** Each stream's percentage of the time. */
  private double[] run(long millis) {
    streams.forEach(stream -> stream.taken = 0);
    for (long end = now + millis * MS; now < end; ) {
      boolean busy = disk.nextChunk(now) != null;
      now += CHUNK_NANOS;
      if (busy) {
        disk.finishChunk(now);
      }
    }
    return streams.stream()
        .mapToDouble(s -> 100.0 * s.taken * CHUNK_NANOS / (millis * MS))
        .toArray();
  }
}
