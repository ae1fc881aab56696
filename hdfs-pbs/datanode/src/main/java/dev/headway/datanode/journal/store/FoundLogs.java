package dev.headway.datanode.journal.store;

import dev.headway.client.internal.Values;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The logs that a drain finds: their records, which markers they satisfy, and their fate. */
final class FoundLogs implements Closeable {
  /** What a log that could not be read in full is renamed to. */
  static final String DAMAGED = LogFile.NAME + ".damaged";

  /** The ending of a log whose records wait for a later replay. */
  static final String KEPT = ".kept";

  final Map<ReplicaId, List<LogReader.Found>> records = new LinkedHashMap<>();

  private final Media media;
  private final Report report;
  private final boolean mayBeInUse;
  private final List<Closeable> held = new ArrayList<>();
  private final Map<Path, Entry> byPath = new HashMap<>();
  private final Map<Path, Entry> byRealPath = new LinkedHashMap<>();
  private final Set<String> blamed = new LinkedHashSet<>();

  /** If {@code mayBeInUse}, a log that a DataNode has open is left alone instead of refused. */
  FoundLogs(Media media, Report report, boolean mayBeInUse) {
    this.media = media;
    this.report = report;
    this.mayBeInUse = mayBeInUse;
  }

  /** Reads the log, if it is there, and those that were kept beside it. */
  void read(Path log) throws FolderLock.InUseException {
    readOne(log);
    keptBeside(log).forEach(this::readKept);
  }

  /** Why records that this marker's volume needs may be missing; empty if none can be. */
  List<String> lossesOf(Marker marker) {
    List<String> losses = new ArrayList<>();
    for (int i = 0; i < marker.logs.size(); i++) {
      Path log = marker.logs.get(i);
      losses.addAll(
          marker.runs.isEmpty() ? lossesAt(log, i == 0) : lossesOf(log, marker.runs.get(i)));
    }
    blamed.addAll(losses);
    return losses;
  }

  /** Reports what is wrong with logs that no volume here depends on. */
  void reportTheRest() {
    for (Entry entry : byRealPath.values()) {
      for (String trouble : entry.troubles) {
        if (entry.isForeign) {
          report.problem(trouble);
        } else if (!blamed.contains(trouble)) {
          report.note(trouble);
        }
      }
    }
  }

  /** Keeps the logs that hold these records, for a later replay. */
  void keepFor(ReplicaId replica, List<LogReader.Found> found) {
    for (LogReader.Found record : found) {
      byPath.computeIfAbsent(record.log(), Entry::new).awaited.add(replica.storageId);
    }
  }

  /**
   * Frees the logs' places for a new run. A log that stays undrained is only replayed again.
   *
   * @param withForeign whether a log of an unknown format makes way too
   */
  void retire(boolean withForeign) {
    for (Entry entry : byRealPath.values()) {
      LogHeader header = entry.header;
      try {
        if (header != null && !entry.awaited.isEmpty()) {
          keep(entry, header);
        } else if (entry.isDamaged || (entry.isForeign && withForeign)) {
          putAway(entry.path);
        } else if (header != null && entry.isScanned && entry.path.toString().endsWith(KEPT)) {
          Files.delete(entry.path);
        } else if (header != null && entry.isScanned) {
          header.asDrained().write(entry.path, media);
        }
      } catch (IOException e) {
        report.note("cannot retire " + entry.path + ": " + Folders.describe(e));
      }
    }
  }

  @Override
  public void close() {
    held.forEach(IOUtils::closeStream);
  }

  /** A disk may come back under another mount point, so a log is known by its run. */
  private List<String> lossesOf(Path log, long run) {
    for (Entry entry : byRealPath.values()) {
      if (entry.header != null && entry.header.run == run) {
        return entry.troubles;
      }
    }
    if (byRealPath.values().stream().anyMatch(it -> it.header != null && it.header.follows(run))) {
      return Collections.emptyList();
    }
    Entry entry = byPath.get(log);
    return entry != null && entry.header == null ? entry.troubles : missing(log);
  }

  /** Format 1 knows only paths. A drained log in the SSD's place may well be a new one. */
  private List<String> lossesAt(Path log, boolean hasToBeUndrained) {
    List<Path> paths = new ArrayList<>(keptBeside(log));
    paths.add(log);
    List<String> losses = new ArrayList<>();
    boolean isThere = false;
    for (Path path : paths) {
      Entry entry = byPath.get(path);
      if (entry != null) {
        losses.addAll(entry.troubles);
        isThere |= entry.isScanned || !hasToBeUndrained;
      }
    }
    return isThere || !losses.isEmpty() ? losses : missing(log);
  }

