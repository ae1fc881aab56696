package dev.headway.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Syncs the block files that have records, and so reclaims the logs. */
final class Cleaner {
  static final String NOT_DRAINED = "left the sync journal undrained, for the next start to replay";

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MOST_TURNS_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final int MANY_REPLICAS = Journal.MOST_REPLICAS / 4;

  private final Journal journal;
  private final Logs logs;
  private final long ageNanos;

  // Guarded by the logs' lock.
  private final Set<JournaledReplica> unsynced = new LinkedHashSet<>();
  private long oldestNanos;
  private long newestNanos;
  private boolean stopping;

  private volatile boolean hurried;

  Cleaner(Journal journal, long ageNanos) {
    this.journal = journal;
    this.logs = journal.logs;
    this.ageNanos = ageNanos;
  }

  /** Notes that the next clean-up has to sync this replica. The caller holds the lock. */
  void add(JournaledReplica replica) {
    newestNanos = System.nanoTime();
    oldestNanos = unsynced.isEmpty() ? newestNanos : oldestNanos;
    unsynced.add(replica);
  }

  /** Asks for a clean-up that waits for no turn. The caller holds the lock. */
  void hurry() {
    hurried = true;
    logs.needsCleanUp.signal();
  }

  /** Makes the next clean-up the last, whatever comes of it. The caller holds the lock. */
  void stop() {
    stopping = true;
    hurry();
  }

