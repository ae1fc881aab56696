package dev.headway.datanode;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.Limits;
import dev.headway.core.StreamHistory;
import dev.headway.disk.NativeLibrary;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** Headway's state in one DataNode. */
final class Node {
  private static final String SOURCE_NAME = "Headway";

  final Counters counters = new Counters();
  final Sizes sizes;
  final Budget readBudget;
  final Volumes volumes;

  @GuardedBy("this")
  private final StreamHistory history = new StreamHistory();

  private String sourceName = SOURCE_NAME;

  /**
   * Reads the settings and loads the native library.
   *
   * @throws IllegalArgumentException if a setting is wrong
   */
  Node(Configuration conf) throws IOException {
    Setting.Source settings = conf::get;
    NativeLibrary.load(Settings.NATIVE_FOLDER.in(settings).orElse(null));
    sizes = new Sizes(settings, DFSUtilClient.getIoFileBufferSize(conf));
    readBudget = Budget.forReaders(Settings.STAGING_BYTES.in(settings));
    int timeoutMillis =
        conf.getInt(HdfsClientConfigKeys.DFS_CLIENT_SOCKET_TIMEOUT_KEY, HdfsConstants.READ_TIMEOUT);
    double floorShare = Settings.FLOOR.in(settings) / 100.0;
    Limits limits = new Limits(sizes.turnBytes, floorShare, Duration.ofMillis(timeoutMillis));
    volumes = new Volumes(settings, limits, sizes, counters);
  }

  /** Publishes the counters. Further DataNodes in one JVM get a number after the name. */
  void publish() {
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    synchronized (metrics) {
      for (int i = 1; metrics.getSource(sourceName) != null; i++) {
        sourceName = SOURCE_NAME + "-" + i;
      }
      metrics.register(sourceName, "Headway's disk scheduling", counters);
    }
  }

  void stop() {
    volumes.stop();
    DefaultMetricsSystem.instance().unregisterSource(sourceName);
  }

  /** How many bytes a request's stream has read in sequence before it. */
  synchronized long runBefore(String client, long blockId, long offset, boolean isShort) {
    return offset > 0
        ? history.claimRun(client, blockId, offset, System.nanoTime())
        : isShort ? 0 : history.claimBlockEnd(client, System.nanoTime());
  }

  synchronized void remember(
      String client, long blockId, long endOffset, long runBytes, boolean blockEnd) {
    if (blockEnd) {
      history.rememberBlockEnd(client, runBytes, System.nanoTime());
    } else {
      history.rememberRun(client, blockId, endOffset, runBytes, System.nanoTime());
    }
  }
}
