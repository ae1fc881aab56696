package dev.headway.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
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

  private static final Pattern ENTRY = Pattern.compile("(.+)_blk_(-?\\d+)_(\\d+)");
  private static final String README =
      String.join(
          "\n",
          "Headway put this folder here so that a DataNode without its agent refuses this volume.",
          "Synced bytes of the replicas that are named here may be only in Headway's sync journal.",
          "",
          "Start the DataNode with the agent, or stop it and run: sudo headway drain",
          "Either one replays the journal and removes this folder.",
          "",
          "Do not delete it. Block recovery would cut the sound replicas on other DataNodes down",
          "to the length of the short ones here.",
          "");

  private Guard() {}

  static boolean stands(Path volume) {
    return Files.isDirectory(volume.resolve(NAME), LinkOption.NOFOLLOW_LINKS);
  }

  /** Puts the guard up with this list, and makes all names in the volume's root durable. */
  static void place(Path volume, Collection<ReplicaId> replicas, Media media) throws IOException {
    if (!stands(volume)) {
      if (Files.exists(volume.resolve(NAME), LinkOption.NOFOLLOW_LINKS)) {
        throw new IOException(
            volume.resolve(NAME) + " is in the way: delete it, as only Hadoop 0.x needed it");
      }
      Path draft = volume.resolve(DRAFT);
      Folders.deleteTree(draft);
      Folders.createBelow(volume, draft);
      Files.write(
          draft.resolve("README.txt"), README.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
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
    Path draft = volume.resolve(DRAFT);
    Folders.deleteTree(draft);
    if (stands(volume)) {
      Files.move(volume.resolve(NAME), draft, StandardCopyOption.ATOMIC_MOVE);
      media.sync(volume);
      Folders.deleteTree(draft);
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

  private static String entry(ReplicaId replica) {
    return replica.poolId + "_blk_" + replica.blockId + "_" + replica.generationStamp;
  }
}
