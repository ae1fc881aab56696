package dev.headway.datanode.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.status.Counter;
import dev.headway.status.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsPageTest {
  @Test
  void thePageListsEveryCounter() throws IOException {
    assertThat(rowsOf("Counters"))
        .containsExactlyElementsOf(
            Arrays.stream(Counter.values())
                .map(Counter::info)
                .map(info -> row(info.name(), info.description()))
                .toList());
  }

  @Test
  void thePageListsEveryFigure() throws IOException {
    assertThat(rowsOf("Disks, priorities and tenants"))
        .containsExactlyElementsOf(
            Arrays.stream(Figure.values())
                .map(figure -> row(figure.key(), figure.info().description()))
                .toList());
  }

  private static String row(String name, String description) {
    return "| `" + name + "` | " + description + " |";
  }

  private static List<String> rowsOf(String heading) throws IOException {
    return Files.readAllLines(Path.of("../../docs/metrics.md")).stream()
        .dropWhile(line -> !line.equals("## " + heading))
        .skip(1)
        .takeWhile(line -> !line.startsWith("## "))
        .filter(line -> line.startsWith("| `"))
        .toList();
  }
}
