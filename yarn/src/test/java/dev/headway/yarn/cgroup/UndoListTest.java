package dev.headway.yarn.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoListTest {
  @Test
  void aListOfTheFirstFormatIsStillReplayed(@TempDir Path folder) throws IOException {
    Hierarchy hierarchy = Hierarchy.in(List.of("1 0 0:1 / " + folder + " rw - cgroup x rw,blkio"));
    Path limit = Files.createFile(folder.resolve("blkio.throttle.read_bps_device"));
    Path list = Files.write(folder.resolve("list"), List.of("headway-limits 1", limit + "\t8:0 0"));

    new UndoList(list).replay(hierarchy);

    assertThat(limit).hasContent("8:0 0");
    assertThat(list).doesNotExist();
  }
}
