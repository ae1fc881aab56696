package dev.headway.datanode.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.status.Figure;
import java.util.Map;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class DiskFiguresTest {
  @Test
  void theKernelsCountsAreReadOrLeftOut() {
    assertThat(DiskFigures.kernelFigures("  9 0  4 7   1 0 2 3  0 1500 10 0 0 0 0"))
        .isEqualTo(Map.of(Figure.BUSY, 1.5, Figure.ALL_READ, 2048L, Figure.ALL_WRITTEN, 1024L));
    assertThat(DiskFigures.kernelFigures("")).isEmpty();
    assertThat(DiskFigures.kernelFigures("9 0 x 7 1 0 2 3 0 1500 10")).isEmpty();
  }

  @Property(seed = "7", tries = 300)
  void anyNameGivesALabelThatNoSinkMisreads(@ForAll String name) {
    assertThat(LabelledMetrics.label(name)).matches("[\\w.@/:~-]*");
  }

  @Property(seed = "8", tries = 1000)
  void twoNamesNeverShareALabel(
      @ForAll @Chars({'~', '0', '2', ' ', '"'}) @StringLength(max = 5) String one,
      @ForAll @Chars({' ', '"'}) @StringLength(max = 2) String other) {
    Assume.that(!one.equals(other));
    assertThat(LabelledMetrics.label(one)).isNotEqualTo(LabelledMetrics.label(other));
    assertThat(LabelledMetrics.label(LabelledMetrics.label(" " + other)))
        .isNotEqualTo(LabelledMetrics.label(" " + other));
  }
}
