package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import java.util.OptionalInt;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShareRuleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "etl-* weight=2.5 floor=20% cap=50%,user:alice cap=5%",
        "\r\n  etl-*\tWeight = 2.5  FLOOR=20 cap= 50 %\r\n\r\n user:alice\u00a0cap=5%;\r\n",
      })
  void rulesAreReadAsPeopleTypeThem(String text) {
    assertThat(ShareRule.parseAll(text))
        .extracting(ShareRule::weight, ShareRule::floorPercent, ShareRule::capPercent)
        .containsExactly(tuple(2.5, OptionalInt.of(20), 50), tuple(1.0, OptionalInt.empty(), 5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "etl | PATTERN weight=3",
        "etl=3 | PATTERN weight=3",
        "weight=3 cap=5% | PATTERN weight=3",
        "etl weight=1 weight=2 | at most once",
        "etl weight=0 | from 0.01 to 1000",
        "etl weight=NaN | from 0.01 to 1000",
        "etl floor=95% | from 0% to 90%",
        "etl cap=0% | from 1% to 100%",
        "etl floor=30% cap=20% | floor is above its cap",
        "etl cap=20MB | from 1MB/s to 100GB/s",
        "etl cap=999kB/s | from 1MB/s to 100GB/s",
        "etl priority=urgent | high, normal, low",
        "etl together=true | PATTERN weight=3",
        "queue:etl together | leave out together",
        "queue:etl objective=none | takes no objective",
        "balancer priority=low | a weight, a floor or a cap",
        "etl wieght=3 | use weight, floor, cap"
      })
  void aBadRuleIsNamedWithWhatIsAllowed(String rule, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.SHARES.in(key -> "good weight=1, " + rule))
        .withMessageContainingAll("headway.shares", '"' + rule + '"', advice);
  }

  @Test
  void tooManyRulesAreRefused() {
    assertThat(ShareRule.parseAll("a weight=1,".repeat(1000))).hasSize(1000);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ShareRule.parseAll("a weight=1,".repeat(1001)))
        .withMessageContaining("over 1000 rules");
  }

  @Property(seed = "31", tries = 2000)
  void aPatternMatchesAsItsRegularExpressionDoes(
      @ForAll @Chars({'a', '.', '*', '?'}) @StringLength(min = 1, max = 6) String pattern,
      @ForAll @Chars({'a', '.', '*'}) @StringLength(max = 7) String name) {
    String regex = pattern.replace(".", "[.]").replace("?", ".").replace("*", ".*");
    assertThat(ShareRule.parseAll(pattern + " weight=1").get(0).matches(name))
        .isEqualTo(name.matches(regex));
  }
}
