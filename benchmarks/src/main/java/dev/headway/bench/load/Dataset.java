package dev.headway.bench.load;

import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * A table and files, spread over the disks as on well-used ones.
 *
 * @param regions of the table, at most 24; with 0 there is none, and no need for HBase
 * @param groups of files, each of which is spread evenly over the disks
 */
public record Dataset(int regions, List<List<PatternFile>> groups) {
  /** The table that holds the rows. */
  public static final String TABLE = "usertable";

  /** Puts go elsewhere, so that later arms read the same files as earlier ones. */
  public static final String PUTS_TABLE = "puts";

  private static final int PLACES = 24;

  private static final String STAGING = "/staging";

  /** The table's rows. */
  public int rows() {
    return regions * Tables.REGION_ROWS;
  }

  /** Loads everything for a run, and returns the files that hold the table. */
  public BlockFiles load(BenchRun run, LocalCluster cluster) throws IOException {
    run.say("Loading the data");
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      if (regions == 0) {
        write(hdfs, run);
        return new BlockFiles(List.of());
      }
      try (Tables tables = new Tables(cluster.configuration(), TABLE)) {
        tables.create(TABLE, regions);
        tables.create(PUTS_TABLE, 1);
      }
      write(hdfs, run);
      // HBase takes the files by renaming them, so their blocks stay where they are.
      BlockFiles table = BlockFiles.of(hdfs, STAGING, run.disks().volumes());
      BulkLoadHFiles.create(cluster.configuration())
          .bulkLoad(TableName.valueOf(TABLE), new Path(STAGING));
      return table;
    }
  }

  private void write(DistributedFileSystem hdfs, BenchRun run) throws IOException {
    long total =
        (long) rows() * Rows.VALUE_BYTES
            + groups.stream().flatMap(List::stream).mapToLong(PatternFile::bytes).sum();
    try (Spacers spacers = new Spacers(run.disks(), PLACES - 1, total)) {
      for (int place = 0; place < PLACES; place++) {
        if (place > 0) {
          spacers.addOne();
        }
        for (int region : itemsAt(place, regions)) {
          Tables.writeRegion(hdfs, STAGING, region);
        }
        for (List<PatternFile> group : groups) {
          for (int file : itemsAt(place, group.size())) {
            group.get(file).write(hdfs);
          }
        }
        if ((place + 1) % (PLACES / 4) == 0) {
          run.say("  loaded " + 100 * (place + 1) / PLACES + "%");
        }
      }
      run.disks().sync();
    }
  }

  private static int[] itemsAt(int place, int count) {
    return IntStream.range(0, count).filter(item -> item * PLACES / count == place).toArray();
  }
}
