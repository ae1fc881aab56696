package dev.headway.datanode.journal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IOUtils;

/**
 * A volume's replicas that may lack synced bytes. Block recovery would cut sound replicas down to
 * their length, so they are kept outside {@code current}, where Hadoop never looks. The folder is
 * laid out as a volume, so that a replay can mend them there.
 */
public final class SetAside {
  /** The folder's name, in the volume's root. */
  public static final String NAME = "headway-set-aside";

  /** What an operator has to do about such replicas. */
  public static final String ADVICE =
      "If hdfs fsck shows their blocks as sound, run: sudo headway drain --discard. For a block"
          + " with no other replica, stop the DataNode and run: sudo headway drain --restore blk_ID";

  private static final int FORMAT = 1;
  private static final String FORMAT_FILE = "format.properties";
  private static final String FORMAT_DRAFT = FORMAT_FILE + ".new";
  private static final String COPY_DRAFT = "copy.new";
  private static final Pattern REPLICA_FILE = Pattern.compile("blk_-?\\d+(_\\d+\\.meta)?");

  private final Path volume;
  private final Path folder;
  private final Media media;

  SetAside(Path volume, Media media) {
    this.volume = volume;
    this.folder = volume.resolve(NAME);
    this.media = media;
  }

  /** Touches no file. */
  public static SetAside on(Path volume) {
    return new SetAside(volume, new Media());
  }

  /** Whether the volume has such a folder, with more than what an operator has left in it. */
  public static boolean isOn(Path volume) {
    Path folder = volume.resolve(NAME);
    return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        && (Files.exists(folder.resolve(FORMAT_FILE)) || Files.exists(folder.resolve("current")));
  }

  /**
   * Copies a block's newest replica back into its volume. The original stays, since the NameNode
   * has the copy deleted if it no longer wants it.
   *
   * @return the block files that it made
   * @throws IOException if no such replica is set aside, the node has another, or a DataNode runs
   */
  public static List<Path> restore(List<Path> volumes, long blockId) throws IOException {
    List<Closeable> locks = new ArrayList<>();
    try {
      for (Path volume : volumes) {
        if (Files.exists(volume.resolve(FolderLock.OF_VOLUME))) {
          locks.add(FolderLock.take(volume.resolve(FolderLock.OF_VOLUME)));
        }
      }
      Map<String, ReplicaId> newestByPool = new HashMap<>();
      Map<ReplicaId, Path> places = new HashMap<>();
      for (Path volume : volumes) {
        for (ReplicaId replica : on(volume).replicas()) {
          if (replica.blockId == blockId) {
            places.putIfAbsent(replica, volume);
            newestByPool.merge(
                replica.poolId,
                replica,
                (one, other) -> one.generationStamp >= other.generationStamp ? one : other);
          }
        }
      }
      List<Path> restored = new ArrayList<>();
      for (Map.Entry<ReplicaId, Path> place : places.entrySet()) {
        if (newestByPool.containsValue(place.getKey())) {
          requireNoOther(volumes, place.getKey());
          restored.add(on(place.getValue()).copyBack(place.getKey()));
        }
      }
      if (restored.isEmpty()) {
        throw new IOException("no replica of blk_" + blockId + " is set aside on this node");
      }
      return restored;
    } finally {
      locks.forEach(IOUtils::closeStream);
    }
  }

  /** The block file of each replica. */
  public List<Path> blockFiles() throws IOException {
    List<Path> blocks = new ArrayList<>();
    for (ReplicaId replica : replicas()) {
      ReplicaFiles files = ReplicaFiles.byMeta(folder, replica);
      if (files != null) {
        blocks.add(files.block);
      }
    }
    return blocks;
  }

  /** Whether it has a replica of this block whose generation stamp is at least this one. */
  public boolean has(String poolId, long blockId, long generationStamp) throws IOException {
    return replicas().stream()
        .filter(replica -> replica.poolId.equals(poolId) && replica.blockId == blockId)
        .anyMatch(replica -> replica.generationStamp >= generationStamp);
  }

  /** Deletes the replicas for good, and returns how many there were. A DataNode may be running. */
  public int discard() throws IOException {
    int count = replicas().size();
    if (isOn(volume)) {
      Folders.prune(folder.resolve("current"), REPLICA_FILE);
      for (String name : Arrays.asList(COPY_DRAFT, FORMAT_DRAFT, FORMAT_FILE)) {
        Files.deleteIfExists(folder.resolve(name));
      }
      Folders.deleteIfEmpty(folder);
    }
    return count;
  }

