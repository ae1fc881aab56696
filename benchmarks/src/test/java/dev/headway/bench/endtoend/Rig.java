package dev.headway.bench.endtoend;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Closer;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Real daemons whose one volume is on a small modelled drive. This JVM is a stock client. */
final class Rig implements AutoCloseable {
  final ModelledDrive drive;
  final ClusterOptions options;
  final LocalCluster cluster;
  final DistributedFileSystem hdfs;
  private final Closer closer = Closer.create();

  Rig(String name, UnaryOperator<ClusterOptions> choices) throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
    try {
      drive = closer.register(ModelledDrive.start(4096, ModelledDrive.Filesystem.EXT4));
      options =
          choices.apply(
              ClusterOptions.on(List.of(Files.createDirectory(drive.mount().resolve("data"))))
                  // The reads that judge a disk would show in the traces.
                  .withSettings(Map.of("headway.disk.kind", "hdd"))
                  .withSettings(Map.of("headway.raw.device", drive.rawDevice().toString())));
      Path logs = Files.createTempDirectory(Path.of("target"), name + "-logs-");
      cluster = closer.register(LocalCluster.start(options, logs));
      hdfs = closer.register(cluster.newFileSystem());
    } catch (IOException | RuntimeException e) {
      closer.close();
      throw e;
    }
  }

  /** The files behind an HDFS path, written out so that they can be evicted. */
  BlockFiles clean(String path) throws IOException {
    new ProcessBuilder("sync", "-f", drive.mount().toString()).start().onExit().join();
    return BlockFiles.of(hdfs, path, options.volumes());
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
