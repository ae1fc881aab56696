package dev.headway.bench.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.bench.Background;
import dev.headway.bench.host.BlockFiles;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.io.function.IORunnable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The JVM of one row's load, so that its garbage stalls no timed Get. It counts rows from a line of
 * standard input to the end of that, and then writes a file: the seconds, the errors, and the rows
 * of each user.
 */
public final class LoadClient {
  static final String STARTED = "headway: started";
  private static final int HOT_ROWS = 500;
  private static final LongAdder ERRORS = new LongAdder();

  private LoadClient() {}

  /** Takes the row, whether to mark requests, the file for the counts, and the volumes. */
  public static void main(String[] arguments) throws IOException {
    Row row = Row.valueOf(arguments[0]);
    boolean marks = Boolean.parseBoolean(arguments[1]);
    List<Path> volumes = Arrays.stream(arguments).skip(3).map(Path::of).toList();
    Configuration conf = HBaseConfiguration.create();
    List<String> users = row == Row.WEIGHTS ? ScansArm.USERS : List.of("job");
    List<LongAdder> counts = new ArrayList<>();
    List<IORunnable> steps = new ArrayList<>();
    for (String name : users) {
      User user = User.create(UserGroupInformation.createRemoteUser(name));
      Connection connection = ConnectionFactory.createConnection(conf, user);
      Reads reads = new Reads(connection, ScansScenario.LOAD_TABLE, marks, row.blockCache);
      LongAdder rows = new LongAdder();
      counts.add(rows);
      for (int i = 0; i < row.threads / users.size(); i++) {
        steps.add(step(row, steps.size(), reads, rows, volumes));
      }
    }
    for (int i = 0;
        row == Row.SCANS_8_BUSY && i < Runtime.getRuntime().availableProcessors();
        i++) {
      steps.add(() -> {});
    }
    steps.forEach(step -> new Background<>("load", () -> repeat(step)));
    System.out.println(STARTED);

    System.in.read();
    counts.forEach(LongAdder::reset);
    long startNanos = System.nanoTime();
    System.in.readAllBytes();
    List<String> lines = new ArrayList<>();
    lines.add("" + (System.nanoTime() - startNanos) / 1e9);
    lines.add(ERRORS.toString());
    counts.forEach(rows -> lines.add(rows.toString()));
    Files.write(Path.of(arguments[2]), lines);
    Runtime.getRuntime().halt(0);
  }

  private static IORunnable step(
      Row row, int thread, Reads reads, LongAdder rows, List<Path> volumes) throws IOException {
    if (row.load == Row.Load.SCANS) {
      Map<Integer, BlockFiles> regions = new TreeMap<>();
      for (int region = thread; region < row.regions(); region += row.threads) {
        regions.put(region, filesOf(reads, region, volumes));
      }
      return () -> {
        for (Map.Entry<Integer, BlockFiles> region : regions.entrySet()) {
          region.getValue().evict();
          reads.scan(region.getKey(), rows::increment);
        }
      };
    }
    int range = row.load == Row.Load.HOT_GETS ? HOT_ROWS : row.regions() * Tables.REGION_ROWS;
    SplittableRandom random = new SplittableRandom(thread);
    return () -> {
      reads.get(random.nextInt(range));
      rows.increment();
    };
  }

  private static BlockFiles filesOf(Reads reads, int region, List<Path> volumes)
      throws IOException {
    Configuration conf = reads.connection().getConfiguration();
    TableName table = TableName.valueOf(reads.table());
    try (RegionLocator regions = reads.connection().getRegionLocator(table)) {
      byte[] first = toBytes(Rows.key((long) region * Tables.REGION_ROWS));
      String name = regions.getRegionLocation(first).getRegion().getEncodedName();
      var folder = CommonFSUtils.getRegionDir(CommonFSUtils.getRootDir(conf), table, name);
      return BlockFiles.of((DistributedFileSystem) FileSystem.get(conf), "" + folder, volumes);
    }
  }

  private static boolean repeat(IORunnable step) {
    while (!Thread.interrupted()) {
      try {
        step.run();
      } catch (IOException | RuntimeException failure) {
        ERRORS.increment();
        System.err.println(failure);
      }
    }
    return true;
  }
}
