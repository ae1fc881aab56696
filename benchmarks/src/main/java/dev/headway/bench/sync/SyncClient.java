package dev.headway.bench.sync;

import dev.headway.bench.Wait;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.sync.Schedule.Entry;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * The JVM of the writers, who take the schedule's records in turn, each into a file of its own. It
 * warms up, prints {@link #READY}, and starts when standard input ends.
 *
 * <p>A latency is that of the write and its {@code hsync}. A writer that falls behind catches up,
 * and the delay is not counted: on a disk that cannot keep up it would grow without end.
 */
public final class SyncClient {
  static final String READY = "headway: ready";
  static final String FOLDER = "/sync";

  /** How far past the schedule's end the writers go on. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final FileSystem hdfs;
  private final org.apache.hadoop.fs.Path path;
  private final FSDataOutputStream out;
  private final int number;
  private byte[] buffer = new byte[64 << 10];

  private SyncClient(FileSystem hdfs, String folder, int number) throws IOException {
    this.hdfs = hdfs;
    this.number = number;
    this.path = new org.apache.hadoop.fs.Path(folder + "/" + number);
    this.out = hdfs.create(path);
  }

  /**
   * Takes the arm's name, the seconds of each half of the warm-up, the schedule's file and that for
   * the samples.
   */
  public static void main(String[] arguments) throws IOException {
    FileSystem hdfs = FileSystem.newInstance(new HdfsConfiguration());
    Schedule schedule = Schedule.read(Path.of(arguments[2]));
    List<SyncClient> writers = new ArrayList<>();
    for (int number = 0; number < Schedule.WRITERS; number++) {
      writers.add(new SyncClient(hdfs, FOLDER + "/" + arguments[0], number));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    Duration warmUp = Duration.ofSeconds(Long.parseLong(arguments[1]));
    List<String> samples = new ArrayList<>(run(writers, Schedule.steady(warmUp), 0, threads));
    // Pauses take other paths through the DataNode, and leave its JIT compiler a core.
    samples.addAll(run(writers, Schedule.bursts(warmUp), 0, threads));
    samples.removeIf(Samples::succeeded);
    System.out.println(READY);
    System.in.readAllBytes();
    samples.addAll(run(writers, schedule, GRACE.toNanos(), threads));
    for (SyncClient writer : writers) {
      writer.close(samples);
    }
    Files.write(Path.of(arguments[3]), samples);
    System.exit(0);
  }

  private static List<String> run(
      List<SyncClient> writers, Schedule schedule, long graceNanos, ExecutorService threads) {
    long origin = System.nanoTime() + Duration.ofMillis(200).toNanos();
    long endNanos = origin + schedule.spanNanos() + graceNanos;
    List<CompletableFuture<long[]>> runs =
        writers.stream()
            .map(
                w ->
                    CompletableFuture.supplyAsync(
                        () -> w.write(schedule, origin, endNanos), threads))
            .toList();
    return runs.stream().map(CompletableFuture::join).toList().stream()
        .flatMapToLong(Arrays::stream)
        .mapToObj(nanos -> Samples.line(nanos >= 0, Math.max(0, nanos)))
        .toList();
  }

  /** The latencies, with -1 for a failure, after which an HDFS stream is of no more use. */
  private long[] write(Schedule schedule, long origin, long endNanos) {
    LongStream.Builder latencies = LongStream.builder();
    List<Entry> entries = schedule.entries();
    try {
      for (int i = number;
          i < entries.size() && System.nanoTime() - endNanos < 0;
          i += Schedule.WRITERS) {
        Entry entry = entries.get(i);
        buffer = buffer.length < entry.bytes() ? new byte[entry.bytes()] : buffer;
        PatternFile.fill(out.getPos(), buffer, entry.bytes());
        Wait.untilNanoTime(origin + entry.timeNanos());
        long beganNanos = System.nanoTime();
        out.write(buffer, 0, entry.bytes());
        out.hsync();
        latencies.add(System.nanoTime() - beganNanos);
      }
    } catch (IOException e) {
      e.printStackTrace();
      latencies.add(-1);
    }
    return latencies.build().toArray();
  }

  private void close(List<String> samples) {
    try {
      long length = out.getPos();
      out.close();
      if (hdfs.getFileStatus(path).getLen() != length) {
        throw new IOException(path + " does not have the " + length + " bytes that were synced");
      }
    } catch (IOException e) {
      e.printStackTrace();
      samples.add(Samples.line(false, 0));
    }
  }
}
