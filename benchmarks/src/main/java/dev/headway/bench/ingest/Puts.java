package dev.headway.bench.ingest;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.load.Clients;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Samples;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Puts rows into a new table at random times, and catches up after a delay. It repeats a refused
 * batch itself, since HBase's client would hide the refusal.
 */
final class Puts implements Closeable {
  static final String RETRIES = "hbase.client.retries.number";

  private static final int ROWS_PER_SECOND = 5000;
  private static final int BATCH_ROWS = 100;
  private static final int THREADS = 4;
  private static final int CHECKED_BATCHES = 100;
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
  private static final Duration TICK = Duration.ofMillis(400);
  private static final Duration GRACE = Duration.ofMinutes(3);

  private final LocalCluster cluster;
  private final TableName table;
  private final Connection patient;
  private final Connection impatient;
  private final Admin admin;
  private final Clients clients = new Clients();
  private final Blocking blocking = new Blocking(System::nanoTime);
  private final AtomicInteger tickets = new AtomicInteger();
  private final Map<Integer, Double> latenciesMs = new ConcurrentSkipListMap<>();
  private final IntSummaryStatistics storeFiles = new IntSummaryStatistics();

  Puts(LocalCluster cluster, TableDescriptor newTable) throws IOException {
    this.cluster = cluster;
    table = newTable.getTableName();
    patient = ConnectionFactory.createConnection(cluster.configuration());
    admin = patient.getAdmin();
    admin.createTable(newTable);
    Configuration conf = cluster.configuration();
    conf.setInt(RETRIES, 0);
    impatient = ConnectionFactory.createConnection(conf);
  }

  /** Makes the puts, and counts the store's files meanwhile. No attempt begins after this time. */
  void runFor(Duration time) throws IOException {
    ServerName server = admin.getRegionServers().iterator().next();
    long[] due = Clients.dueNanos((int) time.toSeconds() * ROWS_PER_SECOND / BATCH_ROWS, time, 1);
    long endNanos = System.nanoTime() + time.toNanos();
    clients.start(THREADS, client -> work(due, endNanos));
    Wait.until(
        "the last puts to end",
        time.plus(GRACE),
        () -> {
          Wait.pause(TICK);
          cluster.checkAlive();
          admin
              .getRegionMetrics(server, table)
              .forEach(r -> storeFiles.accept(r.getStoreFileCount()));
          return clients.finished();
        });
  }

  /** Reads rows back from all over the acknowledged batches, and adds the figures. */
  void checkAndDescribe(Findings found, Duration time) throws IOException {
    List<Integer> batches = List.copyOf(latenciesMs.keySet());
    try (Table open = patient.getTable(table)) {
      for (int i = 0; i < batches.size(); i += batches.size() / CHECKED_BATCHES + 1) {
        String key = Rows.key((long) batches.get(i) * BATCH_ROWS + i % BATCH_ROWS);
        if (!Arrays.equals(open.get(new Get(toBytes(key))).value(), Rows.value(key))) {
          clients.fail("row " + key + " is not as it was put");
        }
      }
    }
    found.put("blocked_s", blocking.seconds());
    found.put("too_busy", blocking.refusals());
    found.put("target_per_s", ROWS_PER_SECOND);
    found.put("achieved_per_s", (double) batches.size() * BATCH_ROWS / time.toSeconds());
    clients.describe(found);
    Samples.ofLatencies(latenciesMs.values()).describe(found.figures());
    found.put("mean_store_files", storeFiles.getAverage());
    found.put("max_store_files", storeFiles.getMax());
  }

  /** Disables the table, whose compactions would otherwise go on into the next measurement. */
  void retire() throws IOException {
    admin.disableTable(table);
  }

  private void work(long[] due, long endNanos) throws IOException {
    try (Table open = impatient.getTable(table)) {
      for (int at = tickets.getAndIncrement(); at < due.length; at = tickets.getAndIncrement()) {
        Wait.untilNanoTime(due[at]);
        if (!put(open, at, endNanos)) {
          return;
        }
        latenciesMs.put(at, (System.nanoTime() - due[at]) / 1e6);
      }
    }
  }

  /** Returns false if the time ran out first. */
  private boolean put(Table open, int batch, long endNanos) throws IOException {
    long first = (long) batch * BATCH_ROWS;
    List<Put> rows = LongStream.range(first, first + BATCH_ROWS).mapToObj(Puts::row).toList();
    boolean refused = false;
    try {
      while (System.nanoTime() - endNanos < 0) {
        try {
          open.put(rows);
          return true;
        } catch (RetriesExhaustedWithDetailsException e) {
          if (!e.getCauses().stream().allMatch(RegionTooBusyException.class::isInstance)) {
            throw e;
          }
          blocking.refused(!refused);
          refused = true;
          Wait.pause(RETRY_PAUSE);
        }
      }
      return false;
    } finally {
      if (refused) {
        blocking.over();
      }
    }
  }

  private static Put row(long number) {
    String key = Rows.key(number);
    return new Put(toBytes(key))
        .addColumn(toBytes(Rows.FAMILY), toBytes(Rows.FIELD), Rows.value(key));
  }

  @Override
  public void close() throws IOException {
    clients.close();
    IOUtils.close(admin, impatient, patient);
  }
}
