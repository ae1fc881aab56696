package dev.headway.journal;

import dev.headway.settings.Values;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;

/**
 * Replays the logs that a crash has left, while no DataNode uses the volumes. It needs no native
 * library and leaves nothing that root owns, so root may run it. It can be interrupted and run
 * again.
 */
public final class Drain {
  /** What a log that could not be read in full is renamed to. */
  static final String SET_ASIDE = LogFile.NAME + ".damaged";

  /** The ending of a log that waits for a volume which is not there. */
  static final String KEPT = ".kept";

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

  /** For each log, the storage IDs in it that no volume here has. */
  private final Map<Path, Set<String>> awaited = new HashMap<>();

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
    for (Path log : logs) {
      keptBeside(log).forEach(this::readKept);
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
      if (!ReplicaFiles.exists(log)) {
        if (keptBeside(log).isEmpty()) {
          trouble.accept(log + " is missing, and a volume depends on it: mount its drive");
        } else {
          report.note(log + " is not there, and the logs that were kept beside it stand in");
        }
        return;
      }
      if (!lock(log.resolveSibling(FolderLock.OF_LOG))) {
        // The same log, by another path.
        return;
      }
      scan(log, damage);
    } catch (FolderLock.InUseException e) {
      throw e;
    } catch (AccessDeniedException e) {
      trouble.accept(describe(e));
    } catch (UnknownFormatException e) {
      report.problem(describe(e));
      damaged.add(log);
    } catch (IOException e) {
      damage.accept(describe(e));
    }
  }

  private void readKept(Path log) {
    Consumer<String> problem = report::problem;
    Consumer<String> damage = problem.andThen(any -> damaged.add(log));
    try {
      if (locked.add(log.toRealPath())) {
        scan(log, damage);
      }
    } catch (IOException e) {
      damage.accept(describe(e));
    }
  }

  private void scan(Path log, Consumer<String> damage) throws IOException {
    LogHeader header = LogHeader.read(log);
    if (!header.drained) {
      undrained.put(log, header);
      report.logs.add(log);
      LogReader reader = new LogReader(log, header);
      held.add(reader);
      reader.scan(this::collect, damage, report::note);
    }
  }

  private static List<Path> keptBeside(Path log) {
    File[] kept =
        log.toFile()
            .getAbsoluteFile()
            .getParentFile()
            .listFiles((folder, name) -> name.startsWith(LogFile.NAME) && name.endsWith(KEPT));
    return kept == null
        ? Collections.emptyList()
        : Stream.of(kept).map(File::toPath).sorted().collect(Collectors.toList());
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
      Consumer<String> trouble = marked.contains(volume) ? report::problem : report::note;
      trouble.accept("cannot tell which volume " + volume + " is: " + describe(e));
    }
  }

  private void replay() {
    records.forEach(
        (replica, found) -> {
          Path volume = volumesById.get(replica.storageId);
          if (volume != null) {
            repair(volume, replica, found);
            return;
          }
          for (LogReader.Found record : found) {
            awaited.computeIfAbsent(record.log(), any -> new TreeSet<>()).add(replica.storageId);
          }
        });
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

  private void finish() throws IOException {
    for (Path volume : marked) {
      try {
        Marker.remove(volume, media);
      } catch (IOException e) {
        report.note("cannot remove the marker of " + volume + ": " + describe(e));
      }
    }
    for (Map.Entry<Path, LogHeader> entry : undrained.entrySet()) {
      Path log = entry.getKey();
      if (damaged.contains(log)) {
        continue;
      }
      if (awaited.containsKey(log)) {
        keep(log, entry.getValue(), awaited.get(log));
      } else if (log.toString().endsWith(KEPT)) {
        Files.delete(log);
      } else {
        markDrained(log, entry.getValue());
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

  /** A dead disk must not keep the DataNode from starting, and one that returns needs its data. */
  private void keep(Path log, LogHeader header, Set<String> storageIds) throws IOException {
    Path kept = log.resolveSibling(LogFile.NAME + "." + Long.toHexString(header.run) + KEPT);
    if (!kept.equals(log)) {
      Files.move(log, kept, StandardCopyOption.ATOMIC_MOVE);
      media.sync(log.resolve("..").normalize());
    }
    report.keep(
        kept
            + " has synced data for "
            + storageIds.stream().map(Values::quote).collect(Collectors.joining(", "))
            + ", which is in no working folder of dfs.datanode.data.dir: mount that volume, or delete the"
            + " file if it is lost for good");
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
