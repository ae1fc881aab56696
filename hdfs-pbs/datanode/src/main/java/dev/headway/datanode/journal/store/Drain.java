package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Replays the logs that a crash has left, while no DataNode uses the volumes. It needs no native
 * library and leaves nothing that root owns, so root may run it. It can be interrupted and run
 * again.
 *
 * <p>A volume is freed only when each replica on it has all its synced bytes, or is {@linkplain
 * SetAside set aside}.
 */
public final class Drain {
  /** Who drains. All but the first set aside what may lack synced bytes. */
  enum Occasion {
    /** An operator, who can mend a problem and try again. */
    COMMAND,
    LOSS_ACCEPTED,
    START,
    /** The other volumes and the logs are in use, so the logs stay as they are. */
    HOT_SWAP
  }

  private final Occasion occasion;
  private final Media media;
  private final Report report = new Report();
  private final FoundLogs logs;
  private final List<Closeable> held = new ArrayList<>();
  private final Set<Path> locked = new LinkedHashSet<>();
  private final Map<String, Path> volumesById = new HashMap<>();
  private final Map<Path, Marked> marked = new LinkedHashMap<>();

  private Drain(Occasion occasion, Media media) {
    this.occasion = occasion;
    this.media = media;
    this.logs =
        new FoundLogs(media, report, occasion == Occasion.START || occasion == Occasion.HOT_SWAP);
    held.add(logs);
  }

  /** Whether a volume says that synced data of its replicas may be only in a log. */
  public static boolean isNeededBy(Path volume) {
    try {
      return Files.exists(volume.resolve(Marker.NAME)) || Guard.stands(volume);
    } catch (IOException unreadable) {
      // It may be our guard. A drain then names the error.
      return isGuarded(volume);
    }
  }

  /** Whether a DataNode without the agent would refuse the volume. */
  public static boolean isGuarded(Path volume) {
    return Files.isDirectory(volume.resolve(Guard.NAME));
  }

  /**
   * Replays every sound record. If there is no problem, it then frees the volumes and the logs.
   *
   * @param volumes the DataNode's folders
   * @param folder that of the SSD's log, if the journal is on
   * @param acceptLoss whether to drain in spite of problems, by setting replicas aside
   * @throws IOException if a DataNode is using the folders
   */
  public static Report run(List<Path> volumes, Optional<Path> folder, boolean acceptLoss)
      throws IOException {
    Occasion occasion = acceptLoss ? Occasion.LOSS_ACCEPTED : Occasion.COMMAND;
    return run(volumes, folder, occasion, new Media());
  }

  /** Drains for a DataNode that starts. A volume that cannot be made safe stays in need. */
  public static Report atStart(List<Path> volumes, Optional<Path> folder) throws IOException {
    return run(volumes, folder, Occasion.START, new Media());
  }

  /** The same, for volumes that a running DataNode is about to add. */
  public static Report beforeAdding(List<Path> volumes) throws IOException {
    return run(volumes, Optional.empty(), Occasion.HOT_SWAP, new Media());
  }

  static Report run(List<Path> volumes, Optional<Path> folder, Occasion occasion, Media media)
      throws IOException {
    Drain drain = new Drain(occasion, media);
    try {
      drain.read(volumes, folder);
      drain.marked.values().forEach(drain::assess);
      drain.logs.reportTheRest();
      drain.logs.records.forEach(drain::replay);
      if (occasion != Occasion.COMMAND || drain.report.problems().isEmpty()) {
        drain.finish();
      }
      return drain.report;
    } finally {
      drain.held.forEach(IOUtils::closeStream);
    }
  }

  private void read(List<Path> volumes, Optional<Path> folder) throws IOException {
    Set<Path> places = new LinkedHashSet<>();
    for (Path volume : volumes) {
      if (isNeededBy(volume)) {
        Marker marker = readMarker(volume);
        places.addAll(marker == null ? Collections.emptyList() : marker.logs);
      }
    }
    // A log that no marker names may still have records for a volume that is not mounted.
    folder.ifPresent(ssd -> places.add(ssd.resolve(LogFile.NAME)));
    volumes.forEach(volume -> places.add(volume.resolve(LogFile.NAME)));
    for (Path log : places) {
      logs.read(log);
    }
    if (!logs.records.isEmpty()) {
      volumes.forEach(this::identify);
    }
  }

  private @Nullable Marker readMarker(Path volume) throws FolderLock.InUseException {
    Marked one = marked.computeIfAbsent(volume, Marked::new);
    try {
      // Without the file, no process can have the lock.
      Path lock = volume.resolve(FolderLock.OF_VOLUME);
      if (Files.exists(lock) && locked.add(lock.toRealPath())) {
        held.add(FolderLock.take(lock));
      }
      if (ReplicaFiles.exists(volume.resolve(Marker.NAME))) {
        one.marker = Marker.read(volume);
      } else if (!Guard.listed(volume).isEmpty()) {
        one.losses.add(volume.resolve(Marker.NAME) + " is missing, so its logs are not known");
      }
    } catch (FolderLock.InUseException e) {
      throw e;
    } catch (IOException e) {
      one.losses.add(Folders.describe(e));
      one.isForeign = e instanceof UnknownFormatException;
    }
    return one.marker;
  }

