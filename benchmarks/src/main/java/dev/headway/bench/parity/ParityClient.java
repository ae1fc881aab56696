package dev.headway.bench.parity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.bench.Counters;
import dev.headway.client.internal.settings.ClientSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * The JVM of one arm's clients. Each line of standard input orders a {@link Pass}: its number, its
 * row and its seconds. The counts go into a file, and then {@link #DONE} and the number are
 * printed.
 */
public final class ParityClient {
  static final String DONE = "headway: done ";

  private static final Duration GRACE = Duration.ofSeconds(10);

  private ParityClient() {}

  /** Takes the priority, the file for the counts, and the folders that hold the volumes. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Configuration configuration = new HdfsConfiguration();
    configuration.set(ClientSettings.PRIORITY.key(), arguments[0]);
    List<Path> folders = Arrays.stream(arguments).skip(2).map(Path::of).toList();
    for (Scanner orders = new Scanner(System.in, UTF_8); orders.hasNext(); ) {
      String number = orders.next();
      Row row = Row.valueOf(orders.next());
      Duration time = Duration.ofSeconds(Long.parseLong(orders.next()));
      try (var hdfs = (DistributedFileSystem) FileSystem.newInstance(configuration)) {
        Files.write(
            Path.of(arguments[1]),
            run(row, time, hdfs, folders).entrySet().stream()
                .map(count -> count.getKey() + " " + count.getValue())
                .toList());
      }
      System.out.println(DONE + number);
    }
  }

  private static Map<String, Long> run(
      Row row, Duration time, DistributedFileSystem hdfs, List<Path> folders)
      throws IOException, InterruptedException {
    Pass pass = new Pass();
    RowLoad load = new RowLoad(hdfs, folders, pass);
    load.add(row);
    Counters measured = pass.run(Duration.ofSeconds(row.leadSeconds), time, GRACE);
    // What is still open was cut off, and closing it in order could take as long again.
    hdfs.getClient().closeAllFilesBeingWritten(true);
    load.check();
    Counters all = pass.totals();
    Map<String, Long> counts = new TreeMap<>(measured.values());
    counts.put("errors", all.get("errors"));
    counts.put("all_bytes", all.get("bytes") + all.get("outside_bytes"));
    counts.put("cut_off", pass.cutOff() ? 1L : 0L);
    return counts;
  }
}
