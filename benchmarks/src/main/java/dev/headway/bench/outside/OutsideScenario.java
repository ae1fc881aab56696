package dev.headway.bench.outside;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.Installation;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.batch.NiceContainers;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.host.Machine.Capability;
import dev.headway.bench.host.MemoryGroup;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Tables;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.Workload;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The scenario {@code outside}: high Gets beside I/O that no HDFS client asked for. */
public final class OutsideScenario extends Scenario<OutsideArm> {
  private static final int REGIONS = 24;
  private static final int GETS_PER_SECOND = 10;

  /** Two jobs, each with its master, maps and reducers. */
  private static final int CONTAINERS = 2 * (1 + 2 * Sort.TASKS);

  /** What is sorted with --quick. It passes the disk about six times. */
  private static final int SORT_MIB = 768;

  private final List<Row> wanted;

  /** It runs the rows with these names, or all for no name. Refuses an unknown name. */
  public OutsideScenario(List<String> rows) {
    super(
        "outside",
        "High Gets beside I/O that is not HDFS's. It needs root. Its rows are "
            + Stream.of(Row.values()).map(Row::key).collect(joining(", ", "", ".")),
        OutsideArm.ALL);
    wanted = Row.named(rows);
  }

  @Override
  public Layout layout() {
    return OutsideLayout.create();
  }

  @Override
  protected Needs needs(BenchOptions options, List<OutsideArm> arms) {
    return new Needs(10, 16);
  }

  @Override
  protected void prepare(Disks disks, Results results) throws IOException {
    disks.volumes().forEach(ClusterOptions::checkYarnFolder);
    for (Row row : wanted) {
      lack(row, disks)
          .ifPresent(what -> results.note("Skipped " + row.key() + ", which needs " + what + "."));
    }
    if (rowsOn(disks).isEmpty()) {
      throw new UnfitMachineException(
          "none of the rows can run here. " + String.join(" ", results.allNotes()));
    }
  }

  private List<Row> rowsOn(Disks disks) {
    return wanted.stream().filter(row -> lack(row, disks).isEmpty()).toList();
  }

  private static Optional<String> lack(Row row, Disks disks) {
    Optional<String> untraceable = DiskTrace.obstacle(disks.onlyDevice());
    if (row == Row.WEIGHTS && untraceable.isPresent()) {
      return Optional.of("a block trace (" + untraceable.get() + ")");
    }
    if (row == Row.SPARK && SparkSort.find().isEmpty()) {
      return Optional.of("the folder that make spark builds, in " + SparkSort.VARIABLE);
    }
    if (row == Row.DU && !Files.isWritable(Scans.DROP_CACHES)) {
      return Optional.of("root, to drop inodes from memory");
    }
    return row.needsYarn()
        ? MemoryGroup.obstacle().map(why -> "a memory cgroup of its own (" + why + ")")
        : Optional.empty();
  }

  @Override
  protected Optional<String> lack(OutsideArm arm, Disks disks) throws IOException {
    if (!arm.equals(OutsideArm.SGIO)) {
      return Optional.empty();
    }
    if (!wanted.contains(Row.UNKNOWN)) {
      return Optional.of("the row unknown");
    }
    return Machine.has(Capability.CAP_SYS_RAWIO)
        ? Optional.empty()
        : Optional.of("root or CAP_SYS_RAWIO");
  }

