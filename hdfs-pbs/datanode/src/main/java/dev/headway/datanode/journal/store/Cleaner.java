package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Syncs the block files that have records, and so reclaims the logs.
 *
 * <p>If a disk fails to take its blocks, their records are the only copy. The journal then ends,
 * and leaves its logs as they are for the next start to replay.
 */
final class Cleaner {
  static final String NOT_DRAINED = "left the sync journal undrained, for the next start to replay";

  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long MOST_TURNS_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final int MANY_REPLICAS = Dependants.MOST_REPLICAS / 4;

  private final Dependants dependants;
  private final Logs logs;
  private final long ageNanos;

  // Guarded by the logs' lock.
  private final Set<JournaledReplica> unsynced = new LinkedHashSet<>();
  private long oldestNanos;
  private long newestNanos;

  private volatile boolean hurried;

  /** The volumes that have failed to sync a block. Only the cleaning thread uses it. */
  private final Set<Path> stranded = new HashSet<>();

  Cleaner(Logs logs, Dependants dependants, long ageNanos) {
    this.logs = logs;
    this.dependants = dependants;
    this.ageNanos = ageNanos;
  }

  /** Notes that the next clean-up has to sync this replica. The caller holds the lock. */
  void add(JournaledReplica replica) {
    newestNanos = logs.nowNanos();
    oldestNanos = unsynced.isEmpty() ? newestNanos : oldestNanos;
    unsynced.add(replica);
  }

  /** Asks for a clean-up that waits for no turn. The caller holds the lock. */
  void hurry() {
    hurried = true;
    logs.wakeCleaner();
  }

  /** The thread's work. */
  void run() {
    try {
      while (!dependants.logsInUse().isEmpty()) {
        // The pause lets the logs announce what the last clean-up released.
        logs.awaitNeed(PAUSE_NANOS, this::isNeeded);
        cleanUp();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      logs.host.fault(NOT_DRAINED, e);
      logs.locked(logs::end);
    } finally {
      logs.all.forEach(log -> log.file.close());
    }
  }

  /** Does one clean-up. After the SSD's log has ended, that is the last. */
  void cleanUp() {
    Cut cut = logs.lockedGet(Cut::new);
    syncAll(cut.replicas, cut.inTurns);
    if (stranded.isEmpty() || cut.isEnd) {
      reclaim(cut);
      letGo(cut);
      logs.host.add(Host.Count.CLEAN_UPS, 1);
    } else {
      logs.locked(logs::end);
    }
  }

  private boolean isNeeded() {
    long nowNanos = logs.nowNanos();
    if (hurried || logs.areFilling() || !endedLogs().isEmpty()) {
      return true;
    }
    return !unsynced.isEmpty()
        && (nowNanos - oldestNanos >= ageNanos
            || unsynced.size() >= MANY_REPLICAS
            || (nowNanos - newestNanos >= IDLE_NANOS && logs.steering.isIdle(nowNanos)));
  }

  private List<Log> endedLogs() {
    return dependants.logsInUse().stream().filter(Log::hasEnded).collect(Collectors.toList());
  }

  private void syncAll(List<JournaledReplica> replicas, boolean inTurns) {
    long beganNanos = logs.nowNanos();
    BooleanSupplier urgent =
        () ->
            !inTurns
                || hurried
                || logs.areNearlyFull()
                || logs.nowNanos() - beganNanos > MOST_TURNS_NANOS;
    replicas.forEach(replica -> replica.turns.ask());
    replicas.forEach(replica -> replica.turns.await(urgent));
    for (JournaledReplica replica : replicas) {
      try {
        sync(replica, inTurns && !hurried);
      } catch (IOException e) {
        stranded.add(replica.volume);
        logs.host.fault(NOT_DRAINED, e);
      }
    }
  }

  private void sync(JournaledReplica replica, boolean withPermit) throws IOException {
    Closeable permit = withPermit ? replica.turns.enter() : () -> {};
    long beganNanos = logs.nowNanos();
    try {
      replica.makeDurable();
    } catch (IOException e) {
      replica.turns.failed(logs.nowNanos() - beganNanos, e);
      throw e;
    } finally {
      permit.close();
    }
  }

  /** Writes the open replicas' tails anew, and only then gives up the batches that held them. */
  private void reclaim(Cut cut) {
    List<Commit> tails = new ArrayList<>();
    logs.locked(() -> cut.tails.forEach(tail -> tails.add(logs.renew(tail))));
    long untilNanos = logs.nowNanos() + logs.patienceNanos;
    tails.forEach(tail -> tail.await(untilNanos - logs.nowNanos()));
    logs.locked(
        () -> {
          for (int log = 0; log < logs.count(); log++) {
            logs.all.get(log).release(cut.batches.get(log));
          }
          logs.noteFullness();
        });
    dependants.forget(cut.finished);
  }

  /** Frees the volumes from the logs that they no longer need, and closes those that ended. */
  private void letGo(Cut cut) {
    for (Dependence dependence : dependants.volumes()) {
      if (stranded.contains(dependence.volume)) {
        continue;
      }
      if (cut.leaving.contains(dependence)) {
        attempt(dependence::end);
        dependants.letGo(dependence);
      } else if (cut.finished.stream().anyMatch(one -> one.volume.equals(dependence.volume))) {
        attempt(() -> dependence.strikeOff(cut.finished));
      }
    }
    dependants.noLongerNeed(cut.ended);
    if (!cut.ended.isEmpty() && !cut.isEnd) {
      dependants.volumes().forEach(dependence -> attempt(dependence::followLogs));
    }
    // Last, since the drive of a log that has ended may hang.
    for (Log log : cut.ended) {
      if (stranded.isEmpty()) {
        attempt(log.file::markDrained);
      }
      log.file.close();
    }
  }

  /** The data is safe by now. A disk that fails here must not keep the others tied to the logs. */
  private void attempt(Chore chore) {
    try {
      chore.run();
    } catch (IOException e) {
      logs.host.fault("could not mark a log or a volume as drained", e);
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
    final List<Dependence> leaving = new ArrayList<>();
    final List<Log> ended;
    final boolean inTurns = !hurried;
    final boolean isEnd = logs.haveEnded();

    Cut() {
      if (isEnd) {
        logs.end();
      }
      ended = endedLogs();
      for (Dependence dependence : dependants.volumes()) {
        if (isEnd || dependence.isLeaving()) {
          leaving.add(dependence);
        }
      }
      logs.all.forEach(log -> batches.add(log.ring.nextNumber()));
      for (JournaledReplica replica : dependants.replicas()) {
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
    }
  }
}
