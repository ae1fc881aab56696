package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One DataNode's running journal: which replicas depend on it, and their way into its logs. */
public final class Journal implements Closeable {

  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final long STOP_SECONDS = 30;
  private static final long REMOVAL_POLL_MILLIS = 20;

  final Host host;
  final Media media;
  final Logs logs;
  final Dependants dependants;
  final Cleaner cleaner;

  /** Lists replicas while their writers do their first sync, so that the two share its time. */
  final Executor background;

  /** Guarded by the logs' lock. */
  private final List<String> changingBlocks = new ArrayList<>();

  private final Thread cleanerThread;
  private final Thread stopOnExit = new Thread(this::close, "headway-journal-exit");

  Journal(
      List<LogFile> files,
      Steering steering,
      Duration age,
      Duration patience,
      Host host,
      Media media,
      LongSupplier clock,
      Executor background) {
    this.background = background;
    this.host = host;
    this.media = media;
    this.logs = new Logs(steering, host, patience.toNanos(), clock);
    files.forEach(file -> logs.all.add(new Log(logs.all.size(), file, logs)));
    this.dependants = new Dependants(logs, media);
    this.cleaner = new Cleaner(logs, dependants, age.toNanos());
    this.cleanerThread = daemon(cleaner::run, "headway-journal-clean-up");
  }

  /**
   * Opens the logs, which have to be drained. A hard disk whose log cannot be opened is left out.
   *
   * @param steering is given the folders of the hard disks that have a log, in their logs' order
   * @param age how old a record may get before a clean-up begins
   */
  public static Journal open(
      LogPlace ssd,
      List<LogPlace> disks,
      Function<List<Path>, Steering> steering,
      Duration age,
      Host host,
      LongSupplier clock)
      throws IOException {
    Media media = new Media();
    List<LogFile> files = new ArrayList<>();
    files.add(LogFile.open(ssd, media, clock));
    List<Path> folders = new ArrayList<>();
    try {
      for (LogPlace disk : disks) {
        try {
          files.add(LogFile.open(disk, media, clock));
          folders.add(disk.folder);
        } catch (IOException e) {
          host.fault("could not open a hard disk's log", e);
        }
      }
      // Its threads end by themselves when they are idle.
      Executor background =
          Executors.newCachedThreadPool(work -> daemon(work, "headway-journal-guard"));
      Journal journal =
          new Journal(
              files, steering.apply(folders), age, PATIENCE, host, media, clock, background);
      // On SIGTERM, which is how a DataNode is stopped, Hadoop does not call its shutdown().
      Runtime.getRuntime().addShutdownHook(journal.stopOnExit);
      journal.startLogs();
      journal.startCleaner();
      return journal;
    } catch (RuntimeException | Error e) {
      files.forEach(LogFile::close);
      throw e;
    }
  }

  /** The logs that are flushed although they were declared power-safe, each with the reason. */
  public Map<Path, String> flushedAnyway() {
    Map<Path, String> reasons = new LinkedHashMap<>();
    logs.all.forEach(
        log -> log.file.whyFlushed.ifPresent(why -> reasons.put(log.file.path(), why)));
    return reasons;
  }

  void startLogs() {
    for (int log = 0; log < logs.count(); log++) {
      daemon(logs.all.get(log)::run, "headway-journal-log-" + log).start();
    }
  }

  void startCleaner() {
    cleanerThread.start();
  }

  /**
   * Syncs a block's files before its generation stamp changes, and keeps it out of the journal
   * until {@link #changed}, which is due even if this throws.
   *
   * @throws IOException if the disk fails. The change must not happen, as it would void the records
   */
  public void changing(String poolId, long blockId) throws IOException {
    String block = ReplicaId.block(poolId, blockId);
    List<JournaledReplica> affected = new ArrayList<>();
    logs.locked(
        () -> {
          changingBlocks.add(block);
          for (JournaledReplica replica : dependants.replicas()) {
            if (replica.id.blockId == blockId && replica.id.poolId.equals(poolId)) {
              replica.sealed = true;
              affected.add(replica);
            }
          }
        });
    for (JournaledReplica replica : affected) {
      replica.makeDurable();
    }
  }

  /** Ends what {@link #changing} began. */
  public void changed(String poolId, long blockId) {
    logs.locked(() -> changingBlocks.remove(ReplicaId.block(poolId, blockId)));
  }

