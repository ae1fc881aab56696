package dev.headway.bench.interference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.Counters;
import dev.headway.bench.Teardown;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * The user's cluster. Arms differ by the DataNodes' mode. All that is changed is undone, also on
 * Ctrl-C: the modes first, then the jobs, the tables and the folder.
 */
final class GivenTestbed implements Testbed {
  private static final int CPU_UNITS = 1000;

  /** These keep a job's data out of the page cache, on DataNodes that have libhadoop. */
  private static final Map<String, String> DROP_BEHIND =
      Map.of(
          "dfs.client.cache.drop.behind.reads",
          "true",
          "dfs.client.cache.drop.behind.writes",
          "true");

  private final GivenCluster cluster;
  private final JobSite site;
  private final int disks;
  private final Map<String, Long> meters = new HashMap<>(Map.of("steal", 0L));
  private final Map<String, Double> lastTotals = new HashMap<>();

  /** Loads the table. What it has changed is undone when the run ends. */
  GivenTestbed(BenchRun run, Study study, GivenCluster cluster) throws IOException {
    this.cluster = cluster;
    Configuration conf = cluster.configuration();
    JsonNode status = cluster.status();
    disks = Math.max(1, diskNames(status).size());
    Closeable restoreModes = cluster.rememberModes();
    // Hadoop closes the clients that it caches when the JVM exits, and this one must outlast that.
    DistributedFileSystem hdfs = run.keep(new DistributedFileSystem());
    DROP_BEHIND.forEach(conf::set);
    hdfs.initialize(FileSystem.getDefaultUri(conf), conf);
    String name = "headway_bench_" + UUID.randomUUID().toString().substring(0, 8);
    String folder = new Path(parent(hdfs), name).toUri().getPath();
    Tables tables = run.keep(new Tables(conf, name));
    Map<String, String> more = new HashMap<>(DROP_BEHIND);
    more.putAll(run.options().settings());
    site = run.keep(new JobSite(cluster, hdfs, tables, folder, study.tasks(), more));
    describe(run.results(), status, tables);

    run.say("This switches Headway off and on for every DataNode, and loads their disks.");
    run.say("It uses " + folder + " and the tables " + name + "*, and removes them.");
    run.keep(undo("delete " + folder, () -> site.delete(folder)));
    run.keep(undo("drop the tables and the snapshot " + name + "*", tables::dropAll));
    run.keep(undo("kill its YARN jobs", site::killJobs));
    run.keep(undo("restore the modes, which headway mode shows", restoreModes));
    run.say("Loading the table");
    tables.load("", study.regions(), hdfs, folder);
  }

  /** A cluster on this machine, such as {@code headway cluster}, may have modelled drives. */
  static Results.Device device(GivenCluster cluster) throws IOException {
    for (String name : diskNames(cluster.status())) {
      if (name.matches("loop\\d+")
          && new BlockDevice(java.nio.file.Path.of("/sys/block", name)).modelled()) {
        return Results.Device.GIVEN_MODELLED;
      }
    }
    return Results.Device.CLUSTER;
  }

  /** The name of each hard disk of each node. */
  private static List<String> diskNames(JsonNode status) {
    List<String> names = new ArrayList<>();
    status
        .path("nodes")
        .forEach(node -> node.path("disks").forEach(disk -> names.add(disk.path("name").asText())));
    return names;
  }

  /** One that exists, so that nothing is left when ours is deleted. */
  private static Path parent(FileSystem hdfs) throws IOException {
    for (Path folder : List.of(hdfs.getHomeDirectory(), new Path("/tmp"))) {
      if (hdfs.exists(folder)) {
        return folder;
      }
    }
    return new Path("/");
  }

  /** A failure is also printed, as it may be hidden behind the one that ended the run. */
  private static Teardown undo(String what, Closeable step) throws IOException {
    return Teardown.of(
        () -> {
          try {
            step.close();
          } catch (IOException e) {
            System.err.println("headway: could not " + what + ": please do that by hand");
            throw e;
          }
        });
  }

  private void describe(Results results, JsonNode status, Tables tables) throws IOException {
    Set<String> releases = new TreeSet<>();
    Set<String> settings = new TreeSet<>();
    Set<String> paths = new TreeSet<>();
    for (JsonNode node : status.path("nodes")) {
      releases.add(node.path("release").asText());
      node.path("settings")
          .fields()
          .forEachRemaining(one -> settings.add(one.getKey() + "=" + one.getValue().asText()));
      paths.addAll(node.path("volumes").findValuesAsText("read_path"));
    }
    results.fact("cluster", site.hdfs().getUri().toString());
    results.fact("nodes", status.path("nodes").size());
    results.fact("disks", String.join(", ", diskNames(status)));
    results.fact("read_paths", paths);
    results.fact("headway_on_nodes", releases);
    results.fact("hbase", tables.version());
    results.fact("cluster_settings", settings);
  }

  @Override
  public JobSite site() {
    return site;
  }

  @Override
  public int disks() {
    return disks;
  }

  @Override
  public void use(InterferenceArm arm) throws IOException {
    Teardown.unlessExiting(() -> cluster.setMode(arm.agent() ? "on" : "off"));
  }

  /** Bytes are those of all disks. Busy times are those of the busiest disk and host just now. */
  @Override
  public Counters meters() throws IOException {
    double busiestSeconds = 0;
    double read = 0;
    double written = 0;
    for (JsonNode node : cluster.status().path("nodes")) {
      for (JsonNode disk : node.path("disks")) {
        busiestSeconds = Math.max(busiestSeconds, growth(node, disk, "busy_seconds_total"));
        read += growth(node, disk, "read_bytes_total");
        written += growth(node, disk, "written_bytes_total");
      }
    }
    Map.of(
            Timeline.DISK_BUSY_MS,
            1000 * busiestSeconds,
            Timeline.READ_BYTES,
            read,
            Timeline.WRITTEN_BYTES,
            written,
            Timeline.CPU_TOTAL,
            (double) CPU_UNITS,
            Timeline.CPU_IDLE,
            CPU_UNITS * (1 - cluster.cpuLoad()))
        .forEach((meter, more) -> meters.merge(meter, Math.round(more), Long::sum));
    return new Counters(meters);
  }

  private double growth(JsonNode node, JsonNode disk, String total) {
    double now = disk.path(total).asDouble();
    Double before = lastTotals.put(node.path("node") + " " + disk.path("name") + " " + total, now);
    return before == null ? 0 : Math.max(0, now - before);
  }

  @Override
  public Counters agent() throws IOException {
    Map<String, Long> sums = new HashMap<>();
    for (JsonNode node : cluster.status().path("nodes")) {
      node.path("counters")
          .fields()
          .forEachRemaining(one -> sums.merge(one.getKey(), one.getValue().asLong(), Long::sum));
    }
    return new Counters(sums);
  }
}
