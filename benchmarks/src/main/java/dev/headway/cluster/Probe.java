package dev.headway.cluster;

import dev.headway.bench.Wait;
import dev.headway.bench.cluster.LocalCluster;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Asks the masters how they are. It runs inside the cluster, where the nodes' names resolve. */
public final class Probe {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Configuration configuration = HBaseConfiguration.create(new HdfsConfiguration());
  private final int workers;

  /** What it can be asked to do. */
  enum Task {
    /** Prints a line on each service, and fails unless all serve. */
    REPORT,
    /** Waits until all serve, and makes the user's folder in HDFS. */
    AWAIT,
    /** Has HBase flush its tables and end. */
    STOP_HBASE
  }

  private interface Service {
    /** Throws with what is missing. */
    void check() throws IOException, YarnException;
  }

  private Probe(int workers) {
    this.workers = workers;
    configuration.setInt("ipc.client.connect.max.retries", 0);
    configuration.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    configuration.setInt("ipc.client.rpc-timeout.ms", 30_000);
    configuration.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 0);
    configuration.setInt("hbase.client.retries.number", 1);
    configuration.setInt("hbase.client.operation.timeout", 30_000);
    configuration.setInt("hbase.ipc.client.failed.servers.expiry", 0);
    configuration.setInt("zookeeper.recovery.retry", 1);
  }

  /** Takes a task's name and the number of workers. */
  public static void main(String[] arguments) {
    Probe probe = new Probe(Integer.parseInt(arguments[1]));
    try {
      System.exit(probe.run(Task.valueOf(arguments[0])) ? 0 : 1);
    } catch (IOException e) {
      System.out.println(firstLine(e));
      System.exit(1);
    }
  }

  private boolean run(Task task) throws IOException {
    switch (task) {
      case REPORT -> {
        return report("HDFS", this::hdfs)
            & report("YARN", this::yarn)
            & report("HBase", this::hbase);
      }
      case AWAIT -> {
        await("HDFS", this::hdfs);
        await("YARN", this::yarn);
        await("HBase", this::hbase);
        FileSystem hdfs = FileSystem.get(configuration);
        return hdfs.mkdirs(hdfs.getHomeDirectory());
      }
      default -> {
        try (Connection connection = ConnectionFactory.createConnection(configuration);
            Admin admin = connection.getAdmin()) {
          admin.shutdown();
        }
        return true;
      }
    }
  }

  private static boolean report(String name, Service service) {
    String trouble = trouble(service);
    System.out.println(name + ": " + (trouble.isEmpty() ? "serves" : trouble));
    return trouble.isEmpty();
  }

  private static void await(String name, Service service) throws IOException {
    long end = System.nanoTime() + LIMIT.toNanos();
    for (String trouble = trouble(service); !trouble.isEmpty(); trouble = trouble(service)) {
      if (System.nanoTime() - end > 0) {
        throw new IOException("after " + LIMIT.toMinutes() + " minutes, " + name + ": " + trouble);
      }
      Wait.pause(Duration.ofSeconds(1));
    }
  }

  private static String trouble(Service service) {
    try {
      service.check();
      return "";
    } catch (IOException | YarnException | IllegalArgumentException e) {
      return firstLine(e);
    }
  }

  private static String firstLine(Exception e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse(e.toString());
  }

  private void hdfs() throws IOException {
    DistributedFileSystem hdfs = (DistributedFileSystem) FileSystem.get(configuration);
    requireAll(hdfs.getDataNodeStats(DatanodeReportType.LIVE).length, "DataNodes");
    if (hdfs.setSafeMode(SafeModeAction.GET)) {
      throw new IOException("in safe mode");
    }
  }

  private void yarn() throws IOException, YarnException {
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(configuration);
      client.start();
      requireAll(client.getNodeReports(NodeState.RUNNING).size(), "NodeManagers");
    }
  }

  private void hbase() throws IOException {
    try (Connection connection = ConnectionFactory.createConnection(configuration);
        Admin admin = connection.getAdmin()) {
      requireAll(admin.getRegionServers().size(), "RegionServers");
      int closed = LocalCluster.closedRegions(admin);
      if (closed > 0) {
        throw new IOException(closed + " regions are not open");
      }
      // Unlike the calls above, this is refused until the Master has finished its start.
      admin.listNamespaceDescriptors();
    }
  }

  private void requireAll(int live, String what) throws IOException {
    if (live < workers) {
      throw new IOException(live + " of " + workers + " " + what + " are live");
    }
  }
}
