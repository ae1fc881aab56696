package dev.headway.bench.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Hadoop's native library, which brings its readahead, fadvise and native checksums. No package of
 * Headway ships it. The launcher puts the usual places for it on this JVM's library path.
 */
final class LibHadoop {
  static final String FILE = "libhadoop.so";

  private LibHadoop() {}

  /** The first folder on the library path that holds it. */
  static Optional<Path> folder() {
    return Stream.of(System.getProperty("java.library.path", "").split(":"))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .filter(folder -> Files.isRegularFile(folder.resolve(FILE)))
        .findFirst();
  }
}
