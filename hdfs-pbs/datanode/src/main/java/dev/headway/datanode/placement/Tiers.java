package dev.headway.datanode.placement;

import static org.apache.hadoop.hdfs.DFSConfigKeys.DFS_DATANODE_FSDATASET_VOLUME_CHOOSING_POLICY_KEY;

import dev.headway.core.placement.Room;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.RoundRobinVolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.util.DiskChecker.DiskOutOfSpaceException;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A DataNode's volumes of the types DISK and SSD. Each call sees those that it has just then.
 *
 * <p>Hadoop's policy has the last word on every volume. The round robin prefers none, so we propose
 * one after another until it agrees. Any other policy was set for its preferences, and so chooses.
 */
final class Tiers {
  private final FsDatasetSpi<?> dataset;
  private final Scheduling scheduling;
  private final int reservePercent;
  private final AtomicInteger diskTurn = new AtomicInteger();
  private final AtomicInteger ssdTurn = new AtomicInteger();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  /**
   * Null where the DataNode has another policy. It is a second instance, since a list of one would
   * send the DataNode's own back to the first volume for all other blocks.
   */
  private final @Nullable VolumeChoosingPolicy<FsVolumeImpl> roundRobin;

  Tiers(FsDatasetSpi<?> dataset, Configuration conf, Scheduling scheduling, int reservePercent) {
    this.dataset = dataset;
    this.scheduling = scheduling;
    this.reservePercent = reservePercent;
    Class<?> usual = RoundRobinVolumeChoosingPolicy.class;
    if (conf.getClass(DFS_DATANODE_FSDATASET_VOLUME_CHOOSING_POLICY_KEY, usual) == usual) {
      roundRobin = new RoundRobinVolumeChoosingPolicy<>();
      ReflectionUtils.setConf(roundRobin, conf);
    } else {
      roundRobin = null;
    }
  }

  /** Whether a hard disk is chosen by its load, and not by the DataNode's policy alone. */
  boolean choosesHardDisk() {
    return roundRobin != null;
  }

  /** For the hard disk with the least work waiting. */
  Choice hardDiskFor(long bytes) throws IOException {
    return choice(StorageType.DISK, rooms(StorageType.DISK, bytes, 0), bytes, diskTurn);
  }

  /** For an SSD that has room beside its reserve; null if none has. */
  @Nullable Choice ssdFor(long bytes) throws IOException {
    List<Room<FsVolumeImpl>> rooms = rooms(StorageType.SSD, bytes, reservePercent);
    return rooms.isEmpty() ? null : choice(StorageType.SSD, rooms, bytes, ssdTurn);
  }

  private Choice choice(
      StorageType type, List<Room<FsVolumeImpl>> rooms, long bytes, AtomicInteger turns) {
    int turn = turns.getAndIncrement();
    return new Choice(
        type,
        (offered, policy) -> {
          List<Room<FsVolumeImpl>> left = new ArrayList<>(rooms);
          left.removeIf(room -> !offered.contains(room.volume()));
          if (roundRobin != null) {
            return firstAgreed(roundRobin, left, bytes, turn);
          }
          FsVolumeImpl chosen = policy.chooseVolume(offered, bytes, null);
          if (left.stream().noneMatch(room -> room.volume().equals(chosen))) {
            throw new DiskOutOfSpaceException("placement has no room on " + chosen);
          }
          return chosen;
        });
  }

  private static FsVolumeImpl firstAgreed(
      VolumeChoosingPolicy<FsVolumeImpl> policy,
      List<Room<FsVolumeImpl>> left,
      long bytes,
      int turn)
      throws IOException {
    while (!left.isEmpty()) {
      Room<FsVolumeImpl> best = Room.choose(left, turn);
      try {
        return policy.chooseVolume(Collections.singletonList(best.volume()), bytes, null);
      } catch (DiskOutOfSpaceException tooFull) {
        left.remove(best);
      }
    }
    throw new DiskOutOfSpaceException("no volume that Hadoop allows has room");
  }

  long freeDiskBytes() throws IOException {
    long bytes = 0;
    for (FsVolumeImpl disk : volumes(StorageType.DISK)) {
      bytes += disk.getAvailable();
    }
    return bytes;
  }

  /** Chooses this volume no more until the DataNode restarts. */
  void refuse(FsVolumeSpi volume) {
    refused.add(volume.getStorageID());
  }

  List<FsVolumeImpl> volumes(StorageType type) throws IOException {
    List<FsVolumeImpl> found = new ArrayList<>();
    try (FsDatasetSpi.FsVolumeReferences all = dataset.getFsVolumeReferences()) {
      for (FsVolumeSpi volume : all) {
        if (volume.getStorageType() == type && volume instanceof FsVolumeImpl) {
          found.add((FsVolumeImpl) volume);
        }
      }
    }
    return found;
  }

  Room<FsVolumeImpl> roomOf(FsVolumeImpl volume) throws IOException {
    return new Room<>(
        volume, volume.getCapacity(), volume.getAvailable(), scheduling.pressure(volume));
  }

  private List<Room<FsVolumeImpl>> rooms(StorageType type, long bytes, int freePercent)
      throws IOException {
    List<Room<FsVolumeImpl>> rooms = new ArrayList<>();
    for (FsVolumeImpl volume : volumes(type)) {
      Room<FsVolumeImpl> room = roomOf(volume);
      if (room.fits(bytes, freePercent) && !refused.contains(volume.getStorageID())) {
        rooms.add(room);
      }
    }
    return rooms;
  }
}
