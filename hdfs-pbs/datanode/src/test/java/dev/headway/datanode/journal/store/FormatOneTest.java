package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Every later release has to replay this sample, so it never changes. It is a node after a power
 * cut, with a log on the SSD that has gone round and ends in a torn batch, and a padded log on the
 * hard disk. Block 1 was being written, 2 has lost its finalization, 3 is deleted and 4 truncated.
 */
class FormatOneTest {
  private static final Path SAMPLE = Path.of("src/test/resources/journals/format-1");

  @TempDir Path root;

  private Path volume;
  private Path marker;
  private Path rbw;
  private Path finalized;

  @BeforeEach
  void copy() throws IOException {
    for (Path file : CrashingMedia.filesIn(SAMPLE)) {
      Path copy = root.resolve(SAMPLE.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    volume = root.resolve("disk1");
    marker = volume.resolve("headway-journal.properties");
    Files.writeString(marker, Files.readString(marker).replace("=/", "=" + root + "/"));
    rbw = TestNode.pool(volume).resolve("rbw");
    finalized = TestNode.pool(volume).resolve("finalized/subdir0/subdir0");
  }

  @ParameterizedTest
  @CsvSource({"0, 3", "10, 2"})
  void withoutItsLogTheOpenAndTheLatestReplicasAreSetAside(int minutesOld, int inDoubt)
      throws IOException {
    Files.delete(root.resolve("ssd/headway-journal.log"));
    Files.setLastModifiedTime(
        finalized.resolve("blk_4_1001.meta"),
        FileTime.from(Instant.now().minus(Duration.ofMinutes(minutesOld))));

    assertThat(Drain.run(List.of(volume), Optional.empty(), false).isDrained()).isFalse();
    assertThat(Drain.isGuarded(volume)).isTrue();

    assertThat(Drain.atStart(List.of(volume), Optional.empty()).setAside()).isEqualTo(inDoubt);
    assertThat(rbw).isEmptyDirectory();
    assertThat(Drain.isNeededBy(volume)).isFalse();
  }

  @Test
  void theSampleReplays() throws IOException {
    Report report = Drain.run(List.of(volume), Optional.empty(), false);

    assertThat(report.problems()).isEmpty();
    assertThat(report.notes()).singleElement().asString().contains("torn");
    assertThat(report.logs).hasSize(2);
    assertThat(read(rbw, 1, 1000)).isEqualTo(content(1, 14_000));
    assertThat(read(finalized, 2, 1000)).isEqualTo(content(2, 3100));
    assertThat(rbw.resolve("blk_3")).doesNotExist();
    assertThat(read(finalized, 4, 1001)).isEqualTo(content(4, 1200));
    assertThat(marker).doesNotExist();
  }

  private static byte[] read(Path folder, long id, long stamp) throws IOException {
    return TestBlock.readable(
        folder.resolve("blk_" + id), folder.resolve("blk_" + id + "_" + stamp + ".meta"));
  }

  private static byte[] content(long id, int length) {
    byte[] bytes = new byte[length];
    new Random(id).nextBytes(bytes);
    return bytes;
  }
}
