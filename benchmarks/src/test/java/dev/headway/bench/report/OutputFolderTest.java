package dev.headway.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.bench.priority.PriorityLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
  @TempDir Path folder;

  @Test
  void aSecondRunRemovesOnlyTheFilesOfTheFirst() throws IOException {
    try (OutputFolder first = OutputFolder.open(folder)) {
      Files.writeString(first.claim("logs/ours.log"), "old");
      first.save(new Results("priority", new PriorityLayout(), Results.Device.MODELLED, List.of()));
    }
    assertThat(folder.resolve("result.json")).content().contains("priority");
    Path theirs = Files.writeString(folder.resolve("logs/theirs.log"), "kept");

    try (OutputFolder second = OutputFolder.open(folder)) {
      assertThat(second.claim("logs/ours.log")).doesNotExist();
      assertThatThrownBy(() -> second.claim("logs/theirs.log")).hasMessageContaining("move it");
    }
    OutputFolder.open(folder).close();

    assertThat(folder.resolve("result.json")).doesNotExist();
    assertThat(theirs).hasContent("kept");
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

    OutputFolder.open(out).close();

    assertThat(outside).hasContent("kept");
  }
}
