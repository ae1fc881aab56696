package dev.headway.bench.parity;

import static java.util.stream.Collectors.joining;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Digest;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.Column;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.Results;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The scenario {@code parity}: ordinary work on a disk of its own, stock against Headway. */
public final class ParityScenario extends Scenario<Arm> {
  private static final List<String> PRIORITIES = List.of("high", "normal", "low");
  private static final String POLICY = "XOR-2-1-1024k";
  private static final int CODED_DISKS = 3;

  /** Stock, or the priority that all requests have. */
  static Arm arm(String name) {
    boolean agent = PRIORITIES.contains(name);
    return new Arm.Plain(
        name, agent ? "The agent, with every request " + name : "No agent", agent, Map.of());
  }

  private final List<Row> wanted;

  /** It runs the rows with these names, or all for no name. Refuses an unknown name. */
  public ParityScenario(List<String> rows) {
    super(
        "parity",
        "Ordinary work, at each priority against stock. Its rows are "
            + Stream.of(Row.values()).map(Row::key).collect(joining(", ", "", ".")),
        Stream.concat(Stream.of("stock"), PRIORITIES.stream()).map(ParityScenario::arm).toList());
    wanted = Row.named(rows);
  }

  @Override
  public Layout layout() {
    return new Layout(Column.ERRORS)
        .sideBySide(
            "Speed",
            "Higher is better. headway is the slowest of the three priorities.",
            "stock",
            Stream.of(Row.values()).map(Row::speed).toList())
        .table(
            "Beside the rows",
            "outside is the speed of the two readers that are not the DataNode's.",
            new Column("outside", "MB/s", "outside_mb_s", 1).in(Row.BESIDE_OUTSIDE.key()),
            Column.ERRORS);
  }

  @Override
  protected List<Digest> digests() {
    return List.of(
        new Digest("headway", "The slowest priority", PRIORITIES, ParityScenario::slowest));
  }

  /** For each row, the lowest speed, which is in doubt if any of the speeds is. */
  static Map<String, Object> slowest(List<ArmResult> arms) {
    Map<String, Object> figures = new LinkedHashMap<>();
    for (Row row : Row.values()) {
      List<ArmResult> parts =
          arms.stream().flatMap(arm -> arm.part(row.key(), arm.name()).stream()).toList();
      boolean sound = parts.stream().allMatch(ArmResult::ranAsClaimed);
      parts.stream()
          .map(part -> part.figure("speed").orElse(0))
          .min(Comparator.naturalOrder())
          .map(speed -> Map.of("speed", speed, "unit", row.unit, "ran_as_claimed", sound))
          .ifPresent(lowest -> figures.put(row.key(), lowest));
    }
    return figures;
  }

  @Override
  protected Needs needs(BenchOptions options, List<Arm> arms) {
    return new Needs(6, 12, false, wanted.contains(Row.ERASURE_CODED) ? CODED_DISKS : 1, List.of());
  }

  @Override
  protected void prepare(Disks disks, Results results) {
    String lack = "erasure-coded needs three disks: give --hdd for each";
    if (rowsOn(disks).isEmpty()) {
      throw new IllegalArgumentException("the row " + lack);
    }
    if (!rowsOn(disks).equals(wanted)) {
      results.note("Skipped a row, since " + lack + ".");
    }
  }

  private List<Row> rowsOn(Disks disks) {
    return wanted.stream()
        .filter(row -> row != Row.ERASURE_CODED || disks.folders().size() >= CODED_DISKS)
        .toList();
  }

  @Override
  protected void measure(BenchRun run, List<Arm> arms) throws IOException {
    List<Row> rows = rowsOn(run.disks());
    boolean coded = rows.contains(Row.ERASURE_CODED);
    List<ClusterOptions> stock = new ArrayList<>(List.of(node(run, 0, coded)));
    LocalCluster cluster = run.keep(run.start(stock.get(0)));
    List<LocalCluster> nodes = new ArrayList<>(List.of(cluster));
    for (int disk = 1; coded && disk < CODED_DISKS; disk++) {
      stock.add(node(run, disk, true));
      nodes.add(run.keep(run.addNode(cluster, disk + 1, stock.get(disk))));
    }
    BlockFiles inputs = load(run, cluster, rows);
    run.each(
        arms,
        (arm, found) -> {
          for (int i = nodes.size() - 1; i >= 0; i--) {
            nodes.get(i).restart(arm.on(stock.get(i)));
          }
          new ArmRun(run, nodes, inputs, arm).measure(rows, found);
        });
  }

  /**
   * The DataNode of one disk. Erasure-coded files alone go to ARCHIVE volumes, which every node
   * has, so all other files stay on the first disk.
   */
  private static ClusterOptions node(BenchRun run, int disk, boolean coded) throws IOException {
    Departures own = new Departures();
    String close = "dfs.client.block.write.locateFollowingBlock.";
    own.add("a sleep of 400 ms in close would hide all else", 2, close + "initial.delay.ms");
    own.add("with its shorter sleeps, close is as patient as usual", 13, close + "retries");
    List<String> archives = List.of();
    if (coded) {
      String why = "one of the three DataNodes takes all writers, however busy it is";
      own.add(why, false, "dfs.namenode.redundancy.considerLoad");
      Path archive = Files.createDirectory(run.disks().folders().get(disk).resolve("archive"));
      archives = run.stock().archiveNode(archive).tiers();
    }
    ClusterOptions all = run.stock(own);
    Map<String, String> settings = new HashMap<>(all.settings());
    if (run.disks().made()) {
      Path raw = run.disks().models().get(disk).rawDevice();
      settings.putIfAbsent(Settings.RAW_DEVICE.key(), raw.toString());
    }
    List<Path> volumes = all.volumes().subList(0, disk == 0 ? 1 : 0);
    return new ClusterOptions(
        volumes, false, Set.of(), settings, all.java(), 0, archives, all.cachestat());
  }

  private static BlockFiles load(BenchRun run, LocalCluster cluster, List<Row> rows)
      throws IOException {
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      var coded = new org.apache.hadoop.fs.Path(Row.CODED_FOLDER);
      hdfs.mkdirs(coded);
      if (rows.contains(Row.ERASURE_CODED)) {
        hdfs.enableErasureCodingPolicy(POLICY);
        hdfs.setErasureCodingPolicy(coded, POLICY);
        hdfs.setStoragePolicy(coded, "COLD");
      }
      new Dataset(0, rows.stream().flatMap(row -> row.inputs().stream()).distinct().toList())
          .load(run, cluster);
      return BlockFiles.of(hdfs, "/", run.disks().folders());
    }
  }
}
