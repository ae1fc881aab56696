package dev.headway.bench.priority;

import static dev.headway.bench.ycsb.Rows.bytes;

import dev.headway.bench.Progress;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Spacers;
import dev.headway.bench.ycsb.Rows;
import java.io.IOException;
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

/** Loads the table and the bulk readers' files, spread over the disks as on well-used ones. */
final class Dataset {
  static final String TABLE = "usertable";

  /** Puts go elsewhere, so that later arms read the same files as earlier ones. */
  static final String PUTS_TABLE = "puts";

  private static final int REGIONS = 24;
  private static final int REGION_ROWS = 40_000;
  static final int ROWS = REGIONS * REGION_ROWS;

  private static final long BYTES =
      (long) ROWS * Rows.VALUE_BYTES + BulkClient.INPUT_FILES * BulkClient.INPUT_BYTES;
  private static final String STAGING = "/staging";

  private Dataset() {}

  /** Loads everything, and returns the files that hold the table. */
  static BlockFiles load(LocalCluster cluster, Disks disks, Progress progress) throws IOException {
    try (DistributedFileSystem hdfs = cluster.newFileSystem();
        Connection connection = ConnectionFactory.createConnection(cluster.configuration());
        Admin admin = connection.getAdmin()) {
      byte[][] splits =
          IntStream.range(1, REGIONS)
              .mapToObj(region -> bytes(Rows.key((long) region * REGION_ROWS)))
              .toArray(byte[][]::new);
      admin.createTable(describe(TABLE), splits);
      admin.createTable(describe(PUTS_TABLE));
      try (Spacers spacers = new Spacers(disks, REGIONS - 1, BYTES)) {
        int regionsPerInput = REGIONS / BulkClient.INPUT_FILES;
        for (int region = 0; region < REGIONS; region++) {
          if (region > 0) {
            spacers.addOne();
          }
          writeRegion(hdfs, region);
          if (region % regionsPerInput == 0) {
            BulkClient.writeInput(hdfs, region / regionsPerInput);
          }
          if ((region + 1) % (REGIONS / 4) == 0) {
            progress.say("  loaded " + 100 * (region + 1) / REGIONS + "%");
          }
        }
        disks.sync();
      }
      // HBase takes the files by renaming them, so their blocks stay where they are.
      BlockFiles table = BlockFiles.of(hdfs, STAGING, disks.volumes());
      BulkLoadHFiles.create(cluster.configuration())
          .bulkLoad(TableName.valueOf(TABLE), new Path(STAGING));
      return table;
    }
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
