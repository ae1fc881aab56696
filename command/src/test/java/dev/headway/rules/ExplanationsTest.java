package dev.headway.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.nodes.Address;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.PolicyStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationsTest {
  private static final String RULES =
      "queue:etl weight=3, user:alice cap=30% together, * cap=50MB/s, queue:prod priority=low, table:logs weight=2";

  private final Map<Address, DataNodeStatus> nodes = new LinkedHashMap<>();

  @Test
  void aJobIsFollowedThroughItsQueuesItsUserAndItsThrottle() {
    DataNodeStatus status = node("dn1", RULES);
    DataNodeStatus.Job job = new DataNodeStatus.Job();
    job.name = "application_1_7";
    job.title = "Sort";
    job.user = "alice";
    job.queue = "root.prod.etl";
    status.jobs.add(job);
    PolicyStatus.Throttle throttle = new PolicyStatus.Throttle();
    throttle.rule = "application_1_7 cap=10%";
    throttle.until = "2027-01-04T13:00:00Z";
    status.policy = new PolicyStatus();
    status.policy.version = 4;
    status.policy.throttles.add(throttle);
    status.settingsFrom.put("headway.shares", "policy");

    assertThat(String.join("\n", explain("job_1_7")))
        .isEqualTo(
            """
            application_1_7 is the job "Sort", of the user "alice", in the queue "root.prod.etl".

            On dn1:9864:
              Queue root.prod: no rule, so weight 1.
              Queue root.prod.etl: rule 1 "queue:etl weight=3", for all its jobs together.
              Share: rule 2 "user:alice cap=30% together", the first that fits its user. \
            One share is for all of user:alice.
              Priority: low by rule 4 "queue:prod priority=low", unless the client marks a request high or low.
              No effect: rule 3 "* cap=50MB/s" fits too, but rule 2 comes first.
              Throttle: application_1_7 cap=10% until 2027-01-04T13:00:00Z.
              On each disk: weight 1, no floor, at most 10%.
              The rules are from the policy, which is at version 4.""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user:bob        | On each disk: weight 1, no floor, at most 50 MB/s",
        "system          | no wildcard fits the cluster's own work",
        "system          | a floor of 10%",
        "application_9_9 | give its --user and --queue",
        "queue:root.etl  | Queue root.etl: rule 1",
        "table:logs      | Inside that share: rule 5",
        "host:[0::1]     | The tenant \"host:::1\""
      })
  void anyNameThatTopShowsIsExplained(String name, String said) {
    node("dn1", RULES);

    assertThat(explain(name)).anyMatch(line -> line.contains(said));
  }

  @Test
  void nodesThatDifferAreToldApart() {
    node("dn1", RULES);
    node("dn2", "").mode = "off";
    node("dn3", RULES);

    assertThat(explain("etl"))
        .containsSubsequence(
            "On dn1:9864, dn3:9864:",
            "On dn2:9864:",
            "  The mode is off, so none of this is in force.");
  }

  private List<String> explain(String name) {
    return new Explanations(name, "", "", nodes).lines();
  }

  private DataNodeStatus node(String host, String rules) {
    DataNodeStatus status = new DataNodeStatus();
    status.mode = "on";
    status.settings.put("headway.shares", rules);
    nodes.put(Address.parse("", host, 9864), status);
    return status;
  }
}