  @Override
  protected void measure(BenchRun run, List<OutsideArm> arms) throws IOException {
    List<Row> rows = rowsOn(run.disks());
    int mib = run.quick() ? SORT_MIB : 3 * SORT_MIB;
    Optional<SparkSort> spark =
        SparkSort.find().filter(any -> rows.contains(Row.SPARK)).map(at -> new SparkSort(at, mib));
    ClusterOptions stock = stock(run, rows);
    if (spark.isPresent()) {
      stock = stock.withSettings(spark.get().service());
      run.results().departFromDefaults(SparkSort.DEPARTURES.kept(SparkSort.DEPARTURES.settings()));
    }
    // Stock arms run first, and the first arm needs no restart.
    ClusterOptions first = arms.get(0).on(stock);
    LocalCluster cluster = run.keep(run.start(first));
    Dataset data =
        new Dataset(REGIONS, rows.contains(Row.UNKNOWN) ? List.of(Unknown.FILES) : List.of());
    BlockFiles table = data.load(run, cluster);

    Map<Row, Load> loads = new EnumMap<>(Row.class);
    spark.ifPresent(load -> loads.put(Row.SPARK, load));
    if (rows.contains(Row.SORT) || rows.contains(Row.WEIGHTS)) {
      Tables tables = run.keep(new Tables(cluster.configuration(), Dataset.TABLE));
      var hdfs = run.keep(cluster.newFileSystem());
      JobSite site = run.keep(new JobSite(cluster, hdfs, tables, "/job", Sort.TASKS, Map.of()));
      loads.put(Row.SORT, new Sort(site, mib));
      loads.put(Row.WEIGHTS, new Weights(site, mib * 2 / 3));
    }
    if (Stream.of(Row.DD, Row.RUN, Row.UNKNOWN).anyMatch(rows::contains)) {
      addPrograms(new Streams(run.disks().folders().get(0).resolve("streams")), loads);
    }
    if (rows.contains(Row.DU)) {
      run.say("Adding " + Scans.BLOCKS + " blocks");
      Scans scans = new Scans(cluster, run.disks().volumes().get(0), table);
      stock = stock.withSettings(scans.trigger());
      loads.put(Row.DU, scans);
    }
    loads.keySet().retainAll(rows);
    run.results().fact("rows", rows.stream().map(Row::key).toList());
    run.results().fact("sort_mib", mib);

    Traffic gets =
        new Traffic(
            Workload.C, GETS_PER_SECOND, Traffic.UNTIL_ENDED, List.of(), 0, false, data.rows(), 1);
    each(new ArmRun(run, cluster, table, gets, loads), arms, stock, first);
  }

  private static void each(
      ArmRun each, List<OutsideArm> arms, ClusterOptions stock, ClusterOptions first)
      throws IOException {
    AtomicReference<ClusterOptions> running = new AtomicReference<>(first);
    each.run()
        .each(
            arms,
            (arm, found) -> {
              ClusterOptions next = arm.on(stock);
              if (!next.equals(running.getAndSet(next))) {
                each.cluster().restart(next);
              }
              each.measure(arm, found);
            });
  }

  private static ClusterOptions stock(BenchRun run, List<Row> rows) throws IOException {
    Departures own = new Departures();
    if (rows.contains(Row.DU)) {
      Scans.keepBlocks(own);
    }
    if (rows.stream().noneMatch(Row::needsYarn)) {
      return run.stock(own);
    }
    own.add(
        "a task's copy would share the same disk",
        false,
        "mapreduce.map.speculative",
        "mapreduce.reduce.speculative");
    run.results().departFromDefaults(NiceContainers.DEPARTURE);
    run.results()
        .departFromDefaults(
            Map.of(
                "page cache of the NodeManager and its containers="
                    + Worker.PAGE_CACHE_MIB
                    + " MiB",
                "a real job is larger than memory"));
    return run.stock(own)
        .withYarn(CONTAINERS)
        .withSettings(run.keep(new NiceContainers()).settings())
        .withSettings(run.options().settings());
  }

  private static void addPrograms(Streams streams, Map<Row, Load> loads) throws IOException {
    Path headway = Installation.agentJar().resolveSibling("bin/headway");
    List<String> backup = List.of(headway.toString(), "run", "--tenant", "backup", "--");
    loads.put(
        Row.DD,
        trial -> {
          streams.startInContainer(trial);
          streams.measure(trial);
        });
    loads.put(
        Row.RUN,
        trial -> {
          streams.start(trial, trial.arm.agent() ? backup : List.of());
          streams.measure(trial);
        });
    loads.put(Row.UNKNOWN, new Unknown(streams));
  }
}
