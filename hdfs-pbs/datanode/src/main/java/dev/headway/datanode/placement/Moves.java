package dev.headway.datanode.placement;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.headway.core.placement.Departures;
import dev.headway.datanode.placement.Survey.Found;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.util.DiskChecker.DiskOutOfSpaceException;

/**
 * The thread that takes bulky and cold blocks off the SSDs, one at a time, and all those of a pool
 * whose NameNode cannot bear them. It never moves a block to an SSD, nor one that it did not put
 * there, so it cannot undo the Mover's work.
 *
 * <p>Its delays count its own steps, a second apart, and not the clock: a pause of the whole JVM
 * must not use up the time that another thread is given.
 */
final class Moves {
  /** How long old files stay, for readers that have looked them up and not yet opened them. */
  private static final int GRACE_STEPS = 5;

  /** The pause after Hadoop has allowed no hard disk, for it logs each refusal. */
  private static final int NO_ROOM_STEPS = 10;

  private static final long STEP_WORK_NANOS = SECONDS.toNanos(2);
  private static final long STOP_MILLIS = SECONDS.toMillis(5);

  private final Internals internals;
  private final Scheduling scheduling;
  private final Tiers tiers;
  private final Changeovers changeovers;
  private final NameNodes nameNodes;
  private final int highWaterPercent;
  private final Thread thread = new Thread(this::run, "headway-moves");
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final BlockingQueue<Found> closedBulky = new LinkedBlockingQueue<>(Survey.MOST_BLOCKS);

  // The rest belongs to the thread.
  private final Deque<Found> bulky = new ArrayDeque<>();
  private final Deque<List<Move>> movedByStep = new ArrayDeque<>();
  private final Map<String, Departures<Found>> ssds = new HashMap<>();
  private long step;
  private long pausedUntilStep;

