package dev.headway.bench.load;

import static dev.headway.bench.ycsb.Rows.bytes;

import dev.headway.bench.Progress;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.ycsb.Rows;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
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
  private static final int REGION_ROWS = 40_000;
  private static final String STAGING = "/staging";

  /** The table's rows. */
  public int rows() {
    return regions * REGION_ROWS;
  }

  /** Loads everything, and returns the files that hold the table. */
  public BlockFiles load(LocalCluster cluster, Disks disks, Progress progress) throws IOException {
    try (DistributedFileSystem hdfs = cluster.newFileSystem()) {
      if (regions == 0) {
        write(hdfs, disks, progress);
        return new BlockFiles(List.of());
      }
      createTables(cluster);
      write(hdfs, disks, progress);
      // HBase takes the files by renaming them, so their blocks stay where they are.
      BlockFiles table = BlockFiles.of(hdfs, STAGING, disks.volumes());
      BulkLoadHFiles.create(cluster.configuration())
          .bulkLoad(TableName.valueOf(TABLE), new Path(STAGING));
      return table;
    }
  }

  private void createTables(LocalCluster cluster) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection(cluster.configuration());
        Admin admin = connection.getAdmin()) {
      byte[][] splits =
          IntStream.range(1, regions)
              .mapToObj(region -> bytes(Rows.key((long) region * REGION_ROWS)))
              .toArray(byte[][]::new);
      admin.createTable(describe(TABLE), splits);
      admin.createTable(describe(PUTS_TABLE));
    }
  }

  private void write(DistributedFileSystem hdfs, Disks disks, Progress progress)
      throws IOException {
    long total =
        (long) rows() * Rows.VALUE_BYTES
            + groups.stream().flatMap(List::stream).mapToLong(PatternFile::bytes).sum();
    try (Spacers spacers = new Spacers(disks, PLACES - 1, total)) {
      for (int place = 0; place < PLACES; place++) {
        if (place > 0) {
          spacers.addOne();
        }
        for (int region : itemsAt(place, regions)) {
          writeRegion(hdfs, region);
        }
        for (List<PatternFile> group : groups) {
          for (int file : itemsAt(place, group.size())) {
            group.get(file).write(hdfs, () -> false, written -> {});
          }
        }
        if ((place + 1) % (PLACES / 4) == 0) {
          progress.say("  loaded " + 100 * (place + 1) / PLACES + "%");
        }
      }
      disks.sync();
    }
  }

  private static int[] itemsAt(int place, int count) {
    return IntStream.range(0, count).filter(item -> item * PLACES / count == place).toArray();
  }

  private static TableDescriptor describe(String table) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
        .setSplitEnabled(false)
        .setCompactionEnabled(false)
        .setColumnFamily(
            ColumnFamilyDescriptorBuilder.newBuilder(bytes(Rows.FAMILY))
                .setBlockCacheEnabled(false)
                .setBloomFilterType(BloomType.NONE)
                .build())
        .build();
  }

  private static void writeRegion(DistributedFileSystem hdfs, int region) throws IOException {
    StoreFileWriter writer =
        new StoreFileWriter.Builder(hdfs.getConf(), hdfs)
            .withFilePath(new Path(STAGING + "/" + Rows.FAMILY + "/region" + region))
            .withFileContext(new HFileContextBuilder().withHBaseCheckSum(true).build())
            .build();
    try {
      for (int row = region * REGION_ROWS; row < (region + 1) * REGION_ROWS; row++) {
        String key = Rows.key(row);
        writer.append(
            new KeyValue(bytes(key), bytes(Rows.FAMILY), bytes(Rows.FIELD), 1L, Rows.value(key)));
      }
      writer.appendTrackedTimestampsToMetadata();
    } finally {
      writer.close();
    }
  }
}
