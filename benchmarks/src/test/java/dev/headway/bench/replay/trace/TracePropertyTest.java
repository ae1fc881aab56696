package dev.headway.bench.replay.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class TracePropertyTest {
  @Property(tries = 100, seed = "1")
  void theSpoolSortsByTimeAndKeepsTheOrderOfTies(
      @ForAll List<@IntRange(min = -20, max = 20) Integer> times,
      @ForAll @IntRange(min = 1, max = 30) int runRecords)
      throws IOException {
    List<Arrival> expected = new ArrayList<>();
    List<Arrival> read = new ArrayList<>();
    try (Spool spool = new Spool(runRecords)) {
      for (int time : times) {
        spool.add(new Arrival(time, expected.size(), Operation.WRITE, 512, 8));
        expected.add(new Arrival(time, expected.size(), Operation.WRITE, 512, 8));
      }
      spool.flush();
      Arrivals arrivals = spool.open(false, arrival -> arrival);
      for (Arrival next = arrivals.next(); next != null; next = arrivals.next()) {
        read.add(next);
      }
    }
    expected.sort(Comparator.comparingLong(Arrival::timeNanos));
    assertThat(read).isEqualTo(expected);
  }

  @Provide
  Arbitrary<String> samples() {
    return Arbitraries.of(TraceTest.samples().toList());
  }

  @Property(tries = 1000, seed = "1")
  void damageAnywhereIsEitherHarmlessOrNamedByItsLine(
      @ForAll("samples") String sample,
      @ForAll @IntRange(max = 2000) int place,
      @ForAll @IntRange(max = 5) int cut,
      @ForAll
          @StringLength(max = 4)
          @Chars({'9', '0', '-', '.', ',', ';', '"', 'e', 'x', ' ', '\t', '\n', '#', '['})
          String put)
      throws IOException {
    int at = place % sample.length();
    String damaged = new StringBuilder(sample).replace(at, at + cut, put).toString();
    try (Spool spool = new Spool(Spool.RUN_RECORDS)) {
      TextTrace.read(new StringReader(damaged), new Recording(spool, null, Units.UNNAMED));
    } catch (UnreadableException e) {
      assertThat(e).hasMessageMatching("line \\d+: .+|.+ give --time-unit .+");
    }
  }
}
