package dev.headway.dist;

import static dev.headway.dist.SecureCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.cli.Headway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * The built commands that change a cluster, on three DataNodes, through a failover and without
 * NameNodes.
 */
@EnabledIfSystemProperty(
    named = "slow.policy",
    matches = "true",
    disabledReason = "make test-policy runs it")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecurePolicyIT {
  private static final String RULES = "queue:root.etl weight=3, user:alice cap=30% together";

  private static SecureCluster cluster;

  @BeforeAll
  static void start(@TempDir(factory = OperatingIT.InBuildFolder.class) Path folder)
      throws Exception {
    cluster = new SecureCluster(folder);
    cluster.start(3);
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Test
  @Order(1)
  void onlyAnAdministratorChangesAnythingAndADryRunDoesNot() throws IOException {
    for (String words : List.of("set floor=20%", "throttle job_1_1 --cap 5%", "mode off")) {
      Launch refused = cluster.headway("alice", words.split(" "));
      assertThat(refused.code()).as(refused.toString()).isEqualTo(Headway.FAILED);
      assertThat(refused.err()).contains("superuser").doesNotContain("\tat ");
    }

    assertThat(succeed("set", "profile=latency", "--dry-run"))
        .contains(
            "headway.profile from \"balanced\" (default) to \"latency\"",
            "headway.floor from \"10%\" (default) to \"5%\"",
            "Checked on 3 of 3 DataNodes. Nothing has changed.");
    assertThat(cluster.headway("alice", "set").out()).startsWith("Nothing is set");
  }

  @Test
  @Order(2)
  void aThrottleIsExplainedAndChangesAreUndoneOneByOne() throws IOException {
    assertThat(succeed("set", "headway.floor=20%")).contains("In force on 3 of 3 DataNodes.");
    succeed("set", "floor=30%");
    assertThat(succeed("throttle", "job_1_7", "--cap", "10%", "--for", "1h"))
        .contains("throttle application_1_7 cap=10% until", "No DataNode has seen work");
    assertThat(succeed("explain", "job_1_7")).contains("Throttle: application_1_7 cap=10%");

    assertThat(succeed("set", "--undo")).contains("lift the throttle application_1_7");
    assertThat(succeed("set", "--undo")).contains("from \"30%\" (policy) to \"20%\"");
    assertThat(succeed("set", "--history")).contains("Version 5, by hdfs/localhost@", "Version 1,");
  }

  @Test
  @Order(3)
  void aChangeReachesANodeThatWasDownAlsoAfterAFailover() throws IOException {
    cluster.kill("dn3");
    assertThat(succeed("set", "shares=" + RULES)).contains("away", "In force on 2 of 3 DataNodes.");
    cluster.kill("nn2");
    cluster.start("nn1");
    cluster.start("dn3");
    cluster.activate("nn1");

    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertAllHaveTheRules(nodes("status", "-i", "100ms")));
    assertThat(succeed("throttle", "user:bob", "--cap", "20MB/s")).contains("In force on 3 of 3");
  }

  @Test
  @Order(4)
  void withoutNameNodesThePolicyOutlastsARestartAndTheSwitchWorks() throws IOException {
    String web = addresses(nodes("status", "-i", "100ms"));
    String ipc = addresses(nodes("mode"));
    cluster.kill("nn1");
    cluster.kill("dn1");
    cluster.start("dn1");

    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              List<JsonNode> nodes = nodes("status", "-i", "100ms", "--node", web);
              assertAllHaveTheRules(nodes);
              assertThat(nodes).allMatch(node -> node.at("/policy/away").isTextual());
              assertThat(nodes).allMatch(node -> node.at("/policy/throttles").size() == 1);
            });
    Launch set = cluster.headway("hdfs", "set", "floor=50%");
    assertThat(set.code()).isEqualTo(Headway.FAILED);
    assertThat(set.err()).contains("keep the policy").doesNotContain("\tat ");
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(nodes("mode", "off", "--node", ipc))
                    .map(node -> node.path("mode").asText())
                    .containsExactly("off", "off", "off"));
  }

  private static void assertAllHaveTheRules(List<JsonNode> nodes) {
    assertThat(nodes)
        .hasSize(3)
        .allSatisfy(
            node -> {
              assertThat(node.at("/settings/headway.shares").asText()).isEqualTo(RULES);
              assertThat(node.at("/settings_from/headway.shares").asText()).isEqualTo("policy");
            });
  }

  private static String succeed(String... words) throws IOException {
    Launch run = cluster.headway("hdfs", words);
    assertThat(run.code()).as(run.toString()).isZero();
    return run.out();
  }

  private static List<JsonNode> nodes(String... words) throws IOException {
    List<String> all = new ArrayList<>(List.of(words));
    all.add("--json");
    List<JsonNode> nodes = new ArrayList<>();
    cluster.headway("hdfs", all.toArray(String[]::new)).json().path("nodes").forEach(nodes::add);
    return nodes;
  }

  private static String addresses(List<JsonNode> nodes) {
    return String.join(",", nodes.stream().map(node -> node.path("node").asText()).toList());
  }
}