  /** Goes by the storage ID, since a disk may come back under another mount point. */
  private void identify(Path volume) {
    try {
      String id = Marker.load(volume.resolve("current/VERSION")).getProperty("storageID");
      if (id == null) {
        throw new IOException("its VERSION file has no storageID");
      }
      volumesById.put(id, volume);
    } catch (IOException e) {
      String trouble = "cannot tell which volume " + volume + " is: " + Folders.describe(e);
      Marked one = marked.get(volume);
      if (one == null) {
        report.note(trouble);
      } else {
        one.losses.add(trouble);
      }
    }
  }

  /** Finds the replicas that a lost log puts in doubt, before the replay changes files' times. */
  private void assess(Marked one) {
    Marker marker = one.marker;
    if (marker != null) {
      one.losses.addAll(logs.lossesOf(marker));
    }
    if (one.losses.isEmpty()) {
      return;
    }
    try {
      boolean hasGuard = Guard.stands(one.volume);
      // With such a marker, the guard is up before the first record and until after the last.
      boolean listsAll = marker != null && !marker.runs.isEmpty();
      if (one.isForeign || (!hasGuard && !listsAll)) {
        one.inDoubt.addAll(StoredReplicas.writtenLast(one.volume));
        Guard.place(one.volume, one.inDoubt, media);
      }
      if (hasGuard) {
        one.inDoubt.addAll(Guard.listed(one.volume));
      }
      if (listsAll && one.inDoubt.isEmpty()) {
        one.losses.forEach(loss -> report.note(loss + ". No replica here needed it"));
        return;
      }
    } catch (IOException e) {
      one.isStuck = true;
      report.problem("cannot list the replicas of " + one.volume + ": " + Folders.describe(e));
    }
    one.losses.forEach(report::problem);
  }

  /** A log that turns up late still mends the replicas that were set aside for want of it. */
  private void replay(ReplicaId replica, List<LogReader.Found> found) {
    Path volume = volumesById.get(replica.storageId);
    Marked one = volume == null ? null : marked.get(volume);
    if (volume == null || (one != null && one.isStuck)) {
      logs.keepFor(replica, found);
      return;
    }
    try {
      int written = 0;
      if (one != null) {
        written = Repair.of(volume, replica, found, media, gap -> doubt(one, replica, gap));
      }
      if (SetAside.isOn(volume)) {
        written = Math.max(written, new SetAside(volume, media).mend(replica, found, report));
      }
      report.records += written;
      report.replicas += written > 0 ? 1 : 0;
      report.obsoleteRecords += found.size() - written;
    } catch (IOException | IllegalArgumentException e) {
      doubt(
          one, replica, "cannot replay " + replica + " on " + volume + ": " + Folders.describe(e));
      logs.keepFor(replica, found);
    }
  }

  private void doubt(@Nullable Marked one, ReplicaId replica, String problem) {
    if (one == null || one.losses.isEmpty()) {
      report.problem(problem);
    } else {
      report.note(problem);
    }
    if (one != null) {
      one.inDoubt.add(replica.onAnyVolume());
    }
  }

  private void finish() {
    marked.values().forEach(this::free);
    if (occasion != Occasion.HOT_SWAP) {
      logs.retire(occasion == Occasion.LOSS_ACCEPTED);
    }
    report.drained = marked.values().stream().noneMatch(one -> one.isStuck);
  }

  private void free(Marked one) {
    if (one.isStuck) {
      return;
    }
    try {
      if (!one.inDoubt.isEmpty()) {
        // If this stops half way, the guard keeps Hadoop off the volume.
        Guard.place(one.volume, one.inDoubt, media);
        report.setAside += new SetAside(one.volume, media).take(one.inDoubt);
      }
      Guard.remove(one.volume, media);
      Marker.remove(one.volume, media);
    } catch (IOException e) {
      one.isStuck = true;
      report.problem("cannot free " + one.volume + " from the journal: " + Folders.describe(e));
      logs.records.forEach(
          (replica, found) -> {
            if (one.volume.equals(volumesById.get(replica.storageId))) {
              logs.keepFor(replica, found);
            }
          });
    }
  }

  /** A volume that depends on logs. */
  private static final class Marked {
    final Path volume;

    /** Why any of its listed replicas may lack synced bytes. */
    final List<String> losses = new ArrayList<>();

    final Set<ReplicaId> inDoubt = new LinkedHashSet<>();
    @Nullable Marker marker;

    /** Whether its marker has a format that this release does not know. */
    boolean isForeign;

    /** Whether it cannot be made safe, and so has to go on depending on the logs. */
    boolean isStuck;

    Marked(Path volume) {
      this.volume = volume;
    }
  }
}
