package dev.headway.bench.cluster;

import static dev.headway.bench.cluster.RankedNode.LIMIT;
import static dev.headway.bench.cluster.RankedNode.patiently;
import static dev.headway.bench.cluster.RankedNode.ranked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.bench.Installation;
import dev.headway.bench.ModelledDrive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortestJobSparkIT {
  private static final Path SPARK = Path.of("spark/target").toAbsolutePath();
  private static final long MIB = 1 << 20;

  @TempDir Path folder;

  @Test
  void twoSparkJobsOfOneUserAreToldApartAndRankedByWhatTheyHaveMoved() throws IOException {
    assertThat(SPARK.resolve("job.jar")).as("make test-jobs builds this").exists();
    Path logs = RankedNode.logs();
    try (ModelledDrive drive = RankedNode.drive(40);
        LocalCluster cluster = LocalCluster.start(RankedNode.options(drive, 8), logs);
        Yarn yarn = cluster.newYarn();
        Jvm big = submit(cluster, "big", 400, logs);
        Jvm small = submit(cluster, "small", 40, logs)) {
      patiently()
          .untilAsserted(
              () -> {
                big.checkAlive();
                small.checkAlive();
                assertThat(ranked(cluster, "moved_bytes").stream().map(Long::valueOf))
                    .satisfiesExactly(
                        first -> assertThat(first).isBetween(40 * MIB, 200 * MIB),
                        second -> assertThat(second).isGreaterThan(400 * MIB));
              });
      ApplicationReport smaller = yarn.tagged("small").get(0);
      ApplicationReport bigger = yarn.tagged("big").get(0);
      assertThat(smaller.getUser()).isEqualTo(bigger.getUser());
      assertThat(smaller.getApplicationType()).isEqualTo("SPARK");
      assertThat(ranked(cluster, "name"))
          .containsExactly("" + smaller.getApplicationId(), "" + bigger.getApplicationId());
      assertThat(ranked(cluster, "size_from")).containsOnly("unknown");

      Files.createFile(folder.resolve("stop"));
      big.awaitSuccess(LIMIT);
      small.awaitSuccess(LIMIT);
    }
  }

  /** As spark-submit does. The one setting for Headway is the agent in the executors. */
  private Jvm submit(LocalCluster cluster, String name, int mib, Path logs) throws IOException {
    String light = Jvm.LIGHT_COMPILER + " -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true";
    List<String> command =
        new ArrayList<>(List.of(Jvm.LIGHT_COMPILER, "org.apache.spark.deploy.SparkSubmit"));
    command.addAll(List.of("--master", "yarn", "--deploy-mode", "cluster", "--num-executors", "1"));
    for (String setting :
        List.of(
            "spark.executor.extraJavaOptions=" + light + " -javaagent:" + Installation.agentJar(),
            "spark.driver.extraJavaOptions=" + light,
            "spark.driver.memory=512m",
            "spark.executor.memory=512m",
            "spark.ui.enabled=false",
            "spark.yarn.tags=" + name,
            "spark.yarn.maxAppAttempts=1",
            "spark.yarn.jars=local:" + SPARK + "/jars/*",
            "spark.yarn.populateHadoopClasspath=false",
            "spark.yarn.appMasterEnv.SPARK_LOCAL_IP=127.0.0.1",
            "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1")) {
      command.addAll(List.of("--conf", setting));
    }
    command.addAll(
        List.of("--class", "dev.headway.spark.WriteLines", "" + SPARK.resolve("job.jar")));
    command.addAll(List.of("/" + name, "" + mib, "" + folder.resolve("stop")));
    String conf = cluster.confFolder(Daemon.NODEMANAGER).toString();
    Map<String, String> environment =
        Map.of(
            "CLASSPATH",
            conf + ":" + SPARK + "/jars/*",
            "HADOOP_CONF_DIR",
            conf,
            "SPARK_LOCAL_IP",
            "127.0.0.1");
    return Jvm.start(
        "spark-submit", Installation.java(), environment, command, logs.resolve(name + ".log"));
  }
}