  /** The thread's work. */
  void run() {
    try {
      boolean failed = false;
      while (!journal.logsInUse.isEmpty()) {
        boolean isLast = awaitNeed(failed);
        failed = !cleanUp();
        if (failed && isLast) {
          throw new IOException("a block file could not be synced");
        }
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      journal.host.fault(NOT_DRAINED, e);
      logs.locked(() -> logs.all.forEach(Log::end));
    } finally {
      logs.all.forEach(log -> log.file.close());
    }
  }

  /** Does one clean-up; false if a disk failed, and so the logs keep all that they have. */
  boolean cleanUp() {
    Cut cut = logs.lockedGet(Cut::new);
    try {
      if (!syncAll(cut.replicas, cut.inTurns)) {
        logs.locked(() -> cut.replicas.forEach(this::add));
        return false;
      }
      reclaim(cut);
      letGo(cut);
      journal.host.add(Host.Count.CLEAN_UPS, 1);
      return true;
    } finally {
      logs.locked(() -> logs.steering.cleaning(false, System.nanoTime()));
    }
  }

  /** Returns whether the DataNode is stopping. */
  private boolean awaitNeed(boolean afterFailure) throws InterruptedException {
    logs.lock.lock();
    try {
      // The pause also lets the logs announce what the last clean-up released.
      long leftNanos = afterFailure ? RETRY_NANOS : POLL_NANOS / 10;
      while (!stopping && (leftNanos > 0 || !isNeeded())) {
        leftNanos = logs.needsCleanUp.awaitNanos(leftNanos > 0 ? leftNanos : POLL_NANOS);
      }
      return stopping;
    } finally {
      logs.lock.unlock();
    }
  }

  private boolean isNeeded() {
    long nowNanos = System.nanoTime();
    if (hurried || logs.areFilling() || !endedLogs().isEmpty()) {
      return true;
    }
    return !unsynced.isEmpty()
        && (nowNanos - oldestNanos >= ageNanos
            || unsynced.size() >= MANY_REPLICAS
            || (nowNanos - newestNanos >= IDLE_NANOS && logs.steering.isIdle(nowNanos)));
  }

  private List<Log> endedLogs() {
    return logs.all.stream()
        .filter(log -> log.hasEnded() && journal.logsInUse.contains(log.file.path()))
        .collect(Collectors.toList());
  }

  private boolean syncAll(List<JournaledReplica> replicas, boolean inTurns) {
    long beganNanos = System.nanoTime();
    BooleanSupplier urgent =
        () ->
            !inTurns
                || hurried
                || logs.areNearlyFull()
                || System.nanoTime() - beganNanos > MOST_TURNS_NANOS;
    replicas.forEach(replica -> replica.turns.ask());
    replicas.forEach(replica -> replica.turns.await(urgent));
    boolean all = true;
    for (JournaledReplica replica : replicas) {
      try {
        sync(replica, inTurns && !hurried);
      } catch (IOException e) {
        // The NameNode has been told that the replicas of a removed volume are gone.
        all &= replica.isLeaving();
        journal.host.fault("could not sync a block that is in the sync journal", e);
      }
    }
    return all;
  }

  private static void sync(JournaledReplica replica, boolean withPass) throws IOException {
    Closeable pass = withPass ? replica.turns.enter() : () -> {};
    try {
      replica.makeDurable();
    } finally {
      pass.close();
    }
  }

  /** Writes the open replicas' tails anew, and only then gives up the batches that held them. */
  private void reclaim(Cut cut) {
    List<Commit> tails = new ArrayList<>();
    logs.locked(() -> cut.tails.forEach(tail -> tails.add(logs.renew(tail))));
    long untilNanos = System.nanoTime() + logs.patienceNanos;
    tails.forEach(tail -> tail.await(untilNanos));
    logs.locked(
        () -> {
          for (int log = 0; log < logs.count(); log++) {
            logs.all.get(log).release(cut.batches.get(log));
          }
          logs.noteFullness();
          cut.finished.forEach(journal.replicas::remove);
        });
    cut.finished.forEach(JournaledReplica::forget);
  }

  /** Frees the volumes from the logs that have ended, and the logs from the volumes that left. */
  private void letGo(Cut cut) {
    for (Marker marker : cut.leaving) {
      attempt(marker::remove);
      journal.markers.remove(marker.volume);
    }
    List<Path> inUse = new ArrayList<>(journal.logsInUse);
    cut.ended.forEach(log -> inUse.remove(log.file.path()));
    journal.logsInUse = inUse;
    if (!cut.ended.isEmpty()) {
      journal.markers.values().forEach(marker -> attempt(() -> marker.name(() -> inUse)));
    }
    // Last, since the drive of a log that has ended may hang.
    for (Log log : cut.ended) {
      attempt(log.file::markDrained);
      log.file.close();
    }
  }

  /** The data is safe by now. A disk that fails here must not keep the others tied to the logs. */
  private void attempt(Chore chore) {
    try {
      chore.run();
    } catch (IOException e) {
      journal.host.fault("could not mark a log or a volume as drained", e);
    }
  }

  private interface Chore {
    void run() throws IOException;
  }

  /**
   * What one clean-up covers, taken under the lock. A record is made from bytes that are in the
   * files already, so a sync that starts after this covers every batch and tail up to here.
   */
  private final class Cut {
    final List<JournaledReplica> replicas = new ArrayList<>(unsynced);
    final List<JournaledReplica> finished = new ArrayList<>();
    final List<SyncRecord> tails = new ArrayList<>();
    final List<Long> batches = new ArrayList<>();
    final List<Marker> leaving = new ArrayList<>();
    final List<Log> ended;
    final boolean inTurns = !hurried;

    Cut() {
      boolean isEnd = logs.haveEnded();
      if (isEnd) {
        logs.all.forEach(Log::end);
      }
      ended = endedLogs();
      for (Marker marker : journal.markers.values()) {
        if (isEnd || marker.isLeaving()) {
          leaving.add(marker);
        }
      }
      logs.all.forEach(log -> batches.add(log.ring.nextNumber()));
      for (JournaledReplica replica : journal.replicas) {
        if (isEnd || replica.closed || replica.isLeaving()) {
          // It loses its tail, so its files must agree even if it has no other record.
          finished.add(replica);
          if (!unsynced.contains(replica)) {
            replicas.add(replica);
          }
        } else if (replica.tail != null && !replica.sealed) {
          tails.add(replica.tail);
        }
      }
      unsynced.clear();
      hurried = false;
      logs.steering.cleaning(true, System.nanoTime());
    }
  }
}
