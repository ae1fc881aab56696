package dev.headway.datanode.placement;

import dev.headway.core.placement.Room;
import dev.headway.datanode.Scheduling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.jspecify.annotations.Nullable;

/** A DataNode's volumes of the types DISK and SSD. Each call sees those that it has just then. */
final class Tiers {
  private final FsDatasetSpi<?> dataset;
  private final Scheduling scheduling;
  private final int reservePercent;
  private final AtomicInteger diskTurn = new AtomicInteger();
  private final AtomicInteger ssdTurn = new AtomicInteger();
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  Tiers(FsDatasetSpi<?> dataset, Scheduling scheduling, int reservePercent) {
    this.dataset = dataset;
    this.scheduling = scheduling;
    this.reservePercent = reservePercent;
  }

  /** The hard disk with the least work waiting, or null if none has room. */
  @Nullable FsVolumeImpl hardDiskFor(long bytes) throws IOException {
    return Room.choose(rooms(StorageType.DISK), bytes, 0, diskTurn.getAndIncrement());
  }

  /** An SSD that has room beside its reserve, or null. */
  @Nullable FsVolumeImpl ssdFor(long bytes) throws IOException {
    return Room.choose(rooms(StorageType.SSD), bytes, reservePercent, ssdTurn.getAndIncrement());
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
        volume, volume.getCapacity(), volume.getAvailable(), scheduling.workWaiting(volume));
  }

  private List<Room<FsVolumeImpl>> rooms(StorageType type) throws IOException {
    List<Room<FsVolumeImpl>> rooms = new ArrayList<>();
    for (FsVolumeImpl volume : volumes(type)) {
      if (!refused.contains(volume.getStorageID())) {
        rooms.add(roomOf(volume));
      }
    }
    return rooms;
  }
}
