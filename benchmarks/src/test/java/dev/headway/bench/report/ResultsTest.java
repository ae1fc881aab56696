package dev.headway.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultsTest {
  private final Layout layout =
      new Layout(Column.MEAN).table("Figures", "", Column.MEAN).compare("b", "a", Column.MEAN);

  @Test
  void readsBackWhatItWrote() throws IOException {
    Results results = new Results("test", layout, Results.Device.MODELLED, List.of("b", "a"));
    results.fact("drive", "sata");
    results.departFromDefaults(Map.of("k=v", "why"));
    results.note("on the run");
    results.add(arm("a", 2));
    results.add(Medians.of(List.of(arm("b", 3), arm("b", 4))));

    Results back = Results.read(results.json(), layout);

    assertThat(back.json()).isEqualTo(results.json());
    assertThat(TextReport.render(back))
        .isEqualTo(TextReport.render(results))
        .contains("3.0 to 4.0");
  }

  @Test
  void refusesAnotherFormat() {
    assertThatThrownBy(() -> Results.read("{\"format\": 2}", layout))
        .hasMessageContaining("format 1");
  }

  private static ArmResult arm(String name, double meanMs) {
    return ArmResult.checked(name, "", Map.of("mean_ms", meanMs), List.of(), List.of("a doubt"));
  }
}
