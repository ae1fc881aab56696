package dev.headway.bench.slowdisk;

import dev.headway.bench.Counters;
import dev.headway.bench.Wait;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.harness.Needs;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.BulkLoad;
import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.report.Layout;
import dev.headway.bench.slowdisk.Measurement.Mark;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.Workload;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The scenario {@code slow-disk}: HBase Gets while the nearest of three disks slows or freezes. */
public final class SlowDiskScenario extends Scenario<SlowDiskArm> {
  private static final Dataset TABLE = new Dataset(12, List.of());
  private static final int GETS_PER_SECOND = 20;
  private static final int READERS_PER_DISK = 4;
  private static final long INPUT_BYTES = 64L << 20;
  private static final Duration BULK_WARM_UP = Duration.ofSeconds(3);
  private static final Duration EVICT_EVERY = Duration.ofMillis(500);

  /** It has no options of its own. */
  public SlowDiskScenario() {
    super(
        "slow-disk",
        "HBase Gets on three DataNodes, while the nearest disk slows down or freezes.",
        SlowDiskArm.ALL);
  }

  @Override
  public Layout layout() {
    return SlowDiskLayout.layout();
  }

  @Override
  protected Needs needs(BenchOptions options, List<SlowDiskArm> arms) {
    if (!options.hdds().isEmpty()) {
      throw new IllegalArgumentException(
          "slow-disk has to slow a drive down, which only a modelled one allows: leave --hdd out");
    }
    return new Needs(8, 4, false, Nodes.COUNT, List.of());
  }

  @Override
  protected int usualRepeats(boolean quick) {
    return quick ? 1 : 3;
  }

  @Override
  protected void measure(BenchRun run, List<SlowDiskArm> arms) throws IOException {
    Nodes nodes = new Nodes(run);
    BlockFiles table = TABLE.load(run, nodes.nearest());
    List<Stream> streams = arms.stream().anyMatch(SlowDiskArm::bulk) ? inputs(nodes) : List.of();
    run.disks().sync();
    run.results().fact("table_rows", TABLE.rows());
    run.results().fact("gets_per_second", GETS_PER_SECOND);
    run.results().fact("bulk_readers", streams.size());
    run.each(arms, new ArmRun(run, nodes, table, streams)::measure);
  }

  /**
   * Writes the readers' files, with one replica each. Readers that could choose would soon all wait
   * for the bad disk, and leave the others idle.
   */
  private static List<Stream> inputs(Nodes nodes) throws IOException {
    List<Stream> streams = new ArrayList<>();
    try (DistributedFileSystem hdfs = nodes.nearest().newFileSystem()) {
      for (int reader = 0; reader < READERS_PER_DISK * Nodes.COUNT; reader++) {
        List<PatternFile> files = PatternFile.numbered("/bulk/input/" + reader, 2, INPUT_BYTES);
        for (PatternFile file : files) {
          write(hdfs, file, nodes.address(reader % Nodes.COUNT));
        }
        streams.add(Stream.reader(files));
      }
    }
    return streams;
  }

  private static void write(DistributedFileSystem hdfs, PatternFile file, InetSocketAddress node)
      throws IOException {
    byte[] buffer = new byte[1 << 20];
    try (OutputStream out =
        hdfs.createFile(new Path(file.path()))
            .recursive()
            .replication((short) 1)
            .favoredNodes(new InetSocketAddress[] {node})
            .build()) {
      for (long offset = 0; offset < file.bytes(); offset += buffer.length) {
        PatternFile.fill(offset, buffer, buffer.length);
        out.write(buffer);
      }
    }
  }

  private record ArmRun(BenchRun run, Nodes nodes, BlockFiles table, List<Stream> streams) {
    void measure(SlowDiskArm arm, Findings found) throws IOException {
      nodes.restart(arm);
      found.require(nodes.isNearestFirst(), "the NameNode did not list the nearest replica first");
      run.say("  warming up the JVMs");
      table.evict();
      Traffic traffic =
          new Traffic(
              Workload.C,
              GETS_PER_SECOND,
              Traffic.UNTIL_ENDED,
              List.of(),
              0,
              false,
              TABLE.rows(),
              1);
      YcsbClient ycsb =
          run.keep(
              new YcsbClient(
                  nodes.nearest(),
                  traffic,
                  false,
                  Dataset.TABLE,
                  true,
                  run.file("samples", ".csv"),
                  run.file("logs", "-ycsb.log")));
      ycsb.awaitReady();
      run.disks().sync();
      BulkLoad bulk =
          arm.bulk() ? BulkLoad.warm(run, nodes.nearest(), streams, BULK_WARM_UP) : null;
      watch(arm, ycsb).describe(found);
      if (bulk != null) {
        bulk.checkAlive();
        bulk.finish();
      }
    }

    private Measurement watch(SlowDiskArm arm, YcsbClient ycsb) throws IOException {
      run.say("  measuring for " + Stage.total().toSeconds() + " s");
      table.evict();
      List<Mark> marks = new ArrayList<>(List.of(mark()));
      List<Long> tableBytes = new ArrayList<>();
      long startMs = ycsb.go();
      String fault = Stage.HEALTHY.fault;
      for (Stage stage : Stage.values()) {
        if (!stage.fault.equals(fault)) {
          fault = stage.fault;
          run.keep(run.disks().models().get(0).fault(fault));
        }
        long bytes = 0;
        long endMs = startMs + stage.end().toMillis();
        for (long leftMs = endMs - System.currentTimeMillis();
            leftMs > 0;
            leftMs = endMs - System.currentTimeMillis()) {
          Wait.pause(Duration.ofMillis(Math.min(leftMs, EVICT_EVERY.toMillis())));
          bytes += table.countAndEvict().bytes();
          ycsb.checkAlive();
          nodes.nearest().checkAlive();
        }
        tableBytes.add(bytes);
        marks.add(mark());
      }
      return new Measurement(arm, ycsb.end(), marks, tableBytes);
    }

    private Mark mark() throws IOException {
      Window all = Window.now(nodes.all(), run.disks());
      Counters others = Window.agents(nodes.all().subList(1, Nodes.COUNT));
      return new Mark(System.currentTimeMillis(), all, others);
    }
  }
}
