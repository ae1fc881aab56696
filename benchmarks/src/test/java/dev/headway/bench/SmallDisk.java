package dev.headway.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A tmpfs of 1 MiB on a folder, for tests of a full disk. */
public final class SmallDisk implements Closeable {
  private final Path folder;

  public SmallDisk(Path folder) throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root, to mount");
    this.folder = folder;
    run("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder.toString());
  }

  /** Takes the rest of the room with a file named filler. */
  public void fillBut(int freeBytes) throws IOException {
    int free = Math.toIntExact(Files.getFileStore(folder).getUsableSpace());
    Files.write(folder.resolve("filler"), new byte[free - freeBytes]);
  }

  @Override
  public void close() throws IOException {
    run("umount", folder.toString());
  }

  private static void run(String... command) throws IOException {
    assertThat(new ProcessBuilder(command).start().onExit().join().exitValue()).isZero();
  }
}
