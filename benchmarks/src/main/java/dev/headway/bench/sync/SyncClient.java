package dev.headway.bench.sync;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.load.Clients;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.sync.Schedule.Entry;
import dev.headway.bench.ycsb.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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

  private static final int WRITERS = 16;

  /** How far past the schedule's end the writers go on. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final List<FSDataOutputStream> outputs = new ArrayList<>();
  private final Queue<String> samples = new ConcurrentLinkedQueue<>();
  private final Clients writers = new Clients();

  private SyncClient() {}

  /** What starts it. The warm-up has two halves of this length. */
  static List<String> arguments(int warmUpSeconds, Path schedule, Path samples) {
    String main = SyncClient.class.getName();
    return List.of(Jvm.LIGHT_COMPILER, main, "" + warmUpSeconds, "" + schedule, "" + samples);
  }

  /** Takes what follows the class's name in {@link #arguments}. */
  public static void main(String[] arguments) throws IOException {
    Duration warmUp = Duration.ofSeconds(Long.parseLong(arguments[0]));
    Schedule schedule = Schedule.read(Path.of(arguments[1]));
    Files.write(Path.of(arguments[2]), new SyncClient().measure(warmUp, schedule));
    System.exit(0);
  }

  /** Throws if a writer's file has a wrong byte. */
  static void readBack(FileSystem hdfs) throws IOException {
    for (int writer = 0; writer < WRITERS; writer++) {
      new PatternFile("" + file(writer), hdfs.getFileStatus(file(writer)).getLen()).verify(hdfs);
    }
  }

  private static org.apache.hadoop.fs.Path file(int writer) {
    return new org.apache.hadoop.fs.Path("/sync/" + writer);
  }

  private Queue<String> measure(Duration warmUp, Schedule schedule) throws IOException {
    FileSystem hdfs = FileSystem.newInstance(new HdfsConfiguration());
    for (int writer = 0; writer < WRITERS; writer++) {
      outputs.add(hdfs.create(file(writer)));
    }
    run(Schedule.steady(warmUp), Duration.ZERO);
    // Pauses take other paths through the DataNode, and leave its JIT compiler a core.
    run(Schedule.bursts(warmUp), Duration.ZERO);
    samples.clear();
    System.out.println(READY);
    System.in.readAllBytes();
    run(schedule, GRACE);
    writers.start(
        WRITERS,
        writer -> {
          long length = outputs.get(writer).getPos();
          outputs.get(writer).close();
          if (hdfs.getFileStatus(file(writer)).getLen() != length) {
            writers.fail(file(writer) + " lacks the " + length + " bytes that were synced");
          }
        });
    writers.await();
    for (String failure : writers.failures()) {
      System.err.println(failure);
      samples.add(Samples.line(false, 0));
    }
    return samples;
  }

  private void run(Schedule schedule, Duration grace) {
    long origin = System.nanoTime() + Duration.ofMillis(200).toNanos();
    long endNanos = origin + schedule.span().plus(grace).toNanos();
    writers.start(WRITERS, writer -> write(writer, schedule.entries(), origin, endNanos));
    writers.await();
  }

  private void write(int writer, List<Entry> entries, long origin, long endNanos)
      throws IOException {
    FSDataOutputStream out = outputs.get(writer);
    byte[] buffer = new byte[64 << 10];
    for (int i = writer; i < entries.size() && System.nanoTime() - endNanos < 0; i += WRITERS) {
      Entry entry = entries.get(i);
      buffer = buffer.length < entry.bytes() ? new byte[entry.bytes()] : buffer;
      PatternFile.fill(out.getPos(), buffer, entry.bytes());
      Wait.untilNanoTime(origin + entry.timeNanos());
      long beganNanos = System.nanoTime();
      out.write(buffer, 0, entry.bytes());
      out.hsync();
      samples.add(Samples.line(true, System.nanoTime() - beganNanos));
    }
  }
}
