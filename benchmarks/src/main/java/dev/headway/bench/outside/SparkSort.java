package dev.headway.bench.outside;

import dev.headway.bench.Background;
import dev.headway.bench.Installation;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Departures;
import dev.headway.bench.cluster.Jvm;
import dev.headway.bench.cluster.Port;
import dev.headway.bench.cluster.Yarn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The row {@code spark}: the job {@code SortRecords} on YARN, with Spark's shuffle service in the
 * NodeManager.
 *
 * @param folder what benchmarks/spark builds: job.jar, and Spark in jars/
 */
record SparkSort(Path folder, int mib) implements Load {
  /** Names that folder. No package has Spark. */
  static final String VARIABLE = "HEADWAY_SPARK";

  private static final String TAG = "outside-spark";
  private static final String PORT = "spark.shuffle.service.port";
  private static final String SERVICES = "yarn.nodemanager.aux-services";
  private static final Pattern PHASE =
      Pattern.compile("(?m)^phase (MAP|SHUFFLE|REDUCE) (\\d+) (\\d+)$");

  /** How the job differs from Spark's defaults. */
  static final Departures DEPARTURES =
      new Departures()
          .add(
              "the records are cheap to make, and would shrink to nothing",
              false,
              "spark.shuffle.compress",
              "spark.shuffle.spill.compress")
          .add(
              "executors on one node would read each other's files past the shuffle service",
              false,
              "spark.shuffle.readHostLocalDisk")
          .add("containers share one machine with the daemons", "512m", "spark.executor.memory");

  static Optional<Path> find() {
    return Optional.ofNullable(System.getenv(VARIABLE))
        .map(name -> Path.of(name).toAbsolutePath())
        .filter(folder -> Files.exists(folder.resolve("job.jar")));
  }

  /** What the NodeManager needs, to run the shuffle service in a class loader of its own. */
  Map<String, String> service() throws IOException {
    return Map.of(
        SERVICES,
        "mapreduce_shuffle,spark_shuffle",
        SERVICES + ".spark_shuffle.class",
        "org.apache.spark.network.yarn.YarnShuffleService",
        SERVICES + ".spark_shuffle.classpath",
        folder + "/jars/*",
        PORT,
        "" + Port.findFree(List.of()));
  }

  @Override
  public void run(Trial trial) throws IOException {
    Worker.confine(trial);
    Yarn yarn = trial.keep(trial.cluster.newYarn());
    trial.keep(() -> yarn.killAll(TAG));
    List<String> command = new ArrayList<>(List.of(Jvm.LIGHT_COMPILER));
    settings(trial).forEach((key, value) -> command.add("-D" + key + "=" + value));
    command.addAll(List.of("dev.headway.spark.SortRecords", "" + Sort.TASKS, "" + mib));
    String classPath =
        trial.cluster.clientFolder() + ":" + folder + "/job.jar:" + folder + "/jars/*";
    Path log = trial.log("job");
    Jvm driver = trial.keep(Jvm.start("Spark", Installation.java(), classPath, command, log));
    Background<Boolean> end =
        trial.keep(
            new Background<>(
                "spark",
                () -> {
                  driver.awaitSuccess(Duration.ofHours(1));
                  return true;
                }));
    trial.watchUntil(() -> end.endsWithin(Duration.ofMillis(1)));
    end.result();
    trial.found.put("job_seconds", trial.measurement().timeline().seconds());
    List<Phase> phases = phases(Files.readString(log));
    trial.found.require(!phases.isEmpty(), "the job told of no task");
    trial.tasksRan(phases);
  }

  private Map<String, String> settings(Trial trial) {
    String light = Jvm.LIGHT_COMPILER + " -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true";
    Map<String, String> all = new HashMap<>(DEPARTURES.settings());
    all.put("spark.master", "yarn");
    all.put("spark.app.name", "sort");
    all.put("spark.yarn.tags", TAG);
    all.put("spark.executor.instances", "" + Sort.TASKS);
    all.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    all.put("spark.shuffle.service.enabled", "true");
    all.put(PORT, trial.cluster.configuration().get(PORT));
    // A second attempt would hide a failure.
    all.put("spark.yarn.maxAppAttempts", "1");
    all.put("spark.task.maxFailures", "1");
    all.put("spark.stage.maxConsecutiveAttempts", "1");
    all.put("spark.yarn.jars", "local:" + folder + "/jars/*");
    all.put("spark.yarn.populateHadoopClasspath", "false");
    // Without the cluster's files, containers would call Hadoop's default addresses.
    Path conf = trial.cluster.confFolder(Daemon.NODEMANAGER);
    all.put("spark.driver.extraClassPath", conf.toString());
    all.put("spark.executor.extraClassPath", conf + ":" + folder + "/job.jar");
    all.put("spark.executor.extraJavaOptions", light);
    all.put("spark.yarn.am.extraJavaOptions", light);
    all.put("spark.ui.enabled", "false");
    for (String key :
        List.of(
            "spark.driver.host",
            "spark.driver.bindAddress",
            "spark.yarn.appMasterEnv.SPARK_LOCAL_IP",
            "spark.executorEnv.SPARK_LOCAL_IP")) {
      all.put(key, "127.0.0.1");
    }
    trial.run.options().settings().entrySet().stream()
        .filter(given -> given.getKey().startsWith("spark."))
        .forEach(given -> all.put(given.getKey(), given.getValue()));
    return all;
  }

  /** The stretches that the job has printed. */
  static List<Phase> phases(String log) {
    return PHASE
        .matcher(log)
        .results()
        .map(
            line ->
                new Phase(
                    Phase.Kind.valueOf(line.group(1)),
                    Long.parseLong(line.group(2)),
                    Long.parseLong(line.group(3))))
        .toList();
  }
}
