package dev.headway.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a file that another user may have chosen, such as a pipe or one without end. */
final class SmallFile {
  private SmallFile() {}

  /** The start of its text; empty unless it is a plain file that this user may read. */
  static Optional<String> read(Path file, int mostBytes) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(new String(in.readNBytes(mostBytes), UTF_8));
    } catch (IOException hiddenOrGone) {
      return Optional.empty();
    }
  }
}
