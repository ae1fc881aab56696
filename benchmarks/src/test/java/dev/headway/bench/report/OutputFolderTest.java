package dev.headway.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.SmallDisk;
import dev.headway.bench.priority.PriorityScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFolderTest {
  @TempDir Path folder;

  @Test
  void aSecondRunRemovesOnlyTheFilesOfTheFirst() throws IOException {
    try (OutputFolder first = OutputFolder.open(folder)) {
      Files.writeString(first.claim("logs/ours.log"), "old");
      first.save(results("priority"));
    }
    assertThat(folder.resolve("result.json")).content().contains("priority");
    Path theirs = Files.writeString(folder.resolve("logs/theirs.log"), "kept");

    try (OutputFolder second = OutputFolder.open(folder)) {
      assertThat(second.claim("logs/ours.log")).doesNotExist();
      assertThatThrownBy(() -> second.claim("logs/theirs.log")).hasMessageContaining("move it");
    }
    finishedRun(folder, "third");

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(".headway-files", "logs", "report.html", "result.json");
    assertThat(folder.resolve("logs").toFile().list()).containsExactly("theirs.log");
    assertThat(theirs).hasContent("kept");
  }

  @Test
  void theLastCompleteReportOutlivesRunsThatFail() throws IOException {
    finishedRun(folder, "complete");
    for (String name : List.of("second", "third")) {
      try (OutputFolder out = OutputFolder.open(folder)) {
        assertThatThrownBy(
                () -> out.keepIfFails(results(name), () -> Files.size(folder.resolve("none"))))
            .isInstanceOf(NoSuchFileException.class);
      }
      assertThat(folder.resolve("result.json")).content().contains(name, "ended early");
      assertThat(folder.resolve("earlier-result.json")).content().contains("complete");
      assertThat(folder.resolve("earlier-report.html")).content().contains("complete");
    }

    finishedRun(folder, "fourth");

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(".headway-files", "report.html", "result.json");
  }

  /** With one page free, the new result.json fits and its report.html does not. */
  @ParameterizedTest
  @ValueSource(ints = {0, 4096})
  void aFullDiskLeavesTheEarlierReportAsItWas(int freeBytes) throws IOException {
    try (SmallDisk disk = new SmallDisk(folder)) {
      finishedRun(folder, "complete");
      String report = Files.readString(folder.resolve("report.html"));
      disk.fillBut(freeBytes);

      assertThatThrownBy(() -> finishedRun(folder, "second"))
          .hasMessageContainingAll("cannot write " + folder, "another --out");

      assertThat(folder.resolve("report.html")).hasContent(report);
      assertThat(folder.resolve("result.json")).content().contains("complete");
      assertThat(folder.toFile().list())
          .containsExactlyInAnyOrder(".headway-files", "report.html", "result.json", "filler");
      Files.delete(folder.resolve("filler"));
      finishedRun(folder, "third");
      assertThat(folder.resolve("result.json")).content().contains("third");
    }
  }

  @Test
  void soDoesOneThatFillsAfterTheFirstArm() throws IOException {
    try (SmallDisk disk = new SmallDisk(folder)) {
      finishedRun(folder, "complete");
      Results second = results("second");
      try (OutputFolder out = OutputFolder.open(folder)) {
        out.save(second);
        disk.fillBut(0);
        assertThatThrownBy(() -> out.keepIfFails(second, () -> out.replace("samples/a.csv", "1")))
            .hasMessageContaining("samples/a.csv");
      }
      assertThat(folder.resolve("earlier-report.html")).content().contains("complete");
      assertThat(folder.resolve("report.html")).content().contains("second");
    }
  }

  private static void finishedRun(Path folder, String name) throws IOException {
    Results results = results(name);
    try (OutputFolder out = OutputFolder.open(folder)) {
      out.keepIfFails(results, () -> out.save(results));
    }
  }

  private static Results results(String name) {
    return new Results(name, new PriorityScenario().layout(), Results.Device.MODELLED, List.of());
  }

  @Test
  void refusesSomebodyElsesReport() throws IOException {
    Path report = Files.writeString(folder.resolve("report.html"), "kept");

    assertThatThrownBy(() -> OutputFolder.open(folder)).hasMessageContaining("another --out");
    assertThatThrownBy(() -> OutputFolder.open(report.resolve("below")))
        .hasMessageContaining("not a folder");
    assertThat(report).hasContent("kept");
  }

  @Test
  void anEditedListCannotReachOtherFiles() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside"), "kept");
    Path out = Files.createDirectories(folder.resolve("out/logs")).getParent();
    Files.write(out.resolve(".headway-files"), List.of("logs/../../outside", outside.toString()));

    finishedRun(out, "next");

    assertThat(outside).hasContent("kept");
  }
}
