package dev.headway.bench.cluster;

import static dev.headway.bench.cluster.RankedNode.LIMIT;
import static dev.headway.bench.cluster.RankedNode.MB;
import static dev.headway.bench.cluster.RankedNode.patiently;
import static dev.headway.bench.cluster.RankedNode.ranked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.shortest.ExampleJob;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;

class ShortestJobTwoNodesIT {
  /** The masters are too large for the second node. Every block goes to both, with no pause. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "yarn.app.mapreduce.am.resource.mb",
          "1536",
          "dfs.replication",
          "2",
          "dfs.datanode.synconclose",
          "false");

  @Test
  void theNodeWithoutTheMastersRanksBySize() throws IOException {
    Path logs = RankedNode.logs();
    try (ModelledDrive firstDrive = RankedNode.drive(40);
        ModelledDrive secondDrive = RankedNode.drive(4);
        LocalCluster first =
            LocalCluster.start(RankedNode.options(firstDrive, 8).withSettings(SETTINGS), logs);
        LocalCluster second =
            first.addNode(
                RankedNode.options(secondDrive, 2).withSettings(SETTINGS), logs.resolve("second"));
        Yarn yarn = first.newYarn();
        DistributedFileSystem hdfs = first.newFileSystem()) {
      // The long job starts second, so by the bytes that it has moved it would be ranked first.
      ExampleJob shorter =
          ExampleJob.teragen(first, yarn, 1000 * MB, "/short", Map.of("headway.job.size", "1g"));
      patiently().until(() -> second.headwayStatus().at("/jobs/0/moved_bytes").asLong() > 10 * MB);
      ExampleJob longer =
          ExampleJob.teragen(first, yarn, 2000 * MB, "/long", Map.of("headway.job.size", "2g"));
      List<String> order =
          List.of(
              "" + shorter.report().getApplicationId(), "" + longer.report().getApplicationId());

      patiently()
          .untilAsserted(
              () ->
                  assertThat(ranked(second, "size_bytes"))
                      .containsExactly("1073741824", "2147483648"));
      assertThat(ranked(second, "name")).isEqualTo(order);
      assertThat(first.pluginMetrics().path("SizedJobsTotal").asInt()).isEqualTo(2);
      assertThat(second.pluginMetrics().path("SizedJobsTotal").asInt(-1)).isZero();

      long shortBefore = written(second, order.get(0));
      long longBefore = written(second, order.get(1));
      patiently().until(() -> written(second, order.get(0)) - shortBefore > 60 * MB);
      assertThat(written(second, order.get(1)) - longBefore).isLessThan(20 * MB);
      patiently()
          .until(
              () -> second.headwayStatus().at("/jobs/0"),
              job -> job.path("moved_bytes").asLong() > job.path("moved_here_bytes").asLong());
      yarn.kill(shorter.report());
      yarn.kill(longer.report());

      try (OutputStream out = hdfs.create(new org.apache.hadoop.fs.Path("/in"))) {
        out.write("a b\n".repeat(250_000).getBytes(UTF_8));
      }
      try (Yarn.Run run =
          yarn.start(Example.of("wordcount", "/in", "/out"), logs.resolve("wordcount.log"))) {
        var notice =
            new org.apache.hadoop.fs.Path("/headway/jobs/v1/sizes/*_0003,splits,1000000,0");
        patiently().until(() -> hdfs.globStatus(notice).length == 1);
        run.await(LIMIT);
      }
    }
  }

  private static long written(LocalCluster node, String job) throws IOException {
    for (JsonNode tenant : node.headwayStatus().at("/disks/0/tenants")) {
      if (tenant.path("name").asText().equals(job)) {
        return tenant.path("written_bytes_total").asLong();
      }
    }
    throw new AssertionError(job + " is no tenant there");
  }
}
