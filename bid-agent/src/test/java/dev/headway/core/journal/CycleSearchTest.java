package dev.headway.core.journal;

import static dev.headway.core.journal.FakeDrive.MIB;
import static dev.headway.core.journal.FakeDrive.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CycleSearchTest {
  @Property(seed = "31", tries = 60)
  void findsTheWindowsAndTimesThoughTheHostStalls(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 32) int bufferMib) {
    Random random = new Random(seed);
    FakeDrive drive = new FakeDrive(random, (long) bufferMib * MIB);
    List<long[]> sequences = drive.sequences();
    for (long[] sequence : sequences) {
      for (int i = 0; i < 40; i++) {
        sequence[random.nextInt(sequence.length)] += MS;
      }
    }
    sequences.get(0)[random.nextInt(2048)] = 100 * MS;
    sequences.get(1)[random.nextInt(2048)] = 9 * MS;

    WriteCycle cycle = CycleSearch.in(sequences).orElseThrow();

    assertThat(cycle.fastBytes).isCloseTo(drive.fastBytes, withinPercentage(3));
    assertThat(cycle.middleBytes).isCloseTo(drive.middleBytes, withinPercentage(4));
    assertThat(cycle.fastNanos).isCloseTo(189_000, withinPercentage(5));
    assertThat(cycle.middleNanos).isCloseTo(274_000, withinPercentage(5));
    assertThat(cycle.slowNanos).isCloseTo(drive.slowNanos, withinPercentage(10));
  }

  @Property(seed = "32", tries = 100)
  void stallsAtRandomAreNoCycle(@ForAll long seed, @ForAll @IntRange(max = 400) int stalls) {
    Random random = new Random(seed);
    List<long[]> sequences = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      long[] nanos = random.longs(2048, 300_000, 400_000).toArray();
      random.ints(stalls, 0, nanos.length).forEach(write -> nanos[write] = 12 * MS);
      sequences.add(nanos);
    }
    assertThat(CycleSearch.in(sequences)).isEmpty();
  }

  @Example
  void tooFewWritesAreNoCycle() {
    assertThat(CycleSearch.in(List.of())).isEmpty();
    assertThat(CycleSearch.in(List.of(new long[0], new long[] {1, 12 * MS}))).isEmpty();
    assertThat(CycleSearch.in(new FakeDrive(new Random(1), 256L * MIB).sequences())).isEmpty();
  }
}
