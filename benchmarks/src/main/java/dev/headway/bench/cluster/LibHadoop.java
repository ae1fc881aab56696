package dev.headway.bench.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Hadoop's native library, which brings its readahead, fadvise and native checksums. No package of
 * Headway ships it. The launcher puts the usual places for it on this JVM's library path.
 */
public final class LibHadoop {
  static final Departure MISSING =
      new Departure(
          "libhadoop.so",
          "missing",
          "not found, so Hadoop's own readahead and fadvise are off; set JAVA_LIBRARY_PATH");

  private LibHadoop() {}

  /** The first folder on the library path that holds it. */
  public static Optional<Path> folder() {
    return Stream.of(System.getProperty("java.library.path", "").split(":"))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .filter(folder -> Files.isRegularFile(folder.resolve("libhadoop.so")))
        .findFirst();
  }

  /** The flags with which another JVM finds it too. */
  public static List<String> flags() {
    return folder().stream().map(folder -> "-Djava.library.path=" + folder).toList();
  }
}
