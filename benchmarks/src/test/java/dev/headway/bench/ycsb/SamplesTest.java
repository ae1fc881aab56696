package dev.headway.bench.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SamplesTest {
  @Test
  void takesLatencyFromTheIntendedStartAndCountsFailures() throws IOException {
    String file =
        """
        READ latency raw data: op, timestamp(ms), latency(us)
        READ,1030,5
        Intended-READ latency raw data: op, timestamp(ms), latency(us)
        Intended-READ,1030,30000
        Intended-READ,1200,10000
        Intended-CLEANUP,1300,1
        READ-FAILED,1250,7
        Intended-READ-FAILED,1250,7
        """;

    Samples samples = Samples.parse(file.lines().toList());

    assertThat(samples).isEqualTo(new Samples(List.of(10.0, 30.0), 1, 5));
    assertThat(samples.meanMs()).isEqualTo(20);
  }

  @Test
  void refusesABrokenLine() {
    assertThatThrownBy(() -> Samples.parse(List.of("Intended-READ,1030")))
        .hasMessageContaining("Intended-READ,1030");
  }

  @Property(tries = 200, seed = "1")
  void aPercentileIsTheLeastSampleThatCoversItsShare(
      @ForAll @Size(min = 1, max = 200) List<@IntRange(max = 5000) Integer> micros,
      @ForAll @IntRange(min = 1, max = 100) int percent)
      throws IOException {
    Samples samples = Samples.parse(micros.stream().map(us -> "Intended-READ,9," + us).toList());

    double found = samples.percentileMs(percent);

    long upTo = micros.stream().filter(us -> us / 1000.0 <= found).count();
    long below = micros.stream().filter(us -> us / 1000.0 < found).count();
    assertThat(percent * (long) micros.size()).isBetween(100 * below + 1, 100 * upTo);
  }
}
