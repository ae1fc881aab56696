package dev.headway.bench.load;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.load.StreamLog.Tick;
import dev.headway.client.internal.settings.ClientSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.IORunnable;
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

  /**
   * What it is to do.
   *
   * @param keptFiles how many files of output a writer keeps
   * @param log the file for the {@link StreamLog}
   */
  record Order(List<Stream> streams, long keptFiles, List<String> volumes, String log) {}

  private BulkClient() {}

  /** Takes an {@link Order} in JSON. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Order order = new ObjectMapper().readValue(arguments[0], Order.class);
    List<Path> volumes = order.volumes().stream().map(Path::of).toList();
    List<Worker> workers = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (Stream stream : order.streams()) {
      int number = workers.size();
      Worker worker = new Worker(client(stream), stream, number, volumes, () -> stopping);
      workers.add(worker);
      for (IORunnable loop : worker.loops(order.keptFiles())) {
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
    new StreamLog(ticks).write(Path.of(order.log()));
    System.exit(0);
  }

  private static DistributedFileSystem client(Stream stream) throws IOException {
    Configuration configuration = new HdfsConfiguration();
    if (!stream.tenant().isEmpty()) {
      configuration.set(ClientSettings.TENANT.key(), stream.tenant());
    }
    return (DistributedFileSystem) FileSystem.newInstance(configuration);
  }

  private static void runOrHalt(IORunnable loop) {
    try {
      loop.run();
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
