package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A lock file that keeps a second process away from a log or a volume. */
final class FolderLock implements Closeable {
  static final String OF_LOG = "headway-journal.lock";

  /** Hadoop's own, which a stock DataNode holds too. */
  static final String OF_VOLUME = "in_use.lock";

  /** Closing any descriptor of a file drops the process's lock, so none is opened a second time. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private FolderLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Locks a file that exists. */
  static FolderLock take(Path lockFile) throws IOException {
    Path file = lockFile.toRealPath();
    if (!HELD.add(file)) {
      throw new InUseException(file);
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      if (channel.tryLock() == null) {
        throw new InUseException(file);
      }
      return new FolderLock(file, channel);
    } catch (IOException | OverlappingFileLockException e) {
      if (channel != null) {
        channel.close();
      }
      HELD.remove(file);
      throw e instanceof IOException ? (IOException) e : new InUseException(file);
    }
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      channel.close();
      HELD.remove(file);
    }
  }

  /** Another process has the lock. */
  static final class InUseException extends IOException {
    private static final long serialVersionUID = 1;

    InUseException(Path file) {
      super(
          file.getParent()
              + " is in use: stop its DataNode first, and give each DataNode folders of its own");
    }
  }
}