  private List<String> missing(Path log) {
    return Collections.singletonList(
        byPath.containsKey(log)
            ? log + " has been replaced since a volume came to depend on it"
            : log + " is missing, and a volume depends on it: mount its drive");
  }

  private void readOne(Path log) throws FolderLock.InUseException {
    Entry entry = enter(log);
    if (entry == null) {
      return;
    }
    try {
      // Without the file, no process can have the lock.
      Path lock = log.resolveSibling(FolderLock.OF_LOG);
      if (Files.exists(lock)) {
        held.add(FolderLock.take(lock));
      }
      scan(entry, true);
    } catch (FolderLock.InUseException e) {
      if (!mayBeInUse) {
        throw e;
      }
      entry.troubles.add(log + " is in use by a DataNode");
      blamed.addAll(entry.troubles);
      scan(entry, false);
    } catch (IOException e) {
      entry.troubles.add(Folders.describe(e));
    }
  }

  private void readKept(Path log) {
    Entry entry = enter(log);
    if (entry != null) {
      scan(entry, true);
    }
  }

  /** Null if there is nothing to read, or it has been read by this path or another. */
  private @Nullable Entry enter(Path log) {
    Entry entry = new Entry(log);
    Path real = log;
    try {
      if (byPath.containsKey(log) || !ReplicaFiles.exists(log)) {
        return null;
      }
      real = log.toRealPath();
    } catch (IOException e) {
      entry.troubles.add(Folders.describe(e));
    }
    Entry earlier = byRealPath.putIfAbsent(real, entry);
    byPath.put(log, earlier == null ? entry : earlier);
    return earlier == null && entry.troubles.isEmpty() ? entry : null;
  }

  private void scan(Entry entry, boolean isOurs) {
    try {
      LogHeader header = LogHeader.read(entry.path);
      entry.header = header;
      if (isOurs && !header.drained) {
        report.logs.add(entry.path);
        LogReader reader = new LogReader(entry.path, header);
        held.add(reader);
        reader.scan(this::collect, entry.troubles::add, report::note);
        entry.isScanned = true;
        entry.isDamaged = !entry.troubles.isEmpty();
      }
    } catch (IOException e) {
      entry.troubles.add(Folders.describe(e));
      entry.isForeign = isOurs && e instanceof UnknownFormatException;
      entry.isDamaged = isOurs && !entry.isForeign && !(e instanceof AccessDeniedException);
    }
  }

  private void collect(LogReader.Found record) {
    records.computeIfAbsent(record.replica, any -> new ArrayList<>()).add(record);
  }

  private static List<Path> keptBeside(Path log) {
    try {
      return Folders.list(folderOf(log)).stream()
          .filter(file -> String.valueOf(file.getFileName()).startsWith(LogFile.NAME))
          .filter(file -> file.toString().endsWith(KEPT))
          .collect(Collectors.toList());
    } catch (IOException e) {
      // A volume that needs one of them then misses its log.
      return Collections.emptyList();
    }
  }

  /** A dead disk must not keep the DataNode from starting, and one that returns needs its data. */
  private void keep(Entry entry, LogHeader header) throws IOException {
    Path kept = entry.path.resolveSibling(LogFile.NAME + "." + Long.toHexString(header.run) + KEPT);
    report.keep(
        kept
            + " has synced data for "
            + entry.awaited.stream().map(Values::quote).collect(Collectors.joining(", "))
            + ", which is in no working folder of dfs.datanode.data.dir: mount that volume, or"
            + " delete the file if it is lost for good");
    if (!kept.equals(entry.path)) {
      Files.move(entry.path, kept, StandardCopyOption.ATOMIC_MOVE);
      media.sync(folderOf(kept));
    }
  }

  private void putAway(Path log) throws IOException {
    Path free = log.resolveSibling(DAMAGED);
    for (int i = 2; Files.exists(free); i++) {
      free = log.resolveSibling(DAMAGED + "." + i);
    }
    Files.move(log, free, StandardCopyOption.ATOMIC_MOVE);
    report.note(log + " is now " + free.getFileName() + ", which nothing reads");
  }

  private static Path folderOf(Path log) {
    return log.toAbsolutePath().resolve("..").normalize();
  }

  private static final class Entry {
    final Path path;
    final List<String> troubles = new ArrayList<>();

    /** The storage IDs of the records that could not be replayed. */
    final Set<String> awaited = new TreeSet<>();

    @Nullable LogHeader header;
    boolean isScanned;
    boolean isDamaged;

    /** Whether it has a format that this release does not know. */
    boolean isForeign;

    Entry(Path path) {
      this.path = path;
    }
  }
}
