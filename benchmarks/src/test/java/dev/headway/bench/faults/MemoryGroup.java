package dev.headway.bench.faults;

import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A cgroup that limits its processes' memory, page cache included. */
final class MemoryGroup implements Closeable {
  private static final Path ROOT = Path.of("/sys/fs/cgroup");

  private final Path folder;
  private final Teardown teardown;

  /** Under version 1 it lies within this process's group, whose limit so goes on holding. */
  MemoryGroup(long bytes) throws IOException {
    Optional<Path> own =
        Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
            .map(line -> line.split(":", 3))
            .filter(fields -> fields[1].equals("memory"))
            .map(fields -> Path.of(ROOT + "/memory" + fields[2]))
            .findAny();
    Path made = own.orElse(ROOT).resolve("headway-test-" + ProcessHandle.current().pid());
    folder = Files.createDirectory(made);
    teardown = Teardown.of(() -> Files.delete(made));
    Files.writeString(
        folder.resolve(own.isPresent() ? "memory.limit_in_bytes" : "memory.max"), "" + bytes);
  }

  /** The command with which a shell joins it. */
  String joinCommand() {
    return "echo $$ >'" + folder.resolve("cgroup.procs") + "'";
  }

  @Override
  public void close() throws IOException {
    teardown.close();
  }
}
