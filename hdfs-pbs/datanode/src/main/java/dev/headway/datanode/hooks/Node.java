package dev.headway.datanode.hooks;

import dev.headway.client.internal.Setting;
import dev.headway.core.staging.StagingMemory;
import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.admin.NodePolicy;
import dev.headway.datanode.admin.SiteReading;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.OutsideIo;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowLog;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.descriptors.ProcessDescriptors;
import dev.headway.datanode.disk.IoSizes;
import dev.headway.datanode.disk.MachineMemory;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.journal.SetAsideReplicas;
import dev.headway.datanode.journal.store.Journal;
import dev.headway.datanode.local.LocalDoor;
import dev.headway.datanode.local.LocalFiles;
import dev.headway.datanode.local.LocalWork;
import dev.headway.datanode.outside.OutsideWatch;
import dev.headway.datanode.read.KeepAlives;
import dev.headway.datanode.read.Readers;
import dev.headway.datanode.read.TransferThreads;
import dev.headway.datanode.report.Concerns;
import dev.headway.datanode.report.LabelledMetrics;
import dev.headway.datanode.report.MarkWatch;
import dev.headway.datanode.report.ModePeriod;
import dev.headway.datanode.report.NodeReport;
import dev.headway.datanode.report.Status;
import dev.headway.datanode.shortcircuit.Grants;
import dev.headway.datanode.shortcircuit.Refusals;
import dev.headway.datanode.slow.Probes;
import dev.headway.datanode.slow.SlowDisks;
import dev.headway.datanode.volumes.DeviceWatch;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.disk.NativeLibrary;
import dev.headway.local.SocketName;
import dev.headway.profile.ScatteredReads;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Headway's state in one DataNode. It makes the rooms' objects and joins them; none knows it. */
final class Node {
  /** The one clock, which every room is given. */
  final LongSupplier clock = System::nanoTime;

  final Counters counters = new Counters();
  final SlowLog slowLog = new SlowLog(counters, clock, Clock.systemUTC(), this::outsideOn);
  final DescriptorShare descriptors =
      new DescriptorShare(new ProcessDescriptors(), counters, clock);
  final SetAsideReplicas setAside = new SetAsideReplicas(counters);
  final KeepAlives keepAlives = new KeepAlives(counters);
  final Refusals refusals = new Refusals(clock);
  final MarkWatch marks = new MarkWatch(clock);
  final Grants grants;
  final Controls controls;
  final NodePolicy policy;

  /** The settings of the start, with no bad value. Read Headway's own keys only from here. */
  final Configuration conf;

  final IoSizes sizes;
  final Readers readers;
  final Jobs jobs;
  final Volumes volumes;

  /** Null while the sync journal is off. */
  volatile @Nullable Journal journal;

  // These two give each incoming block its part, once the journal and placement have started.
  volatile IncomingBlock.Opener<IncomingBlock.Journaled> journaling =
      (block, replica, checksum) -> null;
  volatile IncomingBlock.Opener<IncomingBlock.Measured> measuring =
      (block, replica, checksum) -> null;

  /** Why placement is off although it is turned on, as sentences. */
  private volatile List<String> placementOff = new ArrayList<>();

  private @Nullable LocalDoor door;
  private final OutsideWatch outside;
  private final Concerns concerns;
  private final ModePeriod period;
  private final SlowDisks slowDisks;
  private final Status status;
  private final List<String> sourceNames = new ArrayList<>();

