package dev.headway.core.staging;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StagingMemoryTest {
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
    StagingMemory memory = new StagingMemory(512L << 20, memoryMib << 20);
    for (int i = 0; i < streams; i++) {
      memory.count(false, true);
    }

    assertThat(memory.shareBytes()).isEqualTo(shareKib << 10);
    assertThat(memory.isTight()).isEqualTo(tight);
  }
}
