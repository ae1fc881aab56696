package dev.headway.datanode;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.StreamHistory;
import dev.headway.disk.NativeLibrary;
import dev.headway.journal.Journal;
import dev.headway.settings.Mode;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.jspecify.annotations.Nullable;

/** Headway's state in one DataNode. */
final class Node {
  final Counters counters = new Counters();
  final SlowLog slowLog = new SlowLog(counters);
  final DescriptorShare descriptors = new DescriptorShare(new ProcessDescriptors(), counters);
  final SetAsideReplicas setAside = new SetAsideReplicas(counters);
  final KeepAlives keepAlives = new KeepAlives(counters);
  final Refusals refusals = new Refusals(System::nanoTime);
  final Grants grants = new Grants(this);
  final Controls controls;

  /** The settings of the start, with no bad value. Read Headway's own keys only from here. */
  final Configuration conf;

  final Sizes sizes;
  final Budget readBudget;
  final TransferThreads threads;
  final Jobs jobs;
  final Volumes volumes;

  /** Null while the sync journal is off. */
  volatile @Nullable Journal journal;

  /** Why placement is off although it is turned on, as sentences. */
  volatile List<String> placementOff = new ArrayList<>();

  @GuardedBy("this")
  private final StreamHistory history = new StreamHistory();

  private final int replicas;
  private final Status status = Status.of(this);
  private final List<String> sourceNames = new ArrayList<>();

  /**
   * Reads the settings and loads the native library.
   *
   * @param threadsInUse how many transfer threads the DataNode has at the moment
   */
  Node(Configuration given, IntSupplier threadsInUse) throws IOException {
    controls = new Controls(given, this::follow);
    conf = controls.site().conf;
    Setting.Source settings = conf::get;
    loadLibrary(controls.site());
    sizes = new Sizes(settings, DFSUtilClient.getIoFileBufferSize(conf));
    sizes.follow(controls.tuning());
    replicas = Jobs.replicasIn(conf);
    sizes.followRanking(controls.tuning(), replicas);
    readBudget = Budget.forReaders(Settings.STAGING_BYTES.in(settings));
    threads =
        new TransferThreads(
            threadsInUse,
            () ->
                given.getInt(
                    DFSConfigKeys.DFS_DATANODE_MAX_RECEIVER_THREADS_KEY,
                    DFSConfigKeys.DFS_DATANODE_MAX_RECEIVER_THREADS_DEFAULT));
    jobs = new Jobs(conf, counters, this::rank);
    volumes =
        new Volumes(controls.fixed, controls.tuning(), sizes, counters, descriptors, jobs::book);
  }

  private static void loadLibrary(SiteReading site) throws IOException {
    Path folder = Settings.NATIVE_FOLDER.in(site.conf::get).orElse(null);
    try {
      NativeLibrary.load(folder);
    } catch (IOException e) {
      if (folder == null) {
        throw e;
      }
      NativeLibrary.load(null);
      site.bad.reject(Settings.NATIVE_FOLDER, Settings.NATIVE_FOLDER.key() + ": " + e.getMessage());
      Counters.LOG.warn("Headway has a bad setting: {}", e.getMessage());
    }
  }

  Tuning tuning() {
    return controls.tuning();
  }

  /** A request as it is to be served, once Hadoop has checked its token. */
  Requester admit(Requester asking) {
    return controls.mode() == Mode.OFF ? asking : tuning().claims.check(asking, counters);
  }

  /** Publishes the metrics and the status. */
  void publish() {
    descriptors.start();
    publish("Headway", "Headway's disk scheduling", counters);
    publish("HeadwayDisks", "Headway's disks, priorities and tenants", new LabelledMetrics(this));
    status.publish();
    jobs.follow(controls.tuning(), controls.mode());
  }

  void stop() {
    jobs.stop();
    grants.stop();
    volumes.stop();
    descriptors.stop();
    status.withdraw();
    sourceNames.forEach(DefaultMetricsSystem.instance()::unregisterSource);
  }

  private void follow(Tuning tuning, Mode mode) {
    sizes.follow(tuning);
    sizes.followRanking(tuning, replicas);
    volumes.configure(tuning, mode);
    jobs.follow(tuning, mode);
  }

  private void rank(List<String> order) {
    volumes.rank(order);
  }

  /** Further DataNodes in one JVM get a number after the name. */
  private void publish(String name, String description, MetricsSource source) {
    MetricsSystem metrics = DefaultMetricsSystem.instance();
    synchronized (metrics) {
      String free = name;
      for (int i = 1; metrics.getSource(free) != null; i++) {
        free = name + "-" + i;
      }
      metrics.register(free, description, source);
      sourceNames.add(free);
    }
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
