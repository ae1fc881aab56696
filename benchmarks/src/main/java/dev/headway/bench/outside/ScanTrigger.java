package dev.headway.bench.outside;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.CachingGetSpaceUsed;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi.FsVolumeReferences;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.BlockPoolSlice;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.impl.FsVolumeImpl;
import org.apache.hadoop.util.ServicePlugin;

/**
 * A plug-in that sets off its DataNode's own du and directory scan, which Hadoop starts only at
 * random times. The DataNode is given this one class file, so it has no nested classes.
 */
public final class ScanTrigger implements ServicePlugin {
  /** The setting that names the folder of the two files below. */
  static final String FOLDER = "bench.scans.folder";

  /** Both start when this appears. */
  static final String START = "start";

  /** Appears once both have ended, with du_ms and scan_ms, or else with what went wrong. */
  static final String TIMES = "times";

  private static final long POLL_MS = 50;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Called by the DataNode. */
  public ScanTrigger() {}

  @Override
  public void start(Object service) {
    DataNode node = (DataNode) service;
    Path folder = Path.of(node.getConf().get(FOLDER));

    threads.submit(
        () -> {
          while (true) {
            Thread.sleep(POLL_MS);
            if (Files.deleteIfExists(folder.resolve(START))) {
              Files.move(
                  Files.writeString(folder.resolve("new"), both(node)), folder.resolve(TIMES));
            }
          }
        });
  }

  private String both(DataNode node) throws InterruptedException {
    Future<Long> du = timed(() -> du(node));
    Future<Long> scan = timed(() -> scan(node));
    try {
      return "du_ms " + du.get() + "\nscan_ms " + scan.get() + "\n";
    } catch (ExecutionException e) {
      return e.toString();
    }
  }

  private Future<Long> timed(Callable<?> work) {
    return threads.submit(
        () -> {
          long startNanos = System.nanoTime();
          work.call();
          return (System.nanoTime() - startNanos) / 1_000_000;
        });
  }

  private static boolean du(DataNode node) throws IOException, ReflectiveOperationException {
    Method refresh = CachingGetSpaceUsed.class.getDeclaredMethod("refresh");
    refresh.setAccessible(true);
    try (FsVolumeReferences volumes = node.getFSDataset().getFsVolumeReferences()) {
      for (FsVolumeSpi volume : volumes) {
        for (BlockPoolSlice pool : ((FsVolumeImpl) volume).getBlockPoolSlices().values()) {
          refresh.invoke(pool.getDfsUsage());
        }
      }
    }
    return true;
  }

  private static boolean scan(DataNode node) throws ReflectiveOperationException {
    Method scanner = DataNode.class.getDeclaredMethod("getDirectoryScanner");
    scanner.setAccessible(true);
    ((Runnable) scanner.invoke(node)).run();
    return true;
  }

  @Override
  public void stop() {
    threads.shutdownNow();
  }

  @Override
  public void close() {
    stop();
  }
}
