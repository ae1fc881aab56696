package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.core.device.Objective;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectiveTextTest {
  @ParameterizedTest
  @CsvSource({
    "p99 50ms, p99 50ms",
    "' P99.90   1.5 S ', p99.9 1500ms",
    "p50:2500us, p50 2.5ms",
    "None, none"
  })
  void readsWhatItShows(String text, String shown) {
    assertThat(Settings.OBJECTIVE.in(key -> text).map(Objective::toString).orElse("none"))
        .isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "50ms, such as p99 50ms",
    "p99, such as p99 50ms",
    "p100 50ms, p50 to p99.99",
    "p999 50ms, p50 to p99.99",
    "p10 50ms, p50 to p99.99",
    "p99 50, 1ms to 10s",
    "p99 0ms, 1ms to 10s",
    "p99 11s, 1ms to 10s",
    "p99 50ms p50 10ms, 1ms to 10s"
  })
  void refusesTheRestAndSaysWhatIsAllowed(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.OBJECTIVE.in(key -> text))
        .withMessageContainingAll("headway.objective", advice);
  }
}
