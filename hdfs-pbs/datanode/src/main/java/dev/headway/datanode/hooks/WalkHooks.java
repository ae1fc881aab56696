package dev.headway.datanode.hooks;

import dev.headway.datanode.background.FolderWalk;
import dev.headway.datanode.disk.MetadataReads;
import dev.headway.datanode.disk.Volume;
import dev.headway.status.Counter;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Paths;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/** What the agent calls for {@code du} and the directory scanner. No fault of ours is thrown. */
public final class WalkHooks {
  /** The volume for which this thread is making a {@code DU}. */
  private static final ThreadLocal<@Nullable FsVolumeSpi> MEASURED = new ThreadLocal<>();

  /** The walk that goes ahead of this thread's scan. */
  private static final ThreadLocal<@Nullable FolderWalk> SCAN = new ThreadLocal<>();

  private WalkHooks() {}

  /** Called with a volume before its {@code DU} is made, and with null afterwards. */
  public static void measuring(@Nullable FsVolumeSpi volume) {
    MEASURED.set(volume);
  }

  /** What a new {@code DU} keeps for {@link #measure}. */
  public static @Nullable Object measured() {
    return MEASURED.get();
  }

  /** Sets {@code used} as {@code du} would; false if Hadoop is to run that after all. */
  public static boolean measure(@Nullable Object volume, String folder, AtomicLong used) {
    Node node = volume == null ? null : VolumeNodes.of((FsVolumeSpi) volume);
    // The first count is made while the block pool is added, under the dataset's lock.
    if (volume == null || node == null || MEASURED.get() != null) {
      return false;
    }
    try {
      FolderWalk walk = walkOf(node, (FsVolumeSpi) volume);
      OptionalLong bytes = walk == null ? OptionalLong.empty() : walk.usedBytes(Paths.get(folder));
      if (bytes.isPresent()) {
        used.set(bytes.getAsLong());
        node.counters.count(Counter.SPACE_WALKS);
      }
      return bytes.isPresent();
    } catch (InterruptedIOException volumeIsClosing) {
      return true;
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault("left a volume's used space to du", e);
      return false;
    }
  }

  /** Called before the scanner lists a folder, which it then finds cached with all its inodes. */
  public static void scanning(FsVolumeSpi volume, File folder) {
    Node node = VolumeNodes.of(volume);
    if (node == null) {
      return;
    }
    try {
      FolderWalk walk = SCAN.get();
      walk = walk == null ? walkOf(node, volume) : walk;
      SCAN.set(walk);
      if (walk != null) {
        walk.stage(folder.toPath());
      }
    } catch (InterruptedIOException forHadoopToNotice) {
      SCAN.remove();
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault("could not stage a folder for the scanner", e);
    }
  }

  /** Called when the scanner is through with a volume's block pool. */
  public static void scanned() {
    SCAN.remove();
  }

  private static @Nullable FolderWalk walkOf(Node node, FsVolumeSpi of) throws IOException {
    Volume volume = node.volumes.of(of);
    return volume == null || volume.scheduled == null
        ? null
        : new FolderWalk(new MetadataReads(volume, volume.scheduled, node.counters));
  }
}
