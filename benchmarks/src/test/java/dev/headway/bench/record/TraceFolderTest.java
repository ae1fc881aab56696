package dev.headway.bench.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.bench.SmallDisk;
import dev.headway.bench.batch.JobKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFolderTest {
  @Test
  void aFullDiskLeavesNoHalfOfAJobInTheWayOfTheNextRun(@TempDir Path path) throws IOException {
    TraceFolder folder = new TraceFolder(path);
    try (SmallDisk disk = new SmallDisk(path)) {
      try (TraceFolder.Draft draft = folder.draft(JobKind.GREP)) {
        draft.keep(Map.of("job", "grep"));
      }
      try (TraceFolder.Draft draft = folder.draft(JobKind.SORT)) {
        Files.writeString(draft.file(), "events");
        disk.fillBut(0);
        assertThatIOException()
            .isThrownBy(() -> draft.keep(Map.of("job", "sort")))
            .withMessageContaining("another --out");
      }
      assertThat(path.toFile().list())
          .containsExactlyInAnyOrder("grep.blkparse.gz", "grep.json", "filler");
    }
  }
}