  Moves(
      Internals internals,
      Scheduling scheduling,
      Tiers tiers,
      Changeovers changeovers,
      NameNodes nameNodes,
      int highWaterPercent) {
    this.internals = internals;
    this.changeovers = changeovers;
    this.nameNodes = nameNodes;
    this.scheduling = scheduling;
    this.tiers = tiers;
    this.highWaterPercent = highWaterPercent;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** No interrupt: it would close a file in the middle of a sync, or fail a call into Hadoop. */
  void stop() {
    stopped.countDown();
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Asks for a block that has just been closed to be moved. If too many wait, a survey finds it.
   */
  void addBulky(String poolId, long blockId) {
    closedBulky.offer(new Found(poolId, blockId, true, 0));
  }

  private void run() {
    try {
      while (!stopped.await(1, SECONDS)) {
        movedByStep.addLast(new ArrayList<>());
        if (movedByStep.size() > GRACE_STEPS) {
          movedByStep.removeFirst().forEach(this::finish);
        }
        if (isWanted()) {
          step();
        }
      }
      // The readers of the last step's blocks still get a step.
      if (!movedByStep.isEmpty() && !movedByStep.getLast().isEmpty()) {
        SECONDS.sleep(1);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // A DataNode that stops lists only the new replicas for its next start, which would therefore
    // not clear old files away.
    movedByStep.forEach(moves -> moves.forEach(this::finish));
  }

  private boolean isWanted() {
    return stopped.getCount() > 0 && scheduling.isOn();
  }

  private void step() {
    step++;
    long endNanos = scheduling.nanoTime() + STEP_WORK_NANOS;
    while (!bulky.isEmpty() && hasTime(endNanos)) {
      move(bulky.remove());
    }
    // They wait for the next step, since Hadoop finalizes and reports a block after closing it.
    closedBulky.drainTo(bulky, Math.max(0, Survey.MOST_BLOCKS - bulky.size()));
    try {
      for (FsVolumeImpl volume : tiers.volumes(StorageType.SSD)) {
        Departures<Found> ssd =
            ssds.computeIfAbsent(volume.getStorageID(), id -> new Departures<>(highWaterPercent));
        tend(volume, ssd);
        clearUnfitPools(volume, ssd);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      scheduling.fault("could not survey an SSD", e);
    }
  }

  private boolean hasTime(long endNanos) {
    return isWanted() && step >= pausedUntilStep && endNanos - scheduling.nanoTime() > 0;
  }

  private void tend(FsVolumeImpl volume, Departures<Found> ssd) throws IOException {
    List<String> pools = Arrays.asList(volume.getBlockPoolList());
    if (ssd.beginsSurvey(step, pools.size(), tiers.roomOf(volume), leavingBytes(volume))) {
      List<Found> found = Survey.of(volume, pools);
      ssd.found(found);
      if (!ssd.isDraining()) {
        found.stream()
            .filter(block -> block.bulky)
            .limit(Math.max(0, Survey.MOST_BLOCKS - bulky.size()))
            .forEach(bulky::add);
      }
    }
    long endNanos = scheduling.nanoTime() + STEP_WORK_NANOS;
    while (ssd.isDraining() && hasTime(endNanos)) {
      Found cold = ssd.nextCold(tiers.roomOf(volume), leavingBytes(volume));
      if (cold == null) {
        return;
      }
      if (move(cold)) {
        ssd.movedCold();
      }
    }
  }

  private void clearUnfitPools(FsVolumeImpl volume, Departures<Found> ssd) throws IOException {
    Set<String> pools = new HashSet<>(nameNodes.unfitPools());
    pools.retainAll(Arrays.asList(volume.getBlockPoolList()));
    if (ssd.beginsUnfitSurvey(step, pools)) {
      ssd.foundUnfit(step, Survey.of(volume, pools));
    }
    long endNanos = scheduling.nanoTime() + STEP_WORK_NANOS;
    while (hasTime(endNanos)) {
      Found unfit = ssd.nextUnfit();
      if (unfit == null) {
        return;
      }
      move(unfit);
    }
  }

  /** The bytes of old files that are about to be deleted. */
  private long leavingBytes(FsVolumeImpl volume) {
    return movedByStep.stream()
        .flatMap(List::stream)
        .filter(move -> move.ssd.equals(volume))
        .mapToLong(move -> move.bytes)
        .sum();
  }

  private boolean move(Found found) {
    try {
      LocalReplica replica = internals.replica(new ExtendedBlockId(found.blockId, found.poolId));
      if (replica == null || replica.getVolume().getStorageType() != StorageType.SSD) {
        return false;
      }
      if (replica.getState() != ReplicaState.FINALIZED) {
        if (found.bulky) {
          addBulky(found.poolId, found.blockId);
        }
        return false;
      }
      if (Mark.of(replica.getBlockFile().toPath()) == Mark.NONE) {
        return false;
      }
      Move move = new Move(internals, scheduling, changeovers, found.poolId, replica);
      if (!move.to(tiers.hardDiskFor(move.bytes), this::isWanted)) {
        return false;
      }
      movedByStep.getLast().add(move);
      scheduling.add(found.bulky ? Counter.BULKY_MOVES : Counter.COLD_MOVES, 1);
      scheduling.add(Counter.MOVED_BYTES, move.bytes);
      return true;
    } catch (DiskOutOfSpaceException noRoom) {
      pausedUntilStep = step + NO_ROOM_STEPS;
      if (found.bulky) {
        addBulky(found.poolId, found.blockId);
      }
      return false;
    } catch (IOException | RuntimeException | LinkageError e) {
      if (isWanted()) {
        scheduling.fault("could not move a block, which stays on the SSD", e);
      }
      return false;
    }
  }

  private void finish(Move move) {
    try {
      move.finish();
    } catch (IOException | RuntimeException | LinkageError e) {
      scheduling.fault("left the old files of a moved block to the directory scanner", e);
    }
  }
}
