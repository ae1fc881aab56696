package dev.headway.bench.scans;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.Names;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.ycsb.Tables;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The scenario {@code scans}: HBase's Gets, users and recovery beside HBase's own bulk work. */
public final class ScansScenario extends Scenario<ScansArm> {
  static final Dataset TIMED = new Dataset(8, List.of());
  private static final String LOAD_SUFFIX = "_load";
  static final String LOAD_TABLE = Dataset.TABLE + LOAD_SUFFIX;

  private static final Column SCANS = new Column("scans", "MB/s", "scan_mb_s", 0);
  private static final Column GETS = new Column("load", "Gets/s", "gets_per_s", 0);
  private static final Column SERVER = new Column("server CPU", "µs/Get", "server_us_per_get", 1);
  private static final Column RATIO = new Column("heavy to light", "", "heavy_to_light", 2);
  private static final Column BACK = new Column("back in", "s", "back_s", 1);
  static final Layout IN_A_ROW =
      new Layout(
          Column.P50, Column.P95, SCANS, GETS, SERVER, RATIO, BACK, Column.CPU, Column.ERRORS);

  private final List<Row> rows;

  /** It runs the rows with these names, or all for no name. Refuses an unknown name. */
  public ScansScenario(List<String> names) {
    super(
        "scans",
        "HBase Gets beside scans, its users' shares and its recovery. Its rows are "
            + Stream.of(Row.values()).map(Row::key).collect(joining(", ", "", ".")),
        ScansArm.ALL);
    rows = Names.some("row", names, List.of(Row.values()), Row::key);
  }

  @Override
  public Layout layout() {
    return new Layout(Column.ERRORS)
        .sideBySide(
            "Times",
            "p95 is that of ten Gets a second, each from its intended start. Recovery counts from"
                + " when the Master learns of the death until all regions are open.",
            "idle",
            Stream.concat(of(Column.P95, Row::timesGets), of(BACK, Row.RECOVERY::equals)).toList())
        .sideBySide(
            "The load",
            "heavy to light is the ratio of the speeds of two users whose weights are 3 and 1.",
            "stock",
            Stream.of(SCANS, GETS, SERVER, RATIO).flatMap(each -> of(each, any -> true)).toList())
        .table("Errors", "", Column.ERRORS);
  }

  private static Stream<Column> of(Column figure, Predicate<Row> wanted) {
    return Stream.of(Row.values())
        .filter(wanted)
        .map(
            row ->
                new Column(
                        row.key() + ": " + figure.name(),
                        figure.unit(),
                        figure.path(),
                        figure.decimals())
                    .in(row.key()));
  }

  @Override
  protected Needs needs(BenchOptions options, List<ScansArm> arms) {
    if (arms.stream().noneMatch(arm -> rows.stream().anyMatch(arm::measures))) {
      throw new IllegalArgumentException(
          "these arms have none of these rows: add stock or headway");
    }
    return new Needs(7, 10);
  }

  @Override
  protected void measure(BenchRun run, List<ScansArm> wanted) throws IOException {
    List<ScansArm> arms =
        wanted.stream().filter(arm -> rows.stream().anyMatch(arm::measures)).toList();
    String why = "a block cache in this small heap would time the garbage collector";
    ClusterOptions stock =
        run.stock(
            new Departures()
                .add(why, "offheap", "hbase.bucketcache.ioengine")
                .add("the scans must not fit the block cache", 128, "hbase.bucketcache.size"));
    ScansArm first = Collections.min(arms, Comparator.comparing(Arm::agent));
    LocalCluster cluster = run.keep(run.start(first.on(stock)));
    boolean recovers = rows.contains(Row.RECOVERY);
    BlockFiles timed =
        new Dataset(TIMED.regions(), recovers ? List.of(Recovery.INPUTS) : List.of())
            .load(run, cluster);
    BlockFiles loaded = loadOwnTable(run, cluster);
    AtomicBoolean used = new AtomicBoolean();
    run.each(
        arms,
        (arm, found) -> {
          if (used.getAndSet(true)) {
            cluster.restart(arm.on(stock));
          }
          Connection connection =
              run.keep(ConnectionFactory.createConnection(cluster.configuration()));
          new ArmRun(run, cluster, connection, timed, loaded, arm).measure(rows, found);
        });
  }

  /** The timed table is dropped from the page cache all the time, so the load needs another. */
  private BlockFiles loadOwnTable(BenchRun run, LocalCluster cluster) throws IOException {
    int regions = rows.stream().mapToInt(Row::regions).max().orElse(0);
    if (regions == 0) {
      return new BlockFiles(List.of());
    }
    try (Tables tables = new Tables(cluster.configuration(), Dataset.TABLE);
        DistributedFileSystem hdfs = cluster.newFileSystem()) {
      tables.load(LOAD_SUFFIX, regions, hdfs, "/staging");
      if (rows.stream().anyMatch(row -> row.blockCache)) {
        tables.allowBlockCache(Dataset.TABLE);
        tables.allowBlockCache(LOAD_TABLE);
      }
      run.disks().sync();
      return BlockFiles.of(hdfs, "/hbase/data/default/" + LOAD_TABLE, run.disks().volumes());
    }
  }
}
