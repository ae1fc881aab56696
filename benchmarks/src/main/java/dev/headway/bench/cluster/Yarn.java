package dev.headway.bench.cluster;

import dev.headway.bench.Wait;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Runs Hadoop's example programs on a cluster. A job that fails is an IOException. */
public final class Yarn implements Closeable {
  /** The setting that gives a job's application its tags. */
  public static final String TAGS = "mapreduce.job.tags";

  private static final String DRIVER = "org.apache.hadoop.examples.ExampleDriver";
  private static final Duration CLEAN_UP_LIMIT = Duration.ofMinutes(2);

  private final Cluster cluster;
  private final List<Path> volumes;
  private final YarnClient client = YarnClient.createYarnClient();

  /** A client that tries to reach the ResourceManager for that long. */
  Yarn(Cluster cluster, List<Path> volumes, Duration patience) {
    this.cluster = cluster;
    this.volumes = volumes;
    Configuration conf = cluster.configuration();
    conf.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, patience.toMillis());
    conf.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1000);
    conf.setInt("ipc.client.connect.max.retries", 0);
    client.init(conf);
    client.start();
  }

  /** A client of any cluster, which waits long enough to find the active ResourceManager. */
  public static Yarn of(Cluster cluster) {
    return new Yarn(cluster, List.of(), Duration.ofSeconds(15));
  }

  /** The {@link Cluster#departures} of its cluster, YARN's among them. */
  public Map<String, String> departures() {
    return cluster.departures();
  }

  /** Runs a program to its end, and returns the ids of its applications. */
  public List<String> run(Example example, Path log, Duration limit) throws IOException {
    try (Run run = start(example, log)) {
      return run.await(limit);
    }
  }

  /** Starts a program in a client JVM of its own, whose output goes to the log. */
  public Run start(Example example, Path log) throws IOException {
    String tag = UUID.randomUUID().toString();
    List<String> tags = new ArrayList<>(cluster.configuration().getTrimmedStringCollection(TAGS));
    tags.add(tag);
    // With no history server named, the client asks YARN about a job whose master has gone.
    Example tagged =
        example.with(TAGS, String.join(",", tags)).with("mapreduce.jobhistory.address", "");
    List<String> command = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER));
    if (!example.program().contains(".")) {
      command.add(DRIVER);
    }
    command.addAll(tagged.words());
    return new Run(
        example.program(), tag, log, cluster.startClient(example.program(), command, log));
  }

  /** Where a local cluster's NodeManager keeps its jobs' files, on a volume. */
  public static Path localFolder(Path volume) {
    return volume.resolve("yarn-local");
  }

  /** Waits until no container runs, and the local files of all jobs have been deleted. */
  public void awaitIdle() throws IOException {
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    Wait.until(
        "YARN to clean up after its jobs",
        CLEAN_UP_LIMIT,
        () -> {
          for (Path volume : volumes) {
            Path jobs = localFolder(volume).resolve(Path.of("usercache", user, "appcache"));
            if (Files.exists(jobs) && !PathUtils.isEmptyDirectory(jobs)) {
              return false;
            }
          }
          return nodes().stream().allMatch(node -> node.getNumContainers() == 0);
        });
  }

  /** The applications that have a tag, oldest first. */
  public List<ApplicationReport> tagged(String tag) throws IOException {
    return ask(client::getApplications).stream()
        .filter(report -> report.getApplicationTags().contains(tag))
        .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
        .toList();
  }

  /** Kills an application, if it is still running. */
  public void kill(ApplicationReport application) throws IOException {
    ask(
        () -> {
          client.killApplication(application.getApplicationId());
          return application;
        });
  }

  /** Kills those applications with a tag that are still running. */
  public void killAll(String tag) throws IOException {
    for (ApplicationReport application : tagged(tag)) {
      if (application.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED) {
        kill(application);
      }
    }
  }

  /** How many NodeManagers are running. */
  public int nodeCount() throws IOException {
    return nodes().size();
  }

  boolean hasNode(String httpAddress) throws IOException {
    String port = httpAddress.substring(httpAddress.indexOf(':'));
    return nodes().stream().anyMatch(node -> node.getHttpAddress().endsWith(port));
  }

  private List<NodeReport> nodes() throws IOException {
    return ask(() -> client.getNodeReports(NodeState.RUNNING));
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private interface Call<T> {
    T get() throws IOException, YarnException;
  }

  private static <T> T ask(Call<T> call) throws IOException {
    try {
      return call.get();
    } catch (YarnException e) {
      throw new IOException("YARN refused a call: " + e.getMessage(), e);
    }
  }

  /** A program that has been started. Closing it kills what is left of it. */
  public final class Run implements Closeable {
    private final String program;
    private final String tag;
    private final Path log;
    private final Jvm jvm;
    private boolean succeeded;

    private Run(String program, String tag, Path log, Jvm jvm) {
      this.program = program;
      this.tag = tag;
      this.log = log;
      this.jvm = jvm;
    }

    /** Whether the program has ended, well or not. */
    public boolean ended() {
      return !jvm.alive();
    }

    /**
     * Waits for the program's end, and returns the ids of its applications, oldest first. Throws
     * unless there is one and all succeeded: several examples exit with 0 after a failed job.
     */
    public List<String> await(Duration limit) throws IOException {
      Wait.until(
          program + " to end: see " + log,
          limit,
          () -> {
            cluster.checkAlive();
            return ended();
          });
      List<ApplicationReport> applications = tagged(tag);
      for (ApplicationReport application : applications) {
        if (application.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED) {
          String why = application.getDiagnostics().strip().lines().findFirst().orElse("");
          throw new IOException(
              "%s failed in %s (%s): see %s"
                  .formatted(program, application.getApplicationId(), why, log));
        }
      }
      jvm.awaitSuccess(limit);
      if (applications.isEmpty()) {
        throw new IOException(program + " ran no job: see " + log);
      }
      succeeded = true;
      return applications.stream().map(report -> report.getApplicationId().toString()).toList();
    }

    @Override
    public void close() throws IOException {
      jvm.close();
      if (!succeeded) {
        killAll(tag);
      }
    }
  }
}
