package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationLimitsTest {
  @ParameterizedTest
  @CsvSource({"5, 2", "20, 2", "49, 2", "50, 3", "99, 3", "100, 1", "5000, 1"})
  void aDeadlineGetsTheLongestLimitWithinItOrElseTheShortest(int millis, int hint) {
    Optional<Duration> deadline = Optional.of(Duration.ofMillis(millis));
    assertThat(limits("100ms, 20ms:abort, 50 ms").hintFor(deadline)).isEqualTo(hint);
    assertThat(DurationLimits.NONE.hintFor(deadline)).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "'100ms, 20ms, 50ms', 2",
    "'100ms, 20ms:abort, 50ms', 3",
    "'20ms:abort, 20ms', 2",
    "'20ms:abort, 1s:abort', 0",
    "'', 0"
  })
  void noDeadlineGetsTheShortestLimitThatDoesNotAbort(String text, int hint) {
    assertThat(limits(text).hintFor(Optional.empty())).isEqualTo(hint);
  }

  @ParameterizedTest
  @CsvSource({
    "'1s,1s,1s,1s,1s,1s,1s,1s', at most 7 limits",
    "20ms:stop, 20ms:abort",
    ":abort, a time from",
    "'20ms,', a time from"
  })
  void aBadListIsRefusedWithItsMend(String text, String mend) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limits(text))
        .withMessageStartingWith("headway.deadline.limits")
        .withMessageContaining(mend);
  }

  private static DurationLimits limits(String text) {
    return Settings.DEADLINE_LIMITS.in(key -> text);
  }
}
