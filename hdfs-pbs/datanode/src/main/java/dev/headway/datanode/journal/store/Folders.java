package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Work on a DataNode's folders that root may do too. */
final class Folders {
  private Folders() {}

  /** The entries in order; none if there is no such folder. A failing disk is an error. */
  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().collect(Collectors.toList());
    } catch (NoSuchFileException | NotDirectoryException e) {
      return Collections.emptyList();
    } catch (UncheckedIOException e) {
      throw new IOException("cannot list " + folder, e);
    }
  }

  /** The folders get the owner of {@code top}: a DataNode could not write to those of root. */
  static void createBelow(Path top, Path folder) throws IOException {
    Path next = top;
    for (Path name : top.relativize(folder)) {
      next = Files.createDirectories(next.resolve(name));
      giveOwnerOf(top, next);
    }
  }

  static void giveOwnerOf(Path model, Path file) throws IOException {
    PosixFileAttributes wanted = Files.readAttributes(model, PosixFileAttributes.class);
    PosixFileAttributeView view =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    // Only root can give a file away, and what another user makes is its own to use.
    if (view.getOwner().getName().equals("root") && !view.getOwner().equals(wanted.owner())) {
      view.setGroup(wanted.group());
      view.setOwner(wanted.owner());
    }
  }

  /** Makes the names from {@code top} down to those in {@code folder} durable. */
  static void syncDownTo(Path top, Path folder, Media media) throws IOException {
    for (Path at = folder; at != null && at.startsWith(top); at = at.getParent()) {
      media.sync(at);
    }
  }

  /** Deletes the files with such names, and the folders that are then empty. Follows no link. */
  static void prune(Path top, Pattern names) throws IOException {
    if (Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : list(top)) {
        prune(entry, names);
      }
      deleteIfEmpty(top);
    } else if (names.matcher(String.valueOf(top.getFileName())).matches()) {
      Files.deleteIfExists(top);
    }
  }

  static void deleteIfEmpty(Path folder) throws IOException {
    if (list(folder).isEmpty()) {
      Files.deleteIfExists(folder);
    }
  }

  /** The message of a {@link FileSystemException} is often only a path. */
  static String describe(Exception e) {
    if (e instanceof AccessDeniedException) {
      return "no permission for " + e.getMessage() + ": run this as the DataNode's user";
    }
    return e instanceof FileSystemException || e.getMessage() == null
        ? e.toString()
        : String.valueOf(e.getMessage());
  }
}
