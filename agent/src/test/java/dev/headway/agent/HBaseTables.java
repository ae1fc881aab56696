package dev.headway.agent;

import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.hbase.Priorities.mark;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.agent.Wire.Request;
import dev.headway.client.Tag;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.test.GenericTestUtils;
import org.apache.hadoop.test.GenericTestUtils.LogCapturer;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * The cluster of {@link HBaseIT}, its tables, and what it sent to HDFS for them. The tables bypass
 * the block cache, and one thread serves all reads.
 */
final class HBaseTables {
  static final byte[] FAMILY = toBytes("f");
  static final int ROWS = 1000;
  static final Tag HIGH_TAG = Tag.NONE.withPriority(HIGH);
  static final Tag LOW_TAG = Tag.NONE.withPriority(LOW);
  static final String VALID = "unknown priority \"urgent\": use one of high, normal, low";

  static MiniDFSCluster hdfs;
  static MiniHBase hbase;
  static Admin admin;
  static Wire wire;
  static String startUpLog;
  static String serverLog;
  static Table plain;
  static Table urgent;

  private HBaseTables() {}

  static void start(File folder) throws Exception {
    Configuration hdfsConf = StalledLowReads.allowedIn(Wire.withoutResends(new Configuration()));
    hdfs = new MiniDFSCluster.Builder(scheduled(hdfsConf), new File(folder, "hdfs")).build();
    Configuration conf = StalledLowReads.allowedIn(Wire.withoutResends(new Configuration(false)));
    conf.setInt("hbase.regionserver.handler.count", 1);
    // The default queue's fast path can miss a call that arrives as a handler goes idle. With one
    // handler, that call waits for the next one, or times out. This queue has no fast path.
    conf.set("hbase.ipc.server.callqueue.type", "deadline");
    conf.setBoolean("hbase.storescanner.parallel.seek.enable", true);
    conf.set("headway.hbase.scan.high.bytes", "512KiB");
    conf.set("headway.priority", "urgent");
    conf.set("headway.hbase.slow.read", "60m");
    conf.set("headway.policy.poll", "250ms");
    LogCapturer log = LogCapturer.captureLogs(LoggerFactory.getLogger("dev.headway.hbase"));
    GenericTestUtils.setLogLevel(LoggerFactory.getLogger("dev.headway.hbase"), Level.INFO);
    startUpLog = standardErrorOf(() -> hbase = new MiniHBase(hdfs, folder, conf));
    admin = hbase.connection().getAdmin();
    plain = load(describe("plain").setCoprocessor(CarelessObserver.class.getName()), f -> f);
    urgent = load(mark(describe("urgent"), HIGH), f -> f);
    log.stopCapturing();
    serverLog = log.getOutput();
    wire = new Wire();
  }

  /** So that the DataNode counts. */
  private static Configuration scheduled(Configuration conf) {
    conf.set("headway.disk.kind", "hdd");
    conf.set("headway.read.path", "plain");
    return conf;
  }

  static void stop() throws IOException {
    wire.close();
    hbase.close();
    hdfs.shutdown();
  }

  static String standardErrorOf(Callable<?> work) throws Exception {
    PrintStream err = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true));
    try {
      work.call();
    } finally {
      System.setErr(err);
      err.print(log);
    }
    return log.toString();
  }

  static TableDescriptorBuilder describe(String name) {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf(name));
  }

  static Table load(
      TableDescriptorBuilder builder, UnaryOperator<ColumnFamilyDescriptorBuilder> tuning)
      throws IOException {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
            .setBlockCacheEnabled(false)
            .setBloomFilterType(BloomType.NONE);
    TableDescriptor descriptor = builder.setColumnFamily(tuning.apply(family).build()).build();
    admin.createTable(descriptor);
    Table table = hbase.connection().getTable(descriptor.getTableName());
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      puts.add(new Put(row(i)).addColumn(FAMILY, FAMILY, new byte[1024]));
    }
    table.put(puts);
    region(table).flush(true);
    return table;
  }

  static HRegion region(Table table) {
    return hbase.regionServer().getRegions(table.getName()).get(0);
  }

  static byte[] row(int number) {
    return toBytes(String.format("%04d", number));
  }

  static Get get(int number) {
    return new Get(row(number));
  }

  static int count(Table table, Scan scan) throws IOException {
    int rows = 0;
    try (ResultScanner scanner = table.getScanner(scan.setCaching(100))) {
      while (scanner.next() != null) {
        rows++;
      }
    }
    return rows;
  }

  /** The tags of the reads of a table's files in their order, with repeats left out. */
  static List<Tag> runsOfReads(Table table) {
    List<Tag> runs = new ArrayList<>();
    for (Tag tag : tags(wire.reads(), table.getName())) {
      if (runs.isEmpty() || !runs.get(runs.size() - 1).equals(tag)) {
        runs.add(tag);
      }
    }
    return runs;
  }

  static List<Tag> tags(List<Request> requests, TableName table) {
    List<Long> blocks = hbase.blocksOf(table);
    return requests.stream().filter(r -> blocks.contains(r.blockId())).map(Request::tag).toList();
  }
}
