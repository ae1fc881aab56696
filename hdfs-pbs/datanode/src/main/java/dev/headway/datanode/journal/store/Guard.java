package dev.headway.datanode.journal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder that makes stock Hadoop refuse a volume, and that lists the replicas which depend on a
 * log, each as an empty file.
 *
 * <p>Before a DataNode loads, upgrades or rolls back a volume, it opens {@code storage} in its
 * root, if there is one, to look for the layout of Hadoop's first releases. That fails for a
 * folder, and the error gives its path. Hadoop never changes it, and it comes and goes by one
 * rename, so no crash leaves half a guard. Hadoop's temporary folders would need a pair, and it
 * takes one alone for an unfinished upgrade, which it may mend by deleting {@code current}.
 */
final class Guard {
  static final String NAME = "storage";
  static final String DRAFT = "headway-journal.guard.new";

  /** Where files end up that someone else has put into the guard. */
  static final String STRAYS = "headway-found-in-storage";

  private static final Pattern ENTRY = Pattern.compile("(.+)_blk_(-?\\d+)_(\\d+)");
  private static final String README_NAME = "README.txt";
  private static final String SIGNATURE = "Headway put this folder here";
  private static final int MOST_README_BYTES = 4096;
  private static final String README =
      String.join(
          "\n",
          SIGNATURE + " so that a DataNode without its agent refuses this volume.",
          "Synced bytes of the replicas that are named here may be only in Headway's sync journal.",
          "",
          "Start the DataNode with the agent, or stop it and run: sudo headway drain",
          "Either one replays the journal and removes this folder.",
          "",
          "Do not delete it. Block recovery would cut the sound replicas on other DataNodes down",
          "to the length of the short ones here.",
          "");

  private Guard() {}

  /**
   * Whether the folder is there and is ours, since an operator may have one of that name. With a
   * stranger's file in it, that takes the marker and one of our files. This lists the folder.
   */
  static boolean stands(Path volume) throws IOException {
    Path folder = volume.resolve(NAME);
    if (!isTaken(folder) || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    List<Path> files = Folders.list(folder);
    int ours = 0;
    for (Path file : files) {
      ours += isOurs(file) ? 1 : 0;
    }
    return ours == files.size() || (ours > 0 && ReplicaFiles.exists(volume.resolve(Marker.NAME)));
  }

  /** Fails if something else has the guard's name. */
  static void requireRoom(Path volume) throws IOException {
    Path place = volume.resolve(NAME);
    if (isTaken(place) && !stands(volume)) {
      throw new IOException(place + " is in the way, and is not Headway's: move it elsewhere");
    }
  }

  /** Puts the guard up with this list, and makes all names in the volume's root durable. */
  static void place(Path volume, Collection<ReplicaId> replicas, Media media) throws IOException {
    if (!stands(volume)) {
      requireRoom(volume);
      clearDraft(volume);
      Path draft = volume.resolve(DRAFT);
      Folders.createBelow(volume, draft);
      Files.write(
          draft.resolve(README_NAME), README.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
      for (ReplicaId replica : replicas) {
        Files.createFile(draft.resolve(entry(replica)));
      }
      if (!replicas.isEmpty()) {
        media.sync(draft);
      }
      Files.move(draft, volume.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    }
    media.sync(volume);
  }

  /** Takes the guard down durably, with its list. */
  static void remove(Path volume, Media media) throws IOException {
    clearDraft(volume);
    if (stands(volume)) {
      Files.move(volume.resolve(NAME), volume.resolve(DRAFT), StandardCopyOption.ATOMIC_MOVE);
      media.sync(volume);
      clearDraft(volume);
    }
  }

  /** The file that lists this replica. */
  static Path entryOf(Path volume, ReplicaId replica) {
    return volume.resolve(NAME).resolve(entry(replica));
  }

  static List<ReplicaId> listed(Path volume) throws IOException {
    List<ReplicaId> replicas = new ArrayList<>();
    for (Path file : Folders.list(volume.resolve(NAME))) {
      Matcher name = ENTRY.matcher(String.valueOf(file.getFileName()));
      if (name.matches()) {
        ReplicaId.parse(name.group(1), name.group(2), name.group(3)).ifPresent(replicas::add);
      }
    }
    return replicas;
  }

  /** Deletes our files. Any others keep the folder, under a name that Hadoop does not mind. */
  private static void clearDraft(Path volume) throws IOException {
    Path draft = volume.resolve(DRAFT);
    if (Files.isDirectory(draft, LinkOption.NOFOLLOW_LINKS)) {
      for (Path file : Folders.list(draft)) {
        if (isOurs(file)) {
          Files.deleteIfExists(file);
        }
      }
      Folders.deleteIfEmpty(draft);
    }
    if (isTaken(draft)) {
      Path kept = volume.resolve(STRAYS);
      for (int number = 2; isTaken(kept); number++) {
        kept = volume.resolve(STRAYS + "." + number);
      }
      Files.move(draft, kept);
    }
  }

  private static boolean isOurs(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.isRegularFile() || found.size() > MOST_README_BYTES) {
        return false;
      }
      if (!name.equals(README_NAME)) {
        return found.size() == 0 && ENTRY.matcher(name).matches();
      }
      // It is not synced, so a power cut may leave it short, or full of zeros.
      String text = new String(Files.readAllBytes(file), UTF_8).replace("\0", "");
      return text.startsWith(SIGNATURE) || SIGNATURE.startsWith(text);
    } catch (NoSuchFileException struckOffMeanwhile) {
      return true;
    }
  }

  /** A failing disk is an error, since no guard would mean that nothing is in doubt. */
  private static boolean isTaken(Path path) throws IOException {
    return Files.isSymbolicLink(path) || ReplicaFiles.exists(path);
  }

  private static String entry(ReplicaId replica) {
    return replica.poolId + "_blk_" + replica.blockId + "_" + replica.generationStamp;
  }
}
