package dev.headway.client.internal.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RouteTest {
  private static final List<String> ABC = List.of("a", "b", "c");

  private long nowNanos;
  private final KnownDisks known = new KnownDisks(() -> nowNanos);

  // What the DataNodes do. One that is in none of these says that its disk is well.
  private final Map<String, DiskState> states = new HashMap<>();
  private final Map<String, Duration> stock = new HashMap<>();
  private final Set<String> swallowing = new HashSet<>();

  @Test
  void onWellDisksEveryReadStaysAndNothingIsKept() {
    assertThat(read(ABC)).containsExactly("a");
    assertThat(new Route(known).isUsual()).isTrue();
  }

  @Test
  void readsGatherOnTheNextReplicaAndReturnAtOnce() {
    states.put("a", DiskState.slow(130));
    assertThat(read(ABC)).containsExactly("a", "b");
    assertThat(read(ABC)).containsExactly("a", "b");
    states.remove("a");
    assertThat(read(ABC)).containsExactly("a");
    assertThat(known.areAllWell()).isTrue();
  }

  @Test
  void whenAllAreAboutAsSlowTheUsualOneServes() {
    states.putAll(Map.of("a", DiskState.slow(150), "b", DiskState.slow(100)));
    states.put("c", DiskState.slow(90));
    assertThat(read(ABC)).containsExactly("a", "b", "c");
    assertThat(read(ABC)).containsExactly("a");
  }

  @Test
  void aSlowDiskServesRatherThanAStalledOne() {
    states.putAll(Map.of("a", DiskState.slow(150), "b", DiskState.STALLED));
    assertThat(read(List.of("a", "b"))).containsExactly("a", "b", "a");
    assertThat(read(List.of("a", "b"))).containsExactly("a");
  }

  @Test
  void aStockReplicaThatProvesNoFasterIsLeftAlone() {
    states.put("a", DiskState.slow(130));
    stock.put("b", Duration.ofMillis(500));
    assertThat(read(List.of("a", "b"))).containsExactly("a", "b");
    assertThat(read(List.of("a", "b"))).containsExactly("a");
  }

  @Test
  void aStockReplicaIsWaitedForOnceItIsKnown() {
    stock.put("a", Duration.ofMillis(10));
    read(ABC);
    assertThat(new Route(known).ask("a", ABC).isImpatient()).isFalse();
  }

  @Test
  void aSilentDiskIsTriedLessAndLessOften() {
    swallowing.add("a");
    int swallowed = 0;
    while (nowNanos < Duration.ofSeconds(100).toNanos()) {
      List<String> asked = read(ABC);
      assertThat(asked).endsWith("b");
      swallowed += asked.size() - 1;
      nowNanos += Duration.ofMillis(10).toNanos();
    }
    assertThat(swallowed).isBetween(6, 9);
    swallowing.clear();
    nowNanos += Duration.ofSeconds(16).toNanos();
    assertThat(read(ABC)).containsExactly("a");
  }

  @Test
  void onlyOneReadTriesASilentDiskAfterItsRest() {
    swallowing.add("a");
    read(ABC);
    nowNanos += Duration.ofSeconds(3).toNanos();
    assertThat(new Route(known).next(ABC)).isZero();
    assertThat(new Route(known).next(ABC)).isOne();
  }

  @Test
  void troubleThatNobodyMeetsAgainIsForgotten() {
    swallowing.add("a");
    read(ABC);
    assertThat(known.areAllWell()).isFalse();
    nowNanos += Duration.ofMinutes(2).toNanos();
    assertThat(known.areAllWell()).isTrue();
  }

  @Test
  void whateverTheDisksDoEachIsLeftAtMostOnceAndAWellOneIsFound() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      List<String> replicas = List.of("a", "b", "c", "d").subList(0, 1 + random.nextInt(4));
      String changed = replicas.get(random.nextInt(replicas.size()));
      states.remove(changed);
      swallowing.remove(changed);
      int fault = random.nextInt(4);
      if (fault == 0) {
        swallowing.add(changed);
      } else if (fault < 3) {
        states.put(changed, fault == 1 ? DiskState.STALLED : DiskState.slow(random.nextInt(900)));
      }
      boolean forgotten = random.nextBoolean();
      nowNanos += Duration.ofMillis(forgotten ? 20_000 : random.nextInt(500)).toNanos();

      List<String> asked = read(replicas);

      assertThat(asked.subList(0, asked.size() - 1)).doesNotHaveDuplicates();
      String last = asked.get(asked.size() - 1);
      if (forgotten && replicas.stream().anyMatch(this::isWell)) {
        assertThat(swallowing).doesNotContain(last);
        assertThat(states.getOrDefault(last, DiskState.WELL).isStalled()).isFalse();
      }
    }
  }

  private boolean isWell(String disk) {
    return !states.containsKey(disk) && !swallowing.contains(disk);
  }

  /** The replicas that one read asks. The last serves it, however long that takes. */
  private List<String> read(List<String> replicas) {
    Route route = new Route(known);
    List<String> asked = new ArrayList<>();
    while (asked.size() <= replicas.size()) {
      String disk = replicas.get(route.next(replicas));
      asked.add(disk);
      Route.Visit visit = route.ask(disk, replicas);
      DiskState state = states.getOrDefault(disk, DiskState.WELL);
      if (swallowing.contains(disk) && visit.isImpatient()) {
        nowNanos += Duration.ofSeconds(1).toNanos();
        visit.swallowed();
      } else if (visit.offer().leaves(state)) {
        visit.answered(state.declining());
      } else {
        visit.answered(stock.containsKey(disk) ? null : state);
        nowNanos += stock.getOrDefault(disk, Duration.ZERO).toNanos();
        visit.served();
        return asked;
      }
      visit.leave();
    }
    throw new AssertionError("no replica has served: " + asked);
  }
}
