package dev.headway.bench.hybrid;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.ycsb.Samples;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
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
final class Load implements Closeable {
  private static final TableName TABLE = TableName.valueOf("hybrid");
  private static final byte[] FAMILY = Bytes.toBytes("f");

  /** A tenant of its own, so that the inputs are on the hard disk in every arm. */
  private static final int LOADING_JOB = 100;

  /** The small writers, by their keys in result.json. */
  enum Kind {
    FILES,
    LOGS,
    PUTS
  }

  private interface Step {
    void run() throws IOException;
  }

  private interface Steps {
    void run(int index) throws IOException;
  }

  private record Sample(Kind kind, double ms) {}

  private final Mix mix;
  private final Configuration conf;
  private final Connection hbase;
  private final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
  private final Queue<IOException> failures = new ConcurrentLinkedQueue<>();
  private final Queue<PatternFile> written = new ConcurrentLinkedQueue<>();

  Load(Mix mix, LocalCluster cluster) throws IOException {
    this.mix = mix;
    this.conf = cluster.configuration();
    this.hbase = ConnectionFactory.createConnection(conf);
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
    List<Step> threads = new ArrayList<>();
    mix.inputs().forEach(input -> threads.add(() -> read(input)));
    add(threads, Mix.BULK_WRITERS, this::writeLargeFiles);
    add(threads, mix.smallJobs().size(), this::writeSmallFiles);
    add(threads, Mix.LOGS, this::writeLog);
    add(threads, Mix.PUTTERS, this::put);
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      for (Future<Boolean> ended : pool.invokeAll(threads.stream().map(this::task).toList())) {
        ended.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the load was interrupted");
    } catch (ExecutionException e) {
      throw new IOException("a client failed: " + e.getCause(), e);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Reads back every file and row that was written, and counts any difference as a failure. */
  void check() throws IOException {
    written.forEach(file -> attempt(() -> read(file)));
    try (Table table = hbase.getTable(TABLE)) {
      for (int row = 0; row < Mix.PUTTERS * mix.records(); row++) {
        if (!Arrays.equals(table.get(new Get(Bytes.toBytes(row))).value(), valueOf(row))) {
          failures.add(new IOException("row " + row + " is not as it was put"));
        }
      }
    }
  }

  List<IOException> failures() {
    return List.copyOf(failures);
  }

  /** The operations of these kinds that succeeded. */
  Samples samples(Kind... kinds) {
    List<Kind> wanted = List.of(kinds);
    Stream<Sample> own = samples.stream().filter(sample -> wanted.contains(sample.kind));
    return new Samples(own.map(Sample::ms).sorted().toList(), 0, 0);
  }

  @Override
  public void close() throws IOException {
    hbase.close();
  }

  private static void add(List<Step> threads, int count, Steps work) {
    for (int i = 0; i < count; i++) {
      int index = i;
      threads.add(() -> work.run(index));
    }
  }

  private Callable<Boolean> task(Step step) {
    return () -> attempt(step);
  }

  private boolean attempt(Step step) {
    try {
      step.run();
      return true;
    } catch (IOException e) {
      failures.add(e);
      return false;
    }
  }

  private void read(PatternFile file) throws IOException {
    byte[] buffer = new byte[64 * 1024];
    long offset = 0;
    try (FileSystem hdfs = FileSystem.newInstance(conf);
        InputStream in = file.open(hdfs)) {
      for (int got = in.read(buffer); got >= 0; got = in.read(buffer)) {
        file.check(offset, buffer, got);
        offset += got;
      }
    }
    if (offset != file.bytes()) {
      throw new IOException(file.path() + " has " + offset + " bytes, not " + file.bytes());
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
    paced(
        files.size(),
        task -> {
          try (FileSystem hdfs = taskClient(1 + job, 'm', task)) {
            timed(Kind.FILES, () -> files.get(task).write(hdfs));
            written.add(files.get(task));
          }
        });
  }

  private void writeLog(int log) throws IOException {
    long startNanos = System.nanoTime();
    long fileBytes = (long) Mix.RECORDS_A_FILE * Mix.RECORD_BYTES;
    int record = 0;
    try (FileSystem hdfs = FileSystem.newInstance(conf)) {
      int files = mix.records() / Mix.RECORDS_A_FILE;
      for (PatternFile file : PatternFile.numbered("/hybrid/log/" + log, files, fileBytes)) {
        try (FSDataOutputStream out = hdfs.create(new Path(file.path()))) {
          while (out.getPos() < fileBytes) {
            awaitDue(startNanos, record++, mix.records());
            file.write(out, out.getPos(), Mix.RECORD_BYTES);
            timed(Kind.LOGS, out::hsync);
          }
        }
        written.add(file);
      }
    }
  }

  private void put(int putter) throws IOException {
    try (Table table = hbase.getTable(TABLE)) {
      paced(
          mix.records(),
          index -> {
            int row = putter * mix.records() + index;
            Put put = new Put(Bytes.toBytes(row)).addColumn(FAMILY, FAMILY, valueOf(row));
            timed(Kind.PUTS, () -> table.put(put));
          });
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

  private void paced(int count, Steps steps) throws IOException {
    long startNanos = System.nanoTime();
    for (int i = 0; i < count; i++) {
      awaitDue(startNanos, i, count);
      steps.run(i);
    }
  }

  private void awaitDue(long startNanos, int index, int count) throws IOException {
    Duration left =
        Duration.ofMillis(mix.spanMillis() * index / count)
            .minusNanos(System.nanoTime() - startNanos);
    if (!left.isNegative()) {
      Wait.pause(left);
    }
  }

  private void timed(Kind kind, Step step) throws IOException {
    long startNanos = System.nanoTime();
    step.run();
    samples.add(new Sample(kind, (System.nanoTime() - startNanos) / 1e6));
  }
}
