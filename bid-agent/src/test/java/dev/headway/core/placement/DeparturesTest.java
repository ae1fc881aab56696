package dev.headway.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DeparturesTest {
  private final Departures<String> ssd = new Departures<>(70);

  @Test
  void coldBlocksLeaveFromTheMarkUntilTheSsdIsFivePointsBelowIt() {
    assertThat(survey(1, 70, "a")).isTrue();
    assertThat(ssd.nextCold(used(70), 0)).isNull();

    assertThat(survey(2, 71, "a", "b", "c")).isTrue();
    assertThat(ssd.nextCold(used(71), 0)).isEqualTo("a");
    assertThat(ssd.nextCold(used(66), 0)).isEqualTo("b");
    assertThat(ssd.nextCold(used(66), 10)).as("old files are about to go").isNull();
    assertThat(ssd.isDraining()).isFalse();
  }

  @Test
  void aFullSsdIsSurveyedAgainAtOnceOnlyWhileBlocksLeave() {
    survey(1, 90, "a");
    ssd.nextCold(used(90), 0);
    ssd.movedCold();

    assertThat(survey(2, 90)).isTrue();
    assertThat(survey(1 + Departures.FULL_SURVEY_STEPS, 90)).isFalse();
    assertThat(survey(2 + Departures.FULL_SURVEY_STEPS, 90)).isTrue();
  }

  @Test
  void anSsdWithRoomIsSurveyedRarelyOrForANewPool() {
    survey(1, 10);

    assertThat(survey(Departures.SURVEY_STEPS, 10)).isFalse();
    assertThat(survey(1 + Departures.SURVEY_STEPS, 10)).isTrue();
    assertThat(ssd.beginsSurvey(2 + Departures.SURVEY_STEPS, 2, used(10), 0)).isTrue();
  }

  @Test
  void anUnfitPoolIsSurveyedUntilNoneOfItsBlocksIsLeft() {
    Set<String> pool = Set.of("old");
    assertThat(ssd.beginsUnfitSurvey(1, pool)).isTrue();
    ssd.foundUnfit(1, List.of("a"));
    assertThat(ssd.nextUnfit()).isEqualTo("a");
    assertThat(ssd.beginsUnfitSurvey(2, pool)).isFalse();

    long again = 1 + Departures.FULL_SURVEY_STEPS;
    assertThat(ssd.beginsUnfitSurvey(again, pool)).isTrue();
    ssd.foundUnfit(again, List.of());
    assertThat(ssd.beginsUnfitSurvey(again + Departures.SURVEY_STEPS - 1, pool)).isFalse();
  }

  private boolean survey(long step, int usedPercent, String... blocks) {
    boolean begins = ssd.beginsSurvey(step, 1, used(usedPercent), 0);
    if (begins) {
      ssd.found(List.of(blocks));
    }
    return begins;
  }

  private static Room<String> used(int percent) {
    return new Room<>("ssd", 1000, 1000 - 10 * percent, 0);
  }
}
