package dev.headway.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/** Temporary folders on a real disk: the system's may be a tmpfs, whose pages cannot be evicted. */
final class InBuildFolder implements TempDirFactory {
  @Override
  public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
      throws IOException {
    Path parent = Files.createDirectories(Path.of(System.getProperty("test.build.data")));
    return Files.createTempDirectory(parent, "hdfs").toRealPath();
  }
}
