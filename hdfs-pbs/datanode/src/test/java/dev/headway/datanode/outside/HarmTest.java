package dev.headway.datanode.outside;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HarmTest {
  private final Harm harm = new Harm();

  @ParameterizedTest
  @CsvSource({
    // Slow reads of our own making, others whom reads overtake, or nobody to protect.
    "60, 0.05, 100, 100, false",
    "60, 1, 100, 1, false",
    "60, 1, 0, 0, false",
    "2, 1, 10, 10, false",
    "3, 1, 10, 10, true",
    "3, 0.2, 20, 1, true"
  })
  void othersAndSlowReadsHaveToMeetSeveralTimes(
      int looks, double share, int reads, int slow, boolean delays) {
    look(looks, share, reads, slow);
    assertThat(harm.delaysReads()).isEqualTo(delays);
  }

  @Test
  void rareReadsAddUp() {
    for (int i = 0; i < 3; i++) {
      look(1, 1, 1, 1);
      look(9, 1, 0, 0);
    }
    assertThat(harm.delaysReads()).isTrue();
  }

  @Test
  void itOutlastsAPauseAndEndsSoonAfterTheOthers() {
    look(10, 1, 10, 10);
    look(Harm.QUIET_LOOKS - 1, 0, 10, 0);
    assertThat(harm.delaysReads()).isTrue();

    look(1, 0, 10, 0);
    assertThat(harm.delaysReads()).isFalse();
  }

  private void look(int times, double share, int reads, int slow) {
    for (int i = 0; i < times; i++) {
      harm.look(share, reads, slow);
    }
  }
}
