package dev.headway.bench.load;

import dev.headway.bench.load.StreamLog.Tick;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * The bulk load's own JVM. It runs its streams until standard input ends, and exits with 1 on the
 * first error.
 */
public final class BulkClient {
  static final String STARTED = "headway: started";

  private static volatile boolean stopping;

  private BulkClient() {}

  /**
   * Takes the files of output that a writer keeps, the file for the {@link StreamLog}, the
   * DataNode's volumes with commas between them, and the streams.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    long keptFiles = Long.parseLong(arguments[0]);
    List<Path> volumes = Arrays.stream(arguments[2].split(",")).map(Path::of).toList();
    List<Stream> streams = Arrays.stream(arguments).skip(3).map(Stream::parse).toList();
    List<Worker> workers = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (Stream stream : streams) {
      int number = workers.size();
      Worker worker = new Worker(client(stream), stream, number, volumes, () -> stopping);
      workers.add(worker);
      for (Worker.Loop loop : worker.loops(keptFiles)) {
        threads.add(new Thread(() -> runOrHalt(loop), stream.kind() + "-" + number));
      }
    }
    threads.forEach(Thread::start);
    System.out.println(STARTED);
    System.in.readAllBytes();
    stopping = true;
    for (Thread thread : threads) {
      thread.join();
    }
    List<Tick> ticks = workers.stream().flatMap(worker -> worker.meter().ticks().stream()).toList();
    new StreamLog(ticks).write(Path.of(arguments[1]));
    System.exit(0);
  }

  private static DistributedFileSystem client(Stream stream) throws IOException {
    Configuration configuration = new HdfsConfiguration();
    if (!stream.tenant().isEmpty()) {
      configuration.set(Settings.TENANT.key(), stream.tenant());
    }
    return (DistributedFileSystem) FileSystem.newInstance(configuration);
  }

  private static void runOrHalt(Worker.Loop loop) {
    try {
      loop.run();
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
