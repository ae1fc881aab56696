package dev.headway.datanode.background;

import dev.headway.datanode.disk.MetadataReads;
import dev.headway.disk.FolderEntry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Reads a volume's folders and inodes in turns. Files that go meanwhile are left out. An interrupt
 * ends a call with {@link InterruptedIOException}, and stays set.
 */
public final class FolderWalk {
  /** During an upgrade every block has two names, and remembering one takes about 130 bytes. */
  private static final int MOST_LINKED_FILES = 250_000;

  private static final int KIB = 1 << 10;

  private final MetadataReads reads;

  public FolderWalk(MetadataReads reads) {
    this.reads = reads;
  }

  /** Brings a folder and the inodes of its entries into the kernel's caches. */
  public void stage(Path folder) throws IOException {
    try {
      for (Path entry : list(folder)) {
        examine(entry);
      }
    } finally {
      reads.pause();
    }
  }

  /** What {@code du -sk} gives, in bytes. Empty if too many files have several names. */
  public OptionalLong usedBytes(Path root) throws IOException {
    Set<List<Long>> linked = new HashSet<>();
    Deque<Path> folders = new ArrayDeque<>();
    try {
      long bytes =
          examine(root).orElseThrow(() -> new NoSuchFileException(root.toString())).allocatedBytes;
      for (Path folder = root; folder != null; folder = folders.poll()) {
        for (Path path : list(folder)) {
          FolderEntry entry = examine(path).orElse(null);
          if (entry != null && entry.isFolder) {
            folders.add(path);
          }
          bytes += entry != null && isNew(entry, linked) ? entry.allocatedBytes : 0;
        }
        if (linked.size() > MOST_LINKED_FILES) {
          return OptionalLong.empty();
        }
      }
      return OptionalLong.of((bytes + KIB - 1) / KIB * KIB);
    } finally {
      reads.pause();
    }
  }

  private static boolean isNew(FolderEntry entry, Set<List<Long>> linked) {
    return entry.isFolder
        || entry.links < 2
        || linked.add(Arrays.asList(entry.device, entry.inode));
  }

  /** By name: blocks are numbered as they are made, and so lie in about that order. */
  private List<Path> list(Path folder) throws IOException {
    step();
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      listing.forEach(entries::add);
    } catch (NoSuchFileException gone) {
      return entries;
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + folder, e);
    }
    Collections.sort(entries);
    return entries;
  }

  private Optional<FolderEntry> examine(Path path) throws IOException {
    step();
    return FolderEntry.of(path);
  }

  private void step() throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the walk was interrupted");
    }
    reads.step();
  }
}
