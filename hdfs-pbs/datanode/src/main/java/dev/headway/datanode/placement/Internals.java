package dev.headway.datanode.placement;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.LocalReplica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeReference;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.util.AutoCloseableLock;
import org.jspecify.annotations.Nullable;

/** The parts of a DataNode's dataset that are not public, or that differ between releases. */
final class Internals {
  private static final String DATASET =
      "org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsDatasetImpl";
  private static final String LOCKS = "org.apache.hadoop.hdfs.server.common.DataNodeLockManager";

  private interface Locking {
    Object lock(String poolId) throws IOException;
  }

  final DataNode datanode;

  private final FsDatasetSpi<?> dataset;
  private final Object volumeList;
  private final Method getNextVolume;
  private final Method finalizeNewReplica;
  private final Method onBlockFileDeletion;
  private final Method onMetaFileDeletion;
  private final Locking locking;

  /** Throws if this release lacks any of them, before a block is placed that could not leave. */
  Internals(DataNode datanode) throws IOException {
    this.datanode = datanode;
    dataset = datanode.getFSDataset();
    try {
      Field volumes = Class.forName(DATASET).getDeclaredField("volumes");
      volumes.setAccessible(true);
      volumeList = volumes.get(dataset);
      getNextVolume =
          method(volumes.getType(), "getNextVolume", StorageType.class, String.class, long.class);
      finalizeNewReplica =
          method(
              Class.forName(DATASET), "finalizeNewReplica", ReplicaInfo.class, ExtendedBlock.class);
      onBlockFileDeletion =
          method(FsVolumeImpl.class, "onBlockFileDeletion", String.class, long.class);
      onMetaFileDeletion =
          method(FsVolumeImpl.class, "onMetaFileDeletion", String.class, long.class);
      locking = locking(dataset);
    } catch (ReflectiveOperationException e) {
      throw new IOException("this release of Hadoop lacks what a move needs: " + e, e);
    }
  }

  /** The replica that the DataNode serves for a block, if it is in local files. */
  @SuppressWarnings("deprecation") // Nothing else gives the object itself.
  @Nullable LocalReplica replica(ExtendedBlockId block) {
    Object replica = dataset.getReplica(block.getBlockPoolId(), block.getBlockId());
    return replica instanceof LocalReplica ? (LocalReplica) replica : null;
  }

  /** Has Hadoop choose a volume, as for any new replica. */
  FsVolumeReference nextVolume(StorageType type, long bytes) throws IOException {
    return (FsVolumeReference) call(getNextVolume, volumeList, type, null, bytes);
  }

  /** Keeps out every append, recovery and deletion in a block pool, until it is closed. */
  Closeable lock(String poolId) throws IOException {
    return ((AutoCloseableLock) locking.lock(poolId))::close;
  }

  /** Renames a temporary replica into place, and makes it the one that the DataNode serves. */
  void finalizeCopy(ReplicaInfo copy, ExtendedBlock block) throws IOException {
    call(finalizeNewReplica, dataset, copy, block);
  }

  /** Takes a deleted replica out of its volume's counts. */
  void deleted(FsVolumeImpl volume, String poolId, long dataBytes, long metaBytes)
      throws IOException {
    call(onBlockFileDeletion, volume, poolId, dataBytes);
    call(onMetaFileDeletion, volume, poolId, metaBytes);
  }

  /** Hadoop 3.3 has one lock for the dataset, and later releases one for each block pool. */
  private static Locking locking(FsDatasetSpi<?> dataset) throws ReflectiveOperationException {
    if (Arrays.stream(FsDatasetSpi.class.getMethods())
        .noneMatch(method -> method.getName().equals("acquireDatasetLockManager"))) {
      Method acquire = method(FsDatasetSpi.class, "acquireDatasetLock");
      return poolId -> call(acquire, dataset);
    }
    Object locks = method(FsDatasetSpi.class, "acquireDatasetLockManager").invoke(dataset);
    Class<?> levels = Class.forName(LOCKS + "$LockLevel");
    Object pool = levels.getField("BLOCK_POOl").get(null);
    Method writeLock = method(Class.forName(LOCKS), "writeLock", levels, String[].class);
    return poolId -> call(writeLock, locks, pool, new String[] {poolId});
  }

  private static Method method(Class<?> type, String name, Class<?>... arguments)
      throws NoSuchMethodException {
    Method method = type.getDeclaredMethod(name, arguments);
    method.setAccessible(true);
    return method;
  }

  private static Object call(Method method, Object target, @Nullable Object... arguments)
      throws IOException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IOException(method.getName() + " failed: " + e.getCause(), e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the method was made accessible", e);
    }
  }
}
