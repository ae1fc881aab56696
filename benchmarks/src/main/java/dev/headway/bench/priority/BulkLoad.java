package dev.headway.bench.priority;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Runs {@link BulkClient} for one arm, and leaves none of its output to the next. */
final class BulkLoad implements Closeable {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final int MOST_WARM_UP_SECONDS = 90;
  private static final int WINDOW_SECONDS = 5;
  private static final long STEADY_GROWTH_BYTES = 64L << 20;

  private final LocalCluster cluster;
  private final Disks disks;
  private final Jvm jvm;

  BulkLoad(LocalCluster cluster, Disks disks, Path log) throws IOException {
    this.cluster = cluster;
    this.disks = disks;
    // Deleting a file cancels its dirty pages, so output is kept for as long as space allows.
    long keptBytes = Long.MAX_VALUE;
    for (Path folder : disks.folders()) {
      keptBytes = Math.min(keptBytes, Files.getFileStore(folder).getUsableSpace() / 2);
    }
    List<String> arguments = new ArrayList<>(List.of(BulkClient.class.getName(), "" + keptBytes));
    disks.volumes().forEach(volume -> arguments.add(volume.toString()));
    jvm = cluster.startClient("the bulk load", arguments, log);
  }

  /**
   * Waits until dirty pages stop growing. Before that, writers fill memory and leave the disk to
   * the readers. Returns false if they still grow after a long time.
   */
  boolean awaitSteady() throws IOException {
    Wait.until("the bulk load to start", LIMIT, () -> jvm.hasPrinted(BulkClient.STARTED));
    List<Long> dirtyBytes = new ArrayList<>();
    while (!steady(dirtyBytes) && dirtyBytes.size() < MOST_WARM_UP_SECONDS) {
      Wait.pause(Duration.ofSeconds(1));
      jvm.checkAlive();
      dirtyBytes.add(Machine.dirtyBytes());
    }
    return steady(dirtyBytes);
  }

  /** Whether the latest of these readings, one a second, set no clearly new peak. */
  static boolean steady(List<Long> dirtyBytes) {
    int split = dirtyBytes.size() - WINDOW_SECONDS;
    return split >= WINDOW_SECONDS
        && Collections.max(dirtyBytes) - Collections.max(dirtyBytes.subList(0, split))
            < STEADY_GROWTH_BYTES;
  }

  void checkAlive() throws IOException {
    jvm.checkAlive();
  }

  /** Stops the load, and waits until its output and the dirty pages of that are gone. */
  void finish() throws IOException {
    jvm.endInput();
    jvm.awaitSuccess(LIMIT);
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      BlockFiles output = BlockFiles.of(hdfs, BulkClient.OUTPUT, disks.volumes());
      hdfs.delete(new org.apache.hadoop.fs.Path(BulkClient.OUTPUT), true);
      Wait.until("the DataNode to delete the bulk load's output", LIMIT, output::deleted);
    }
    disks.sync();
  }

  @Override
  public void close() throws IOException {
    jvm.close();
  }
}
