package dev.headway.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class MetricsPageTest {
  @Test
  void thePageListsEveryCounter() throws IOException {
    assertThat(Files.readAllLines(Path.of("../../docs/metrics.md")))
        .filteredOn(line -> line.startsWith("| `"))
        .containsExactlyElementsOf(
            Arrays.stream(Counter.values())
                .map(Counter::info)
                .map(info -> "| `" + info.name() + "` | " + info.description() + " |")
                .toList());
  }
}
