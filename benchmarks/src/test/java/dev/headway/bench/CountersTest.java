package dev.headway.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class CountersTest {
  @Property(tries = 100, seed = "1")
  void readsBothTheKernelsAndTheDrivesLayout(
      @ForAll @AlphaChars @StringLength(min = 1, max = 20) String name,
      @ForAll @LongRange(max = 999_999_999_999_999_999L) long value) {
    assertThat(Counters.parse("\n" + name + ":  " + value + " kB\n").get(name)).isEqualTo(value);
    assertThat(Counters.parse("no number\n" + name + " " + value).values())
        .isEqualTo(Map.of(name, value));
  }

  @Test
  void subtractsAndRefusesAnUnknownName() {
    Counters growth = Counters.parse("a 5\nb 2").since(Counters.parse("a 1"));

    assertThat(growth.values()).isEqualTo(Map.of("a", 4L, "b", 2L));
    assertThatThrownBy(() -> growth.get("c")).hasMessage("no counter c among [a, b]");
  }
}
