package dev.headway.yarn;

import dev.headway.disk.NativeLibrary;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Gives each container a supervisor, and tells them all when to give way.
 *
 * <p>The launch script starts it, so it runs as the container's user, whose processes a NodeManager
 * may not change. It keeps those that are not JVMs in I/O class IDLE while this JVM has a lock on a
 * file. The kernel ends that lock with the JVM, so no class outlives a NodeManager that is killed.
 */
final class Supervisors implements Closeable {
  static final String VARIABLE = "HEADWAY_SUPERVISOR";

  private static final String SIGN = "headway-give-way";

  private final CachedCopies program;
  private final Supplier<List<String>> localFolders;
  private final Tally tally;
  private final Map<Path, FileChannel> locks = new HashMap<>();

  /** {@code localFolders} gives the NodeManager's healthy ones. */
  Supervisors(Supplier<List<String>> localFolders, Tally tally) throws IOException {
    this.program =
        new CachedCopies(NativeLibrary.supervisor(), "headway-supervisor-", "", "r-xr-xr-x");
    this.localFolders = localFolders;
    this.tally = tally;
  }

  /**
   * Adds a variable whose expansion starts the supervisor. If that cannot run, as on a noexec mount
   * or in an image without glibc, the container starts all the same. For any thread.
   */
  void addTo(Map<String, String> variables) {
    try {
      Path copy = program.in(CachedCopies.folderOf(variables, localFolders.get()));
      variables.put(
          VARIABLE,
          String.format(
              "$(%s container $$ %s </dev/null >/dev/null 2>&1 && echo started || :)",
              copy, copy.resolveSibling(SIGN)));
    } catch (IOException e) {
      tally.count(Tally.Metric.UNSUPERVISED);
      tally.once("cannot copy its supervisor to a local folder, so a container gives no way", e);
    }
  }

  /** For one thread, like {@link #close}. */
  void giveWay() {
    for (String folder : localFolders.get()) {
      Path sign = CachedCopies.cacheIn(Paths.get(folder)).resolve(SIGN);
      try {
        if (!locks.containsKey(sign)) {
          locks.put(sign, lockNew(sign));
        }
      } catch (IOException e) {
        tally.once("cannot lock a file in a local folder, so its containers give no way", e);
      }
    }
    tally.set(Tally.Metric.GIVING_WAY, locks.isEmpty() ? 0 : 1);
  }

  /** Gives the containers their class back, until the next {@link #giveWay}. */
  @Override
  public void close() {
    for (FileChannel lock : locks.values()) {
      try {
        lock.close();
      } catch (IOException badDisk) {
        // Linux has closed the descriptor all the same.
      }
    }
    locks.clear();
    tally.set(Tally.Metric.GIVING_WAY, 0);
  }

  /** It is locked before others can open it, or a reader's lock could keep ours out. */
  private static FileChannel lockNew(Path sign) throws IOException {
    Path draft = Files.createTempFile(sign.getParent(), SIGN, ".tmp");
    FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
    try {
      channel.lock();
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
      Files.move(draft, sign, StandardCopyOption.ATOMIC_MOVE);
      return channel;
    } catch (IOException e) {
      channel.close();
      Files.deleteIfExists(draft);
      throw e;
    }
  }
}
