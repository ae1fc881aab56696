package dev.headway.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource({
    "0,0",
    "17b,17",
    "1k,1024",
    "16 MB,16777216",
    "1.5GiB,1610612736",
    "1T,1099511627776"
  })
  void sizesArePowersOf1024(String text, long bytes) {
    assertThat(Values.bytes(text, "0", "1TiB")).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "1,5m", "1e3", "MiB", "1ib", "1025g", "999999999999999t"})
  void aBadSizeIsRefusedWithTheRange(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.bytes(text, "0", "1TiB"))
        .withMessageEndingWith("give a size from 0 to 1TiB");
  }

  @ParameterizedTest
  @CsvSource({"1000us,PT0.001S", "50 MS,PT0.05S", "1.5s,PT1.5S", "1m,PT1M"})
  void timesHaveUnits(String text, Duration time) {
    assertThat(Values.time(text, "1ms", "60s")).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"50", "999us", "60.001s", "-1ms", "1h", "999999999999999m"})
  void aBadTimeIsRefusedWithTheRange(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Values.time(text, "1ms", "60s"))
        .withMessageContaining("a time from 1ms to 60s");
  }

  @Test
  void flagsAndPercentages() {
    assertThat(Values.flag(" ON ")).isTrue();
    assertThat(Values.flag("False")).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> Values.flag("1"));
    assertThat(Values.percent("90 %", 1, 90)).isEqualTo(90);
    assertThat(Values.percent("1", 1, 90)).isEqualTo(1);
    for (String bad : new String[] {"0", "91%", "0.1", ""}) {
      assertThatIllegalArgumentException().isThrownBy(() -> Values.percent(bad, 1, 90));
    }
  }

  @Property(seed = "1", tries = 200)
  void unitsAgree(@ForAll @IntRange(min = 1, max = 60_000) int count) {
    assertThat(Values.bytes(count + "MiB", "0", "1t")).isEqualTo((long) count << 20);
    assertThat(Values.time(count + "ms", "1ms", "1m")).isEqualTo(Duration.ofMillis(count));
  }

  @Property(seed = "2", tries = 300)
  void quotedTextIsOneShortPrintableLine(@ForAll String text) {
    assertThat(Values.quote(text)).matches("\"[ -~&&[^\"]]{0,387}\"");
  }
}
