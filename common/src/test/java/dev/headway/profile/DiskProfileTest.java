package dev.headway.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.journal.WriteCycle;
import dev.headway.profile.DiskProfile.PriorityEffect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskProfileTest {
  static final Path FORMAT_1 =
      Path.of("src/test/resources/profiles/format-1", DiskProfile.FILE_NAME);

  private static final DiskProfile PROFILE =
      new DiskProfile(
          200_000_000, 8_500_000, PriorityEffect.HELPS, Instant.parse("2026-01-02T03:04:05Z"));

  @TempDir Path folder;

  @Test
  void format1IsReadAndWrittenAsReleased() throws IOException {
    assertThat(DiskProfile.read(FORMAT_1)).usingRecursiveComparison().isEqualTo(PROFILE);
    file("an earlier one");

    Path written = PROFILE.write(folder);

    assertThat(written).hasSameBinaryContentAs(FORMAT_1);
    assertThat(folder.toFile().list()).containsExactly(DiskProfile.FILE_NAME);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(written)))
        .isEqualTo("rw-r--r--");
  }

  @Test
  void aWriteCycleIsKeptInFormat1AndHalfOfOneIsRefused() throws IOException {
    DiskProfile full = PROFILE.with(new WriteCycle(180, 280, 12_000, 16 << 20, 8 << 20, 10));
    String text = Files.readString(full.write(folder));

    assertThat(DiskProfile.read(file(text))).usingRecursiveComparison().isEqualTo(full);
    assertThat(text.replaceAll("write\\..*\n", "")).isEqualTo(Files.readString(FORMAT_1));
    assertThatThrownBy(() -> DiskProfile.read(file(text.replace("write.slow", "#"))))
        .hasMessageContaining("it has no write.slow.nanos");
    assertThatThrownBy(() -> DiskProfile.read(file(text.replace("=12000", "=300"))))
        .hasMessageContaining("a slow write has to take at least 8 times as long");
  }

  @Test
  void aReleasedProfileWithAWriteCycleOpensWhole() throws IOException {
    Path released = Path.of("src/test/resources/profiles/format-1-cycle", DiskProfile.FILE_NAME);

    assertThat(DiskProfile.read(released))
        .usingRecursiveComparison()
        .isEqualTo(PROFILE.with(new WriteCycle(180, 280, 12_000, 16 << 20, 8 << 20, 10)));
  }

  @Test
  void anEditorsSpacesLineEndsAndUnknownKeysChangeNothing() throws IOException {
    String text = Files.readString(FORMAT_1).replace("=", " = ").replace("helps", "HELPS");
    Path edited = file((text + "from.a.later.release=1\n").replace("\n", " \r\n"));
    assertThat(DiskProfile.read(edited)).usingRecursiveComparison().isEqualTo(PROFILE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "format=1  | format=2   | it has format 2, and this release reads format 1",
        "format=1  | ''         | it has no format",
        "200000000 | 200 MB/s   | sequential.bytes.per.second is \"200 MB/s\", not a number",
        "200000000 | 9000000    | a speed of 9.0 MB/s is not a hard disk's",
        "200000000 | 4000000000 | a speed of 4000.0 MB/s is not a hard disk's",
        "8500000   | 90000      | a positioning time of 0.09 ms is not a hard disk's",
        "8500000   | 200000000  | a positioning time of 200.00 ms is not a hard disk's",
        "helps     | yes        | use one of helps, none, untested",
        "helps     | \\u12      | Malformed",
        "05Z       | 05         | not a time",
      })
  void aBadFileIsRefusedWithItsNameAndTheCause(String from, String to, String cause)
      throws IOException {
    Path file = file(Files.readString(FORMAT_1).replace(from, to));
    assertThatThrownBy(() -> DiskProfile.read(file))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @Test
  void aFileThatWasCutShortIsNeverBelieved() throws IOException {
    String text = Files.readString(FORMAT_1).strip();
    for (int length = 0; length < text.length(); length++) {
      Path file = file(text.substring(0, length));
      assertThatThrownBy(() -> DiskProfile.read(file)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void damageGivesPlausibleFiguresOrARefusalOnOneLine() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      byte[] bytes = Files.readAllBytes(FORMAT_1);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Path file = Files.write(folder.resolve("damaged"), bytes);
      try {
        assertThat(DiskProfile.read(file).positioningNanos).isBetween(1_000_000L, 100_000_000L);
      } catch (IOException e) {
        assertThat(e.getMessage()).startsWith(file.toString()).doesNotContainPattern("\\p{Cc}");
      }
    }
  }

  @Test
  void aHugeFileOrAFolderIsNotRead() throws IOException {
    Path huge = file(Files.readString(FORMAT_1) + "#".repeat(16 << 10));
    assertThatThrownBy(() -> DiskProfile.read(huge)).hasMessageContaining("at most 16 KiB");
    assertThatThrownBy(() -> DiskProfile.read(folder)).hasMessageContaining("not a regular file");
  }

  @Test
  void theNearestFileOnTheSameFilesystemServes() throws IOException {
    Path volume = Files.createDirectories(folder.resolve("dfs/data"));
    assertThat(DiskProfile.fileFor(volume)).isEmpty();
    Path above = PROFILE.write(folder).toRealPath();
    assertThat(DiskProfile.fileFor(volume)).contains(above);
    Path own = PROFILE.write(volume).toRealPath();
    assertThat(DiskProfile.fileFor(volume)).contains(own);
    Path elsewhere = Files.createSymbolicLink(folder.resolve("link"), Path.of("/proc/self"));
    assertThat(DiskProfile.fileFor(elsewhere)).isEmpty();
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve(DiskProfile.FILE_NAME), text);
  }
}
