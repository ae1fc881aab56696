package dev.headway.bench.ycsb;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.bench.Teardown;
import java.io.Closeable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ClusterMetrics;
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

/** A benchmark's tables of {@link Rows}, whose names all begin alike. */
public final class Tables implements Closeable {
  /** About 40 MB. */
  public static final int REGION_ROWS = 40_000;

  private final String prefix;
  private final Connection connection;
  private final Admin admin;
  private boolean snapshotTaken;
  private int copies;

  /** Connects to HBase. No table of anybody else's may have a name with that prefix. */
  public Tables(Configuration conf, String prefix) throws IOException {
    this.prefix = prefix;
    this.connection = ConnectionFactory.createConnection(conf);
    this.admin = connection.getAdmin();
  }

  /** Makes an empty table that HBase leaves as it is, and reads past its block cache. */
  public void create(String table, int regions) throws IOException {
    TableDescriptor descriptor =
        TableDescriptorBuilder.newBuilder(TableName.valueOf(table))
            .setSplitEnabled(false)
            .setCompactionEnabled(false)
            // Flushes would otherwise wait for a compaction that never comes.
            .setValue("hbase.hstore.blockingStoreFiles", Integer.toString(Integer.MAX_VALUE))
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(toBytes(Rows.FAMILY))
                    .setBlockCacheEnabled(false)
                    .setBloomFilterType(BloomType.NONE)
                    .build())
            .build();
    admin.createTable(
        descriptor,
        IntStream.range(1, regions)
            .mapToObj(region -> toBytes(Rows.key((long) region * REGION_ROWS)))
            .toArray(byte[][]::new));
  }

  /** Lets a table's reads use the block cache, unless they say otherwise. */
  public void allowBlockCache(String table) throws IOException {
    TableName name = TableName.valueOf(table);
    var family = admin.getDescriptor(name).getColumnFamily(toBytes(Rows.FAMILY));
    admin.modifyColumnFamily(
        name, ColumnFamilyDescriptorBuilder.newBuilder(family).setBlockCacheEnabled(true).build());
  }

  /** Writes one region's rows into a folder from which HBase can bulk-load them. */
  public static void writeRegion(FileSystem hdfs, String staging, int region) throws IOException {
    StoreFileWriter writer =
        new StoreFileWriter.Builder(hdfs.getConf(), hdfs)
            .withFilePath(new Path(staging + "/" + Rows.FAMILY + "/region" + region))
            .withFileContext(new HFileContextBuilder().withHBaseCheckSum(true).build())
            .build();
    try {
      for (int row = region * REGION_ROWS; row < (region + 1) * REGION_ROWS; row++) {
        String key = Rows.key(row);
        writer.append(
            new KeyValue(
                toBytes(key), toBytes(Rows.FAMILY), toBytes(Rows.FIELD), 1L, Rows.value(key)));
      }
      writer.appendTrackedTimestampsToMetadata();
    } finally {
      writer.close();
    }
  }

  /** The table that YCSB reads, which is named by the prefix alone. */
  public String main() {
    return prefix;
  }

  /** HBase's version, as its Master tells it. */
  public String version() throws IOException {
    return admin
        .getClusterMetrics(EnumSet.of(ClusterMetrics.Option.HBASE_VERSION))
        .getHBaseVersion();
  }

  /** Makes and fills a table, by way of a folder in HDFS, and returns its name. */
  public String load(String suffix, int regions, FileSystem hdfs, String folder)
      throws IOException {
    String table = prefix + suffix;
    String staging = folder + "/" + table;
    Teardown.unlessExiting(() -> create(table, regions));
    for (int region : IntStream.range(0, regions).toArray()) {
      Teardown.unlessExiting(() -> writeRegion(hdfs, staging, region));
    }
    Teardown.unlessExiting(
        () ->
            BulkLoadHFiles.create(connection.getConfiguration())
                .bulkLoad(TableName.valueOf(table), new Path(staging)));
    return table;
  }

  /** Makes a table that shares the main one's files, for a run that writes. Returns its name. */
  public String copy() throws IOException {
    String copy = prefix + "_copy" + ++copies;
    if (!snapshotTaken) {
      Teardown.unlessExiting(() -> admin.snapshot(prefix, TableName.valueOf(prefix)));
      snapshotTaken = true;
    }
    Teardown.unlessExiting(() -> admin.cloneSnapshot(prefix, TableName.valueOf(copy)));
    return copy;
  }

  /** Writes a table's memstores out, and waits until that is done. */
  public void flush(String table) throws IOException {
    admin.flush(TableName.valueOf(table));
  }

  /** Deletes a table, if it is there. */
  public synchronized void drop(String table) throws IOException {
    TableName name = TableName.valueOf(table);
    if (admin.tableExists(name)) {
      if (admin.isTableEnabled(name)) {
        admin.disableTable(name);
      }
      admin.deleteTable(name);
    }
  }

  /** Deletes all of these tables, and their snapshot. */
  public void dropAll() throws IOException {
    for (TableName table : admin.listTableNames(Pattern.compile(Pattern.quote(prefix) + ".*"))) {
      drop(table.getNameAsString());
    }
    if (!admin.listSnapshots(Pattern.compile(Pattern.quote(prefix))).isEmpty()) {
      admin.deleteSnapshot(prefix);
    }
  }

  @Override
  public void close() throws IOException {
    try (connection) {
      admin.close();
    }
  }
}
