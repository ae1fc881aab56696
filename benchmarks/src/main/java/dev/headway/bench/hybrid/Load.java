package dev.headway.bench.hybrid;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.load.Clients;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Does a {@link Mix} once, with stock clients that say nothing about themselves. */
final class Load {
  private static final TableName TABLE = TableName.valueOf("hybrid");
  private static final byte[] FAMILY = Bytes.toBytes("f");

  /** A tenant of its own, so that the inputs are on the hard disk in every arm. */
  private static final int LOADING_JOB = 100;

  private final Mix mix;
  private final Configuration conf;
  private final Connection hbase;
  private final Clients clients;
  private final Queue<Double> filesMs = new ConcurrentLinkedQueue<>();
  private final Queue<Double> logsMs = new ConcurrentLinkedQueue<>();
  private final Queue<Double> putsMs = new ConcurrentLinkedQueue<>();
  private final Queue<PatternFile> written = new ConcurrentLinkedQueue<>();

  Load(BenchRun run, Mix mix, LocalCluster cluster) throws IOException {
    this.mix = mix;
    this.conf = cluster.configuration();
    this.hbase = run.keep(ConnectionFactory.createConnection(conf));
    this.clients = run.keep(new Clients());
  }

  /** Makes the table and the readers' inputs. */
  void prepare() throws IOException {
    try (Admin admin = hbase.getAdmin();
        FileSystem hdfs = taskClient(LOADING_JOB, 'm', 0)) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(TABLE)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .build());
      for (PatternFile input : mix.inputs()) {
        input.write(hdfs);
      }
    }
  }

  /** Returns when every reader and writer has ended. */
  void run() throws IOException {
    clients.start(mix.inputs().size(), reader -> read(mix.inputs().get(reader)));
    clients.start(Mix.BULK_WRITERS, this::writeLargeFiles);
    clients.start(mix.smallJobs().size(), this::writeSmallFiles);
    clients.start(Mix.LOGS, this::writeLog);
    clients.start(Mix.PUTTERS, this::put);
    clients.await();
  }

  /** Reads back every file and row that was written, and adds the errors and the latencies. */
  void checkAndDescribe(Findings found) throws IOException {
    written.forEach(file -> clients.attempt(() -> read(file)));
    try (Table table = hbase.getTable(TABLE)) {
      for (int row = 0; row < Mix.PUTTERS * mix.records(); row++) {
        if (!Arrays.equals(table.get(new Get(Bytes.toBytes(row))).value(), valueOf(row))) {
          clients.fail("row " + row + " is not as it was put");
        }
      }
    }
    clients.describe(found);
    found.put("files", figures(filesMs));
    found.put("logs", figures(logsMs));
    found.put("puts", figures(putsMs));
    figures(Stream.of(filesMs, logsMs, putsMs).flatMap(Queue::stream).toList()).forEach(found::put);
  }

  private static Map<String, Object> figures(Collection<Double> latenciesMs) {
    Map<String, Object> figures = new LinkedHashMap<>(Map.of("count", latenciesMs.size()));
    Samples.ofLatencies(latenciesMs).describe(figures);
    return figures;
  }

  private void read(PatternFile file) throws IOException {
    try (FileSystem hdfs = FileSystem.newInstance(conf)) {
      file.verify(hdfs);
    }
  }

  private void writeLargeFiles(int writer) throws IOException {
    try (FileSystem hdfs = taskClient(0, 'r', writer)) {
      for (PatternFile file : mix.largeFiles(writer)) {
        file.write(hdfs);
        written.add(file);
      }
    }
  }

  /** Each file has a task of its own. */
  private void writeSmallFiles(int job) throws IOException {
    List<PatternFile> files = mix.smallJobs().get(job);
    long[] due = dueNanos(files.size(), "job " + job);
    for (int task = 0; task < due.length; task++) {
      PatternFile file = files.get(task);
      Wait.untilNanoTime(due[task]);
      try (FileSystem hdfs = taskClient(1 + job, 'm', task)) {
        time(filesMs, () -> file.write(hdfs));
        written.add(file);
      }
    }
  }

  private void writeLog(int log) throws IOException {
    long[] due = dueNanos(mix.records(), "log " + log);
    long fileBytes = (long) Mix.RECORDS_A_FILE * Mix.RECORD_BYTES;
    int record = 0;
    try (FileSystem hdfs = FileSystem.newInstance(conf)) {
      int files = mix.records() / Mix.RECORDS_A_FILE;
      for (PatternFile file : PatternFile.numbered("/hybrid/log/" + log, files, fileBytes)) {
        try (FSDataOutputStream out = hdfs.create(new Path(file.path()))) {
          while (out.getPos() < fileBytes) {
            Wait.untilNanoTime(due[record++]);
            file.write(out, out.getPos(), Mix.RECORD_BYTES);
            time(logsMs, out::hsync);
          }
        }
        written.add(file);
      }
    }
  }

  private void put(int putter) throws IOException {
    int row = putter * mix.records();
    try (Table table = hbase.getTable(TABLE)) {
      for (long due : dueNanos(mix.records(), "putter " + putter)) {
        Put put = new Put(Bytes.toBytes(row)).addColumn(FAMILY, FAMILY, valueOf(row++));
        Wait.untilNanoTime(due);
        time(putsMs, () -> table.put(put));
      }
    }
  }

  private static byte[] valueOf(int row) {
    return Arrays.copyOf(Bytes.toBytes("row " + row), Mix.PUT_BYTES);
  }

  /** A client with the name that MapReduce gives a task's. */
  private FileSystem taskClient(int job, char role, int task) throws IOException {
    Configuration own = new Configuration(conf);
    own.set("mapreduce.task.attempt.id", "attempt_1_" + job + "_" + role + "_" + task + "_0");
    return FileSystem.newInstance(own);
  }

  /** Each client has its own random times, which are the same in every arm. */
  private long[] dueNanos(int count, String client) {
    return Clients.dueNanos(count, mix.span(), client.hashCode());
  }

  private static void time(Queue<Double> latenciesMs, IORunnable step) throws IOException {
    long startNanos = System.nanoTime();
    step.run();
    latenciesMs.add((System.nanoTime() - startNanos) / 1e6);
  }
}
