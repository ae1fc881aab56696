package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MetricsPageTest {
  @Test
  void thePageListsEveryMetric() throws IOException {
    assertThat(Files.readAllLines(Path.of("../docs/metrics.md")))
        .containsSequence(
            Arrays.stream(Tally.Metric.values())
                .map(
                    metric ->
                        "| `" + metric.info.name() + "` | " + metric.info.description() + " |")
                .toList());
  }
}