  /**
   * Reads the settings and loads the native library.
   *
   * @param threadsInUse how many transfer threads the DataNode has at the moment
   */
  Node(Configuration given, IntSupplier threadsInUse) throws IOException {
    controls = new Controls(given, this::follow);
    policy = new NodePolicy(controls, counters, clock, Clock.systemUTC());
    conf = controls.site().conf;
    Setting.Source settings = conf::get;
    loadLibrary(controls.site());
    sizes = new IoSizes(settings, DFSUtilClient.getIoFileBufferSize(conf));
    StagingMemory readMemory = MachineMemory.forReaders(Settings.STAGING_BYTES.in(settings));
    TransferThreads threads =
        new TransferThreads(
            threadsInUse,
            () ->
                given.getInt(
                    DFSConfigKeys.DFS_DATANODE_MAX_RECEIVER_THREADS_KEY,
                    DFSConfigKeys.DFS_DATANODE_MAX_RECEIVER_THREADS_DEFAULT));
    jobs = new Jobs(conf, counters, this::rank, clock, Clock.systemUTC());
    volumes =
        new Volumes(
            controls.fixed,
            controls.tuning(),
            sizes,
            Jobs.replicasIn(conf),
            counters,
            descriptors,
            new DeviceWatch(
                new ScatteredReads(clock, Clock.systemUTC())::read, descriptors, counters, clock),
            this::book,
            clock);
    readers =
        new Readers(sizes, readMemory, threads, descriptors, counters, slowLog, controls::tuning);
    grants = new Grants(controls, volumes, sizes, descriptors, counters, clock);
    Probes probes = new Probes(new ScatteredReads(clock, Clock.systemUTC()), descriptors, counters);
    slowDisks = new SlowDisks(volumes, () -> controls.tuning().judgesDisks, probes, counters);
    outside = new OutsideWatch(volumes, () -> controls.tuning().slowNanos, counters, clock);
    concerns = new Concerns(controls, policy, counters, volumes, jobs, marks);
    period = new ModePeriod(controls.mode(), counters, slowLog, volumes);
    status =
        Status.of(
            new NodeReport(
                controls,
                policy,
                counters,
                slowLog,
                volumes,
                outside,
                jobs,
                concerns,
                period,
                setAside,
                () -> placementOff),
            clock);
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

  /** A request as it is to be served, once Hadoop has checked its token. It may wait briefly. */
  Requester admit(Requester asking) {
    return controls.mode() == Mode.OFF
        ? asking
        : tuning()
            .prioritised(jobs.check(tuning().claims.check(asking, why -> denied(asking, why))));
  }

  private void denied(Requester asking, Counter why) {
    counters.count(why);
    if (why == Counter.DENIED_HIGH) {
      marks.refusedHigh(asking);
    }
  }

  private void book(Work work) {
    jobs.book(work);
    marks.book(work);
  }

  /** Publishes the metrics and the status. */
  void publish() {
    descriptors.start();
    outside.start();
    slowDisks.start();
    publish("Headway", "Headway's disk scheduling", counters);
    publish(
        "HeadwayDisks",
        "Headway's disks, priorities and tenants",
        new LabelledMetrics(controls, counters, volumes, outside, jobs, concerns, period));
    status.publish();
    jobs.follow(controls.tuning(), controls.mode());
    SocketName.in(conf::get).ifPresent(this::openDoor);
  }

  private void openDoor(String socketName) {
    LocalWork work =
        new LocalWork(
            Settings.LOCAL_USERS.in(conf::get),
            UserGroupInformation.isSecurityEnabled(),
            this::admit);
    LocalFiles files = new LocalFiles(volumes, readers, sizes, descriptors, work, counters, clock);
    try {
      door = new LocalDoor(socketName, files, counters);
    } catch (IOException e) {
      counters.fault("gives local files no turns: mend headway.local.socket", e);
    }
  }

  void stop() {
    if (door != null) {
      door.stop();
    }
    policy.stop();
    jobs.stop();
    grants.stop();
    outside.stop();
    slowDisks.stop();
    volumes.stop();
    descriptors.stop();
    status.withdraw();
    sourceNames.forEach(DefaultMetricsSystem.instance()::unregisterSource);
  }

  /** Gives the status all the present reasons why placement is off, and logs each new one. */
  void placementIsOff(List<String> reasons) {
    List<String> before = placementOff;
    placementOff = reasons;
    for (String reason : reasons) {
      if (!before.contains(reason)) {
        Counters.LOG.warn("Headway's {}.", reason);
      }
    }
  }

  private void follow(Tuning tuning, Mode mode) {
    tuning.rules.use().begin(clock.getAsLong());
    volumes.configure(tuning, mode);
    period.follow(mode);
    jobs.follow(tuning, mode);
  }

  private OutsideIo outsideOn(String disk) {
    return outside.on(disk);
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
}