  /** Lets go of a volume that has failed or is being swapped out, and of its log, soon. */
  public void volumeRemoved(Path volume) {
    logs.locked(
        () -> {
          Dependence dependence = dependants.of(volume);
          if (dependence != null) {
            dependence.leave();
          }
          logs.all.stream().filter(log -> log.file.place.folder.equals(volume)).forEach(Log::end);
          cleaner.hurry();
        });
    dependants.forget(
        logs.lockedGet(
            () ->
                dependants.replicas().stream()
                    .filter(JournaledReplica::hasFailed)
                    .collect(Collectors.toList())));
  }

  /**
   * Waits until the journal has done with a volume that was removed.
   *
   * @throws IOException if its disk is too slow for that
   */
  public void awaitRemoval(Path volume) throws IOException {
    long untilNanos = logs.nowNanos() + TimeUnit.SECONDS.toNanos(STOP_SECONDS);
    try {
      while (cleanerThread.isAlive() && isBusyWith(volume)) {
        if (logs.nowNanos() - untilNanos > 0) {
          throw new IOException("Headway is still syncing blocks on " + volume + ": try again");
        }
        cleanerThread.join(REMOVAL_POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while " + volume + " was synced");
    }
  }

  private boolean isBusyWith(Path volume) {
    Dependence dependence = dependants.of(volume);
    return dependence != null && (dependence.isLeaving() || dependence.isHeld());
  }

  /** Drains the journal. Syncs from now on are ordinary ones. */
  @Override
  public void close() {
    logs.locked(
        () -> {
          logs.end();
          cleaner.hurry();
        });
    try {
      cleanerThread.join(TimeUnit.SECONDS.toMillis(STOP_SECONDS));
      if (cleanerThread.isAlive()) {
        host.fault(Cleaner.NOT_DRAINED, new TimeoutException("a disk took " + STOP_SECONDS + " s"));
      }
      Runtime.getRuntime().removeShutdownHook(stopOnExit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IllegalStateException exiting) {
      return;
    }
  }

  /** Null if the volume can take no further writer. */
  @Nullable Dependence dependenceOf(Path volume) {
    return logs.lockedGet(() -> logs.haveEnded() ? null : dependants.admitTo(volume));
  }

  boolean enrol(JournaledReplica replica) {
    return logs.lockedGet(
        () ->
            takesRecords(replica)
                && !changingBlocks.contains(replica.id.block())
                && dependants.add(replica));
  }

  /** Writes a record, and returns whether it is durable. */
  boolean commit(JournaledReplica replica, SyncRecord record, @Nullable SyncRecord tail) {
    Commit commit = logs.lockedGet(() -> submit(replica, record, tail));
    if (commit == null) {
      return false;
    }
    Commit awaited = commit.isLate() ? logs.lockedGet(() -> resend(replica, commit)) : commit;
    boolean durable = awaited.await(logs.patienceNanos);
    host.add(Host.Count.OVERFLOWS, durable || record.isTail ? 0 : 1);
    return durable;
  }

  /** Guards a partial chunk if the log has room. Without that it is as exposed as on stock. */
  void keepTail(JournaledReplica replica, @Nullable SyncRecord tail) {
    if (tail == null) {
      logs.locked(() -> replica.tail = null);
    } else {
      commit(replica, tail, tail);
    }
  }

  void closed(JournaledReplica replica) {
    logs.locked(
        () -> {
          if (!replica.closed && dependants.has(replica)) {
            cleaner.add(replica);
          }
          replica.closed = true;
        });
  }

  /** Has a replica synced and let go at once. Its writer goes on with ordinary syncs. */
  void recall(JournaledReplica replica) {
    logs.locked(
        () -> {
          replica.sealed = true;
          closed(replica);
          cleaner.hurry();
        });
  }

  private @Nullable Commit submit(
      JournaledReplica replica, SyncRecord record, @Nullable SyncRecord tail) {
    if (!takesRecords(replica)) {
      return null;
    }
    replica.tail = tail;
    if (!record.isTail) {
      cleaner.add(replica);
    }
    return logs.submit(record);
  }

  /** Gives a late record up for a copy on the SSD, if that can be had. Both may land. */
  private Commit resend(JournaledReplica replica, Commit late) {
    if (!takesRecords(replica) || !logs.hasRoom(Steering.SSD, late.record.bytes())) {
      return late;
    }
    Commit copy = new Commit(late.record, false);
    cleaner.add(replica);
    logs.offer(Steering.SSD, copy);
    host.add(Host.Count.RESENDS, 1);
    return copy;
  }

  private boolean takesRecords(JournaledReplica replica) {
    return !logs.haveEnded() && !replica.sealed && !replica.closed && !replica.isLeaving();
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
