package dev.headway.journal;

import dev.headway.settings.Values;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.hadoop.io.IOUtils;

/**
 * Replays the logs that a crash has left, while no DataNode uses the volumes. It needs no native
 * library and creates no file, so that root may run it. It can be interrupted and run again.
 */
public final class Drain {
  /** What a log that could not be read in full is renamed to. */
  static final String SET_ASIDE = LogFile.NAME + ".damaged";

  private final Media media;
  private final Report report = new Report();
  private final List<Closeable> held = new ArrayList<>();
  private final Set<Path> locked = new LinkedHashSet<>();
  private final Map<String, Path> volumesById = new HashMap<>();
  private final List<Path> marked = new ArrayList<>();
  private final Set<Path> namedLogs = new LinkedHashSet<>();
  private final Map<Path, LogHeader> undrained = new LinkedHashMap<>();
  private final Set<Path> damaged = new LinkedHashSet<>();
  private final Map<ReplicaId, List<LogReader.Found>> records = new LinkedHashMap<>();

  private Drain(Media media) {
    this.media = media;
  }

  /** Whether a volume says that synced data of its replicas may be only in a log. */
  public static boolean isNeededBy(Path volume) {
    return Files.exists(volume.resolve(Marker.NAME));
  }

  /**
   * Replays every sound record. If there is no problem, it then marks the logs as drained.
   *
   * @param volumes the DataNode's folders
   * @param folder that of the SSD's log, if the journal is on
   * @param acceptLoss whether to drain in spite of problems. A damaged log is then set aside
   * @throws IOException if a DataNode is using the folders
   */
  public static Report run(List<Path> volumes, Optional<Path> folder, boolean acceptLoss)
      throws IOException {
    return run(volumes, folder, acceptLoss, new Media());
  }

  static Report run(List<Path> volumes, Optional<Path> folder, boolean acceptLoss, Media media)
      throws IOException {
    Drain drain = new Drain(media);
    try {
      drain.read(volumes, folder);
      drain.replay();
      if (acceptLoss || drain.report.problems().isEmpty()) {
        drain.finish();
      }
      return drain.report;
    } finally {
      drain.held.forEach(IOUtils::closeStream);
    }
  }

  private void read(List<Path> volumes, Optional<Path> folder) throws IOException {
    for (Path volume : volumes) {
      if (isNeededBy(volume)) {
        readMarker(volume);
      }
    }
    // A log that no marker names may still have records for a volume that is not mounted.
    Set<Path> logs = new LinkedHashSet<>(namedLogs);
    folder.ifPresent(ssd -> logs.add(ssd.resolve(LogFile.NAME)));
    volumes.forEach(volume -> logs.add(volume.resolve(LogFile.NAME)));
    for (Path log : logs) {
      if (namedLogs.contains(log) || Files.exists(log)) {
        readLog(log);
      }
    }
    if (!records.isEmpty()) {
      volumes.forEach(this::identify);
    }
  }

  private void readMarker(Path volume) throws IOException {
    marked.add(volume);
    try {
      lock(volume.resolve(FolderLock.OF_VOLUME));
      namedLogs.addAll(Marker.read(volume));
    } catch (FolderLock.InUseException e) {
      throw e;
    } catch (IOException | InvalidPathException e) {
      report.problem(describe(e));
    }
  }

  private void readLog(Path log) throws IOException {
    Consumer<String> trouble = namedLogs.contains(log) ? report::problem : report::note;
    Consumer<String> damage = trouble.andThen(any -> damaged.add(log));
    try {
      if (!Repair.exists(log)) {
        trouble.accept(log + " is missing, and a volume depends on it: mount its drive");
        return;
      }
      if (!lock(log.resolveSibling(FolderLock.OF_LOG))) {
        // The same log, by another path.
        return;
      }
      LogHeader header = LogHeader.read(log);
      if (!header.drained) {
        undrained.put(log, header);
        report.logs.add(log);
        LogReader reader = new LogReader(log, header);
        held.add(reader);
        reader.scan(this::collect, damage, report::note);
      }
    } catch (FolderLock.InUseException e) {
      throw e;
    } catch (UnknownFormatException | AccessDeniedException e) {
      report.problem(describe(e));
      damaged.add(log);
    } catch (IOException e) {
      damage.accept(describe(e));
    }
  }

  /** False if this drain has the lock already. Without the file, no process can have it. */
  private boolean lock(Path file) throws IOException {
    if (!Files.exists(file)) {
      return true;
    }
    if (!locked.add(file.toRealPath())) {
      return false;
    }
    held.add(FolderLock.take(file));
    return true;
  }

  private void collect(LogReader.Found record) {
    records.computeIfAbsent(record.replica, any -> new ArrayList<>()).add(record);
  }

  /** Goes by the storage ID, since a disk may come back under another mount point. */
  private void identify(Path volume) {
    try {
      String id = Marker.load(volume.resolve("current/VERSION")).getProperty("storageID");
      volumesById.put(String.valueOf(id), volume);
    } catch (IOException e) {
      report.note("cannot tell which volume " + volume + " is: " + describe(e));
    }
  }

  private void replay() {
    Set<String> missing = new TreeSet<>();
    records.forEach(
        (replica, found) -> {
          Path volume = volumesById.get(replica.storageId);
          if (volume == null) {
            missing.add(replica.storageId);
          } else {
            repair(volume, replica, found);
          }
        });
    for (String storageId : missing) {
      report.problem(
          "the journal has synced data for the volume "
              + Values.quote(storageId)
              + ", which is in no folder of dfs.datanode.data.dir: mount it");
    }
  }

  private void repair(Path volume, ReplicaId replica, List<LogReader.Found> found) {
    try {
      int written =
          marked.contains(volume) ? Repair.of(volume, replica, found, media, report::note) : 0;
      report.records += written;
      report.replicas += written > 0 ? 1 : 0;
      report.obsoleteRecords += found.size() - written;
    } catch (IOException | IllegalArgumentException e) {
      report.problem("cannot replay " + replica + " on " + volume + ": " + describe(e));
    }
  }

  private void finish() {
    for (Map.Entry<Path, LogHeader> log : undrained.entrySet()) {
      if (!damaged.contains(log.getKey())) {
        markDrained(log.getKey(), log.getValue());
      }
    }
    for (Path volume : marked) {
      try {
        Marker.remove(volume, media);
      } catch (IOException e) {
        report.note("cannot remove the marker of " + volume + ": " + describe(e));
      }
    }
    for (Path log : damaged) {
      try {
        Files.move(log, log.resolveSibling(SET_ASIDE), StandardCopyOption.ATOMIC_MOVE);
        report.note(log + " is now " + SET_ASIDE + ", which nothing reads");
      } catch (IOException e) {
        report.note("cannot set " + log + " aside: " + describe(e));
      }
    }
    report.drained = true;
  }

  /** A log that stays undrained is replayed again, or ignored for want of a marker. */
  private void markDrained(Path log, LogHeader header) {
    try {
      header.asDrained().write(log, media);
    } catch (IOException e) {
      report.note("cannot mark " + log + " as drained: " + describe(e));
    }
  }

  /** The message of a {@link FileSystemException} is often only a path. */
  private static String describe(Exception e) {
    if (e instanceof AccessDeniedException) {
      return "no permission for " + e.getMessage() + ": run this as the DataNode's user";
    }
    return e instanceof FileSystemException || e.getMessage() == null
        ? e.toString()
        : String.valueOf(e.getMessage());
  }
}
