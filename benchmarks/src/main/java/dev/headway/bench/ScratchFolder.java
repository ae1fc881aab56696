package dev.headway.bench;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A new folder that is removed with all its contents when it is closed or the JVM exits. */
public final class ScratchFolder implements Closeable {
  private final Path path;
  private final Teardown teardown;

  /** Makes a folder with an unused name inside the parent. */
  public ScratchFolder(Path parent) throws IOException {
    Path made = Files.createTempDirectory(parent, "headway-bench-").toRealPath();
    path = made;
    teardown = Teardown.of(() -> PathUtils.deleteDirectory(made));
  }

  /** The folder. */
  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    teardown.close();
  }
}
