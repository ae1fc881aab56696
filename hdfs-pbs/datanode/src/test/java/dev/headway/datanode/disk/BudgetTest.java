package dev.headway.datanode.disk;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetTest {
  @ParameterizedTest
  @CsvSource({
    "65536, 16, 32768, false",
    "65536, 2048, 1024, false",
    "1024, 16, 16384, true",
    "1024, 512, 512, true",
    "1024, 2048, 256, true"
  })
  void sharesFallBelowOneMibOnlyToFitTheMemory(
      long memoryMib, int streams, long shareKib, boolean tight) {
    Budget budget = new Budget(512L << 20, memoryMib << 20);
    for (int i = 0; i < streams; i++) {
      budget.join();
    }

    assertThat(budget.shareBytes()).isEqualTo(shareKib << 10);
    assertThat(budget.isTight()).isEqualTo(tight);
  }
}
