package dev.headway.datanode.disk;

import dev.headway.datanode.books.Counters;
import dev.headway.disk.NoDescriptorException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.server.datanode.FileIoProvider;
import org.apache.hadoop.hdfs.server.datanode.FileIoProvider.OPERATION;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.util.Time;
import org.jspecify.annotations.Nullable;

/**
 * Tells Hadoop of the I/O that we do for it on one volume, as its {@link FileIoProvider} would
 * have. Hadoop finds slow and failed disks by these figures, and by itself meets only the page
 * cache. A time is the disk's own, without any wait for a permit or a turn. Nothing throws.
 */
public final class HadoopIoStats {
  /** Null for files that are not the DataNode's, of which Hadoop is told nothing. */
  private final @Nullable FsVolumeSpi volume;

  private final Counters counters;

  public HadoopIoStats(@Nullable FsVolumeSpi volume, Counters counters) {
    this.volume = volume;
    this.counters = counters;
  }

  public void read(long nanos, long bytes) {
    timed(OPERATION.READ, nanos, bytes);
  }

  public void wrote(long nanos, long bytes) {
    timed(OPERATION.WRITE, nanos, bytes);
  }

  public void synced(long nanos) {
    timed(OPERATION.SYNC, nanos, 0);
  }

  /** Our opening of a file leaves Hadoop's own nothing to read. */
  public void opened(long nanos) {
    if (volume == null) {
      return;
    }
    try {
      Object profiler = Hooks.PROFILER.get(volume.getFileIoProvider());
      Hooks.AFTER_METADATA.invoke(profiler, volume, OPERATION.OPEN, beginMillis(nanos));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      counters.fault("could not tell Hadoop a disk's time", e);
    }
  }

  /**
   * Counts an error against the volume, and has the DataNode check it, unless our descriptor was
   * only recalled. Call it with no lock.
   */
  public void failed(long nanos, IOException cause) {
    if (volume == null || cause instanceof NoDescriptorException) {
      return;
    }
    try {
      Hooks.FAILURE.invoke(volume.getFileIoProvider(), volume, beginMillis(nanos));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      counters.fault("could not tell Hadoop of a disk's error", e);
    }
  }

  private void timed(OPERATION operation, long nanos, long bytes) {
    if (volume == null) {
      return;
    }
    try {
      Object profiler = Hooks.PROFILER.get(volume.getFileIoProvider());
      // Hadoop answers 0 while its profiling is off, and for what its sample leaves out.
      if ((Long) Hooks.BEFORE.invoke(profiler, volume, operation, bytes) != 0) {
        Hooks.AFTER.invoke(profiler, volume, operation, beginMillis(nanos), bytes);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      counters.fault("could not tell Hadoop a disk's time", e);
    }
  }

  /** Hadoop's hooks take the time at which the I/O began, by its own clock, and end it now. */
  private static long beginMillis(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(Time.monotonicNowNanos() - nanos);
  }

  /** None of these is public. The agent has checked that they are there. */
  private static final class Hooks {
    static final Field PROFILER;
    static final Method BEFORE;
    static final Method AFTER;
    static final Method AFTER_METADATA;
    static final Method FAILURE;

    static {
      try {
        PROFILER = FileIoProvider.class.getDeclaredField("profilingEventHook");
        Class<?> profiler = PROFILER.getType();
        BEFORE = profiler.getMethod("beforeFileIo", FsVolumeSpi.class, OPERATION.class, long.class);
        AFTER =
            profiler.getMethod(
                "afterFileIo", FsVolumeSpi.class, OPERATION.class, long.class, long.class);
        AFTER_METADATA =
            profiler.getMethod("afterMetadataOp", FsVolumeSpi.class, OPERATION.class, long.class);
        FAILURE =
            FileIoProvider.class.getDeclaredMethod("onFailure", FsVolumeSpi.class, long.class);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("this release's FileIoProvider has other hooks", e);
      }
      PROFILER.setAccessible(true);
      BEFORE.setAccessible(true);
      AFTER.setAccessible(true);
      AFTER_METADATA.setAccessible(true);
      FAILURE.setAccessible(true);
    }
  }
}
