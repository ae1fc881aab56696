package dev.headway.bench.host;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.headway.bench.Counters;
import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A cgroup that limits the memory that its processes take from now on, page cache included. Closing
 * moves them back to this JVM's group, and removes it.
 */
public final class MemoryGroup implements Closeable {
  private static final Path ROOT = Path.of("/sys/fs/cgroup");
  private static final String PROCESSES = "cgroup.procs";
  private static final long TRIAL_BYTES = 64L << 20;

  private final boolean version1;
  private final Path home;
  private final Path folder;
  private final Teardown teardown;

  /**
   * Under version 1 it lies within this JVM's group, whose limit so goes on holding. Version 2
   * gives no limits to the children of a group that has processes, so there it lies at the top.
   */
  public MemoryGroup(long bytes) throws IOException {
    List<String> groups = Files.readAllLines(Path.of("/proc/self/cgroup"));
    Optional<String> own = pathOf("memory", groups);
    version1 = own.isPresent();
    home = Path.of(ROOT + (version1 ? "/memory" + own.get() : pathOf("", groups).orElse("")));
    String name = "headway-bench-" + ProcessHandle.current().pid();
    folder = Files.createDirectory((version1 ? home : ROOT).resolve(name));
    teardown = Teardown.of(this::remove);
    try {
      limit(bytes);
    } catch (IOException e) {
      teardown.close();
      throw e;
    }
  }

  /** Why none can be made here, if so. */
  public static Optional<String> obstacle() {
    try {
      new MemoryGroup(TRIAL_BYTES).close();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot write " + e.getMessage());
    }
  }

  /** Moves a process in, with all its threads. */
  public void add(long pid) throws IOException {
    write(folder.resolve(PROCESSES), pid);
  }

  /** Moves the limit to what its processes hold now, and this much page cache. */
  public void leaveCache(long bytes) throws IOException {
    Counters held = Counters.parse(Files.readString(folder.resolve("memory.stat")));
    try {
      limit(held.get(version1 ? "total_rss" : "anon") + bytes);
    } catch (IOException e) {
      // Version 1 keeps the higher limit while too many of the pages are dirty.
      if (!version1) {
        throw e;
      }
    }
  }

  private void limit(long bytes) throws IOException {
    write(folder.resolve(version1 ? "memory.limit_in_bytes" : "memory.max"), bytes);
  }

  /** The command with which a shell joins it. */
  public String joinCommand() {
    return "echo $$ >'" + folder.resolve(PROCESSES) + "'";
  }

  /** How often the kernel has found the group at its limit, and so had to reclaim its pages. */
  public long limitHits() throws IOException {
    return version1
        ? Long.parseLong(Files.readString(folder.resolve("memory.failcnt")).strip())
        : Counters.parse(Files.readString(folder.resolve("memory.events"))).get("max");
  }

  @Override
  public void close() throws IOException {
    teardown.close();
  }

  private void remove() throws IOException {
    Path members = folder.resolve(PROCESSES);
    for (String line : Files.exists(members) ? Files.readAllLines(members) : List.<String>of()) {
      long pid = Long.parseLong(line);
      try {
        write(home.resolve(PROCESSES), pid);
      } catch (IOException e) {
        if (ProcessHandle.of(pid).isPresent()) {
          throw e;
        }
      }
    }
    Files.delete(folder);
  }

  private static Optional<String> pathOf(String controller, List<String> groups) {
    return groups.stream()
        .map(line -> line.split(":", 3))
        .filter(fields -> fields[1].equals(controller))
        .map(fields -> fields[2])
        .findAny();
  }

  // It never creates the file, which would pass for success in a folder that is no cgroup.
  private static void write(Path file, long value) throws IOException {
    Files.writeString(file, Long.toString(value), WRITE);
  }
}
