package dev.headway.core.staging;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadPlanTest {
  private static final long MIB = 1 << 20;
  private static final long BLOCK = 128 * MIB;
  private static final long TURN = 32 * MIB;

  @Test
  void shortReadsAreAStreamOnceTheirRunIsNoLongerSmall() {
    assertThat(new ReadPlan(500, 510, 9000, 100, 99, false).isPartOfLongSeries()).isFalse();
    assertThat(new ReadPlan(500, 510, 9000, 100, 100, false).isPartOfLongSeries()).isTrue();
    assertThat(new ReadPlan(500, 900, 9000, 100, 500, false).isPartOfLongSeries()).isFalse();
  }

  @Test
  void aNewStreamStartsSmallAndDoublesUpToATurn() {
    ReadPlan window = new ReadPlan(0, BLOCK, BLOCK, 4 * MIB, 0, false);
    assertThat(window.end(0, 1, TURN)).isEqualTo(ReadPlan.FIRST_BYTES);
    assertThat(window.end(2 * MIB, 2 * MIB + 1, TURN)).isEqualTo(4 * MIB);
    assertThat(window.end(64 * MIB, 64 * MIB + 1, TURN)).isEqualTo(96 * MIB);
    assertThat(window.takesTurns(2 * MIB, 2 * MIB + 1)).isFalse();
    assertThat(window.takesTurns(4 * MIB, 4 * MIB + 1)).isTrue();
    assertThat(window.takesTurns(125 * MIB, 125 * MIB + 1)).isFalse();
  }

  @Test
  void besideOtherProgramsItReachesATurnInTwoSteps() {
    ReadPlan window = new ReadPlan(0, BLOCK, BLOCK, 4 * MIB, 0, false);
    window.hurry();
    assertThat(window.end(0, 1, TURN)).isEqualTo(ReadPlan.FIRST_BYTES);
    assertThat(window.takesTurns(MIB / 4, MIB / 2)).isTrue();
    assertThat(window.end(MIB / 4, MIB / 2, TURN)).isEqualTo(4 * MIB + MIB / 4);
    assertThat(window.end(2 * MIB, 3 * MIB, TURN)).isEqualTo(2 * MIB + TURN);
  }

  @Test
  void aRunFromTheBlockBeforeCountsOnlyPastAHeadersLength() {
    ReadPlan window = new ReadPlan(0, BLOCK, BLOCK, 4 * MIB, BLOCK, false);
    assertThat(window.takesTurns(0, 1)).isFalse();
    assertThat(window.takesTurns(MIB / 4, MIB / 2)).isTrue();
    assertThat(window.end(MIB / 4, MIB / 2, TURN)).isEqualTo(TURN + MIB / 4);
  }

  @Test
  void onlyASmallReadHasANeighbourAndNeverPastTheBlock() {
    assertThat(neighbourEnd(MIB, 64 << 10)).isEqualTo(MIB + (132 << 10));
    assertThat(neighbourEnd(MIB, 128 << 10)).isEqualTo(MIB + (260 << 10));
    assertThat(neighbourEnd(MIB, (128 << 10) + 1)).isEqualTo(MIB + (128 << 10) + 1);
    assertThat(neighbourEnd(BLOCK - 100, 60)).isEqualTo(BLOCK);
  }

  private static long neighbourEnd(long start, long bytes) {
    return new ReadPlan(start, start + bytes, BLOCK, 4 * MIB, 0, false).neighbourEnd();
  }

  @Test
  void aShortReadIsReadAheadOnlyInARunAndTakesTurnsOnlyInALowRun() {
    assertThat(new ReadPlan(MIB, MIB + 9, BLOCK, 4 * MIB, 0, false).end(MIB, MIB + 9, TURN))
        .isEqualTo(MIB + 9);
    ReadPlan normal = new ReadPlan(MIB, MIB + 9, BLOCK, 4 * MIB, BLOCK, false);
    assertThat(normal.end(MIB, MIB + 9, TURN)).isEqualTo(2 * MIB);
    assertThat(normal.takesTurns(MIB, MIB + 9)).isFalse();
    ReadPlan low = new ReadPlan(MIB, MIB + 9, BLOCK, 4 * MIB, BLOCK, true);
    assertThat(low.end(MIB, MIB + 9, TURN)).isEqualTo(MIB + TURN);
    assertThat(low.takesTurns(MIB, MIB + 9)).isTrue();
    assertThat(new ReadPlan(MIB, MIB + 9, BLOCK, 4 * MIB, 0, true).takesTurns(MIB, MIB + 9))
        .isFalse();
  }
}
