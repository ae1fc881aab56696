package dev.headway.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityTest {
  @ParameterizedTest
  @ValueSource(strings = {"high", "HIGH", " High\t", "\u00a0high\n"})
  void caseAndSpacesDoNotMatter(String text) {
    assertThat(Priority.parse(text)).isEqualTo(Priority.HIGH);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "urgent", "hi gh", "0"})
  void anUnknownPriorityListsTheValidOnes(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Priority.parse(text))
        .withMessage("unknown priority \"%s\": use one of high, normal, low", text);
  }

  @Test
  void theTurkishDotlessIDoesNotGetIn() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      assertThat(Priority.parse("HIGH")).hasToString("high");
    } finally {
      Locale.setDefault(before);
    }
  }
}
