package dev.headway.bench.shares;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndicesTest {
  private static double[] of(double... values) {
    return values;
  }

  @ParameterizedTest
  @CsvSource({"25, 40, 0.45", "40, 80, 0.8", "60, 120, 1.2"})
  void efficiencyOfThePapersWorkedExample(double first, double second, double expected) {
    assertThat(Indices.efficiency(of(first, second), of(100, 200)))
        .isCloseTo(expected, within(1e-9));
  }

  @Test
  void efficiencyOfRowsOfThePapersTable() {
    assertThat(Indices.efficiency(of(2.98, 8.81, 14.95), of(8.8, 41.85, 41.85)))
        .isCloseTo(0.91, within(0.005));
    assertThat(Indices.efficiency(of(8.03, 24.02, 40.79), of(77.8, 77.8, 77.8)))
        .isCloseTo(0.94, within(0.005));
  }

  @Test
  void fairnessIsTheManhattanDistanceBetweenShares() {
    assertThat(Indices.fairness(of(1, 3, 5), of(20, 60, 100))).isCloseTo(0, within(1e-9));
    assertThat(Indices.fairness(of(1, 3, 5), of(7, 7, 7))).isCloseTo(4 / 9.0, within(1e-9));
    assertThat(Indices.fairness(of(1, 3, 5), of(1, 0, 0))).isCloseTo(16 / 9.0, within(1e-9));
  }

  @Test
  void aStallIsNotFair() {
    assertThat(Indices.fairness(of(1, 3, 5), of(0, 0, 0))).isEqualTo(2);
  }
}
