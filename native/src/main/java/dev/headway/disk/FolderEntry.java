package dev.headway.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** What {@code lstat} says of a file, with the one thing that Java does not tell: its blocks. */
public final class FolderEntry {
  public final boolean isFolder;

  /** The bytes that are allocated to it, which is what {@code du} adds up. */
  public final long allocatedBytes;

  public final long links;
  public final long device;
  public final long inode;

  private FolderEntry(boolean isFolder, long[] usage) {
    this.isFolder = isFolder;
    this.allocatedBytes = usage[0];
    this.links = usage[1];
    this.device = usage[2];
    this.inode = usage[3];
  }

  /** Empty if there is no such file. A symbolic link is not followed. */
  public static Optional<FolderEntry> of(Path path) throws IOException {
    NativeLibrary.requireLoaded();
    long[] usage = new long[4];
    int result = Jni.entryUsage(NativeText.of(path), usage);
    if (result < 0 && result != -Jni.ENOENT) {
      throw new IOException("Cannot examine " + path + ": " + NativeText.error(result));
    }
    return result < 0 ? Optional.empty() : Optional.of(new FolderEntry(result == 1, usage));
  }
}