  /** Moves those of the replicas that the volume has, durably, and returns how many that was. */
  int take(Collection<ReplicaId> replicas) throws IOException {
    Set<Path> changed = new LinkedHashSet<>();
    List<ReplicaId> earlier = Collections.emptyList();
    int count = 0;
    for (ReplicaId replica : replicas) {
      ReplicaFiles from = ReplicaFiles.byMeta(volume, replica);
      if (from == null) {
        continue;
      }
      if (count++ == 0) {
        create();
        earlier = replicas();
      }
      ReplicaFiles to = from.under(folder);
      if (changed.add(to.folder)) {
        Folders.createBelow(volume, to.folder);
        Folders.syncDownTo(volume, to.folder, media);
      }
      for (ReplicaId old : earlier) {
        if (old.blockId == replica.blockId && old.poolId.equals(replica.poolId)) {
          dropInFavourOf(to, old);
        }
      }
      dropReplicaCache(replica);
      // The .meta file goes last, so that a drain which is interrupted finds the replica again.
      for (ReplicaFiles place : Arrays.asList(from.rbw(), from.finalized())) {
        if (ReplicaFiles.exists(place.block)) {
          Files.move(place.block, to.block, StandardCopyOption.ATOMIC_MOVE);
          changed.add(place.folder);
        }
      }
      Files.move(from.meta, to.meta, StandardCopyOption.ATOMIC_MOVE);
      changed.add(from.folder);
    }
    for (Path touched : changed) {
      media.sync(touched);
    }
    return count;
  }

  /** Replays records into the replica if it is here, and returns how many it wrote. */
  int mend(ReplicaId replica, List<LogReader.Found> records, Report report) throws IOException {
    checkFormat();
    int written = Repair.of(folder, replica, records, media, report::note);
    if (written > 0) {
      report.note("replayed " + written + " records into " + replica + " in " + folder);
    }
    return written;
  }

  /** An earlier .meta file would pair the new bytes with its own stamp and checksums. */
  private void dropInFavourOf(ReplicaFiles next, ReplicaId old) throws IOException {
    ReplicaFiles rbw = ReplicaFiles.rbw(folder, old);
    for (ReplicaFiles place : Arrays.asList(rbw, rbw.finalized())) {
      if (!place.meta.equals(next.meta) && Files.deleteIfExists(place.meta)) {
        if (!place.block.equals(next.block)) {
          Files.deleteIfExists(place.block);
        }
        media.sync(place.folder);
      }
    }
  }

  private List<ReplicaId> replicas() throws IOException {
    checkFormat();
    return StoredReplicas.all(folder);
  }

  private void checkFormat() throws IOException {
    Path file = folder.resolve(FORMAT_FILE);
    if (ReplicaFiles.exists(file)) {
      Marker.formatOf(file, Marker.load(file), FORMAT);
    }
  }

  private void create() throws IOException {
    checkFormat();
    Path file = folder.resolve(FORMAT_FILE);
    if (!ReplicaFiles.exists(file)) {
      Folders.createBelow(volume, folder);
      Path draft = folder.resolve(FORMAT_DRAFT);
      Files.deleteIfExists(draft);
      String text = "# These replicas may lack synced bytes. See: headway drain --help\nformat=";
      Files.write(draft, (text + FORMAT + "\n").getBytes(US_ASCII), StandardOpenOption.CREATE_NEW);
      publish(draft, file);
    }
  }

  private Path copyBack(ReplicaId replica) throws IOException {
    ReplicaFiles from = ReplicaFiles.find(folder, replica, media);
    if (from == null || !ReplicaFiles.exists(ReplicaFiles.pool(volume, replica))) {
      throw new IOException(replica + " lacks its block file, or its block pool has been deleted");
    }
    ReplicaFiles to = from.under(volume);
    Folders.createBelow(volume, to.folder);
    dropReplicaCache(replica);
    // Hadoop ignores a .meta file that has no block file, so that one comes first.
    copy(from.meta, to.meta);
    copy(from.block, to.block);
    Folders.syncDownTo(volume, to.folder, media);
    return to.block;
  }

  private void copy(Path from, Path to) throws IOException {
    Path draft = folder.resolve(COPY_DRAFT);
    Files.copy(from, draft, StandardCopyOption.REPLACE_EXISTING, LinkOption.NOFOLLOW_LINKS);
    publish(draft, to);
  }

  private void publish(Path draft, Path file) throws IOException {
    Folders.giveOwnerOf(volume, draft);
    media.sync(draft);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** A DataNode that starts soon after a clean stop believes this list instead of its folders. */
  private void dropReplicaCache(ReplicaId replica) throws IOException {
    Path pool = ReplicaFiles.pool(volume, replica);
    if (Files.deleteIfExists(pool.resolve("replicas"))) {
      media.sync(pool);
    }
  }

  private static void requireNoOther(List<Path> volumes, ReplicaId replica) throws IOException {
    for (Path volume : volumes) {
      ReplicaFiles rbw = ReplicaFiles.rbw(volume, replica);
      for (Path block : Arrays.asList(rbw.block, rbw.finalized().block)) {
        if (ReplicaFiles.exists(block)) {
          throw new IOException("this node has a replica of that block already: " + block);
        }
      }
    }
  }
}
