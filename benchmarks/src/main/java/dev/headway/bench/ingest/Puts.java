package dev.headway.bench.ingest;

import static dev.headway.bench.ycsb.Rows.bytes;

import dev.headway.bench.Wait;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Samples;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;

/**
 * Puts new rows at an even pace, and catches up after a delay. It repeats a refused batch itself,
 * since HBase's client would hide the refusal.
 */
final class Puts implements Closeable {
  static final int ROWS_PER_SECOND = 5000;

  private static final int BATCH_ROWS = 100;
  private static final int THREADS = 4;
  private static final Duration GAP = Duration.ofSeconds(BATCH_ROWS).dividedBy(ROWS_PER_SECOND);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);
  private static final int CHECKED_BATCHES = 100;

  final Blocking blocking = new Blocking(System::nanoTime);
  final Queue<String> failures = new ConcurrentLinkedQueue<>();

  private final Connection connection;
  private final TableName table;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final AtomicInteger tickets = new AtomicInteger();
  private final Map<Integer, Double> latenciesMs = new ConcurrentHashMap<>();

  Puts(Configuration cluster, TableName table) throws IOException {
    Configuration impatient = new Configuration(cluster);
    impatient.setInt("hbase.client.retries.number", 0);
    this.connection = ConnectionFactory.createConnection(impatient);
    this.table = table;
  }

  /** Starts the puts. No attempt begins after this time. */
  void start(Duration time) {
    long startNanos = System.nanoTime();
    for (int i = 0; i < THREADS; i++) {
      threads.execute(() -> work(startNanos, startNanos + time.toNanos()));
    }
    threads.shutdown();
  }

  boolean finished() {
    return threads.isTerminated();
  }

  long acknowledgedRows() {
    return (long) latenciesMs.size() * BATCH_ROWS;
  }

  /** The acknowledged batches, each from its intended start. */
  Samples samples() {
    return new Samples(latenciesMs.values().stream().sorted().toList(), failures.size(), 0);
  }

  /** Reads rows back from all over the acknowledged batches. A difference is a failure. */
  void check() throws IOException {
    List<Integer> batches = latenciesMs.keySet().stream().sorted().toList();
    try (Table open = connection.getTable(table)) {
      for (int i = 0; i < batches.size(); i += batches.size() / CHECKED_BATCHES + 1) {
        String key = Rows.key((long) batches.get(i) * BATCH_ROWS + i % BATCH_ROWS);
        if (!Arrays.equals(open.get(new Get(bytes(key))).value(), Rows.value(key))) {
          failures.add("row " + key + " is not as it was put");
        }
      }
    }
  }

  private void work(long startNanos, long endNanos) {
    try (Table open = connection.getTable(table)) {
      while (true) {
        int batch = tickets.getAndIncrement();
        long intendedNanos = startNanos + batch * GAP.toNanos();
        Wait.untilNanoTime(intendedNanos);
        if (!put(open, batch, endNanos)) {
          return;
        }
        latenciesMs.put(batch, (System.nanoTime() - intendedNanos) / 1e6);
      }
    } catch (IOException | RuntimeException e) {
      failures.add(e.toString());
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
    return new Put(bytes(key)).addColumn(bytes(Rows.FAMILY), bytes(Rows.FIELD), Rows.value(key));
  }

  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    connection.close();
  }
}
