package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.batch.NiceContainers;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Compilers;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.LinuxFile;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Program;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.ycsb.Tables;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;

/**
 * A local cluster. The first node has the NodeManager and all of the job's data. Any others are
 * DataNodes alone, with one disk each, and hold further replicas of HBase's files.
 */
final class LocalTestbed implements Testbed {
  private static final String JOB_FOLDER = "/job";
  private static final String SYNC = "dfs.datanode.synconclose";

  private final Disks disks;
  private final List<Path> jobVolumes;
  private final List<BlockDevice> jobDevices = new ArrayList<>();

  /** Each node with its stock options. The first is the cluster itself. */
  private final Map<LocalCluster, ClusterOptions> nodes = new LinkedHashMap<>();

  private final LocalCluster cluster;
  private final JobSite site;
  private final BlockFiles tableBesideJob;
  private final BlockFiles tableElsewhere;
  private InterferenceArm current = InterferenceArm.STOCK;
  private long tableBytes;
  private long tableCommands;

  /** Starts the cluster and loads the table. What it has started is the closer's to end. */
  LocalTestbed(BenchRun run, Study study, Closer closer) throws IOException {
    disks = run.disks();
    List<Path> volumes = disks.volumes();
    jobVolumes = volumes.subList(0, volumes.size() - (study.nodes() - 1));
    for (Path volume : jobVolumes) {
      if (!jobDevices.contains(BlockDevice.under(volume))) {
        jobDevices.add(BlockDevice.under(volume));
      }
    }
    ClusterOptions stock =
        ClusterOptions.on(jobVolumes)
            .withYarn(study.tasks() + 1)
            .withSettings(disks.settings())
            .withSettings(closer.register(new NiceContainers()).settings())
            .withSettings(Map.of(SYNC, "true", "dfs.replication", "" + study.nodes()))
            .withSettings(run.options().settings());
    ClusterOptions first = stock.withSettings(rawDevice(0));
    cluster = closer.register(run.start(first.hdfsOnly()));
    nodes.put(cluster, first);
    for (int volume = jobVolumes.size(); volume < volumes.size(); volume++) {
      ClusterOptions other = stock.archiveNode(volumes.get(volume)).withSettings(rawDevice(volume));
      nodes.put(closer.register(run.addNode(cluster, nodes.size() + 1, other)), other);
    }
    DistributedFileSystem hdfs = closer.register(cluster.newFileSystem());
    placeReplicas(hdfs);
    run.say("Starting HBase");
    cluster.addHbase(first);
    BlockFiles table = new Dataset(study.regions(), List.of()).load(run, cluster);
    tableBesideJob = new BlockFiles(table.paths().stream().filter(this::besideJob).toList());
    tableElsewhere =
        new BlockFiles(table.paths().stream().filter(file -> !besideJob(file)).toList());
    if (tableElsewhere.paths().size() != (study.nodes() - 1) * tableBesideJob.paths().size()) {
      throw new IOException("the table lacks a replica on each node: leave out -D dfs.replication");
    }
    Tables tables = closer.register(new Tables(cluster.configuration(), Dataset.TABLE));
    site =
        closer.register(
            new JobSite(
                cluster, hdfs, tables, JOB_FOLDER, study.tasks(), Map.of("dfs.replication", "1")));
    run.results().departFromDefaults(cluster.departures());
    run.results()
        .departFromDefaults(
            Map.of(
                SYNC + "=true",
                "a job that is smaller than memory would end with its output in the page cache"));
    run.results().departFromDefaults(NiceContainers.DEPARTURE);
    run.results().fact("nodes", study.nodes());
    run.results().fact("table_span_percent", Spacers.spanPercent(tableBesideJob));
    run.results().fact("cluster_settings", cluster.chosenSettings());
  }

  private Map<String, String> rawDevice(int volume) {
    return disks.made()
        ? Map.of(Settings.RAW_DEVICE.key(), disks.models().get(volume).rawDevice().toString())
        : Map.of();
  }

  private boolean besideJob(Path file) {
    return jobVolumes.stream().anyMatch(file::startsWith);
  }

  /**
   * All nodes have one address, so only storage types can tell the NameNode where blocks belong.
   */
  private void placeReplicas(DistributedFileSystem hdfs) throws IOException {
    var job = new org.apache.hadoop.fs.Path(JOB_FOLDER);
    hdfs.mkdirs(job);
    if (nodes.size() > 1) {
      hdfs.setStoragePolicy(job.getParent(), HdfsConstants.WARM_STORAGE_POLICY_NAME);
      hdfs.setStoragePolicy(job, HdfsConstants.HOT_STORAGE_POLICY_NAME);
    }
  }

  @Override
  public JobSite site() {
    return site;
  }

  @Override
  public int disks() {
    return disks.devices().size();
  }

  @Override
  public void use(InterferenceArm arm) throws IOException {
    if (arm.equals(current) || (!arm.agent() && !current.agent())) {
      return;
    }
    current = arm;
    Map<LocalCluster, ClusterOptions> added = new LinkedHashMap<>(nodes);
    added.replaceAll((node, options) -> arm.on(options));
    ClusterOptions first = Objects.requireNonNull(added.remove(cluster));
    cluster.restart(first, added);
  }

  @Override
  public boolean settle() throws IOException {
    try (Yarn yarn = cluster.newYarn()) {
      yarn.awaitIdle();
    }
    disks.sync();
    for (ModelledDrive drive : disks.models()) {
      // Deleted data would otherwise stay in the model's memory.
      Program.run("fstrim", drive.mount().toString());
    }
    for (Path volume : disks.volumes()) {
      Evictions.ofAll(volume);
    }
    // A daemon that has just restarted would take CPU time from the job, in its arm alone.
    return Compilers.awaitQuiet();
  }

  @Override
  public Duration tick() {
    return Duration.ofMillis(500);
  }

  /** This also keeps the table out of the page cache. */
  @Override
  public Counters meters() throws IOException {
    for (LocalCluster node : nodes.keySet()) {
      node.checkAlive();
    }
    LinuxFile.Cached read = tableBesideJob.countAndEvict();
    tableBytes += read.bytes();
    tableCommands += read.runs() + tableElsewhere.countAndEvict().runs();
    Map<String, Long> meters = new HashMap<>(BlockDevice.completed(jobDevices).values());
    meters.putAll(Machine.cpuTicks().values());
    meters.put(Timeline.TABLE_BYTES, tableBytes);
    meters.put(Timeline.TABLE_COMMANDS, tableCommands);
    meters.put(Timeline.DISK_BUSY_MS, disks.busyMillis(jobDevices));
    return new Counters(meters);
  }

  @Override
  public Counters agent() throws IOException {
    return Window.agents(nodes.keySet());
  }
}
