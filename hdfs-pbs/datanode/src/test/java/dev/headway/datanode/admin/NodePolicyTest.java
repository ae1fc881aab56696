package dev.headway.datanode.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Requesters;
import dev.headway.policy.Throttle;
import dev.headway.settings.Mode;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a policy does in a DataNode. The integration tests bring it there through HDFS. */
class NodePolicyTest {
  private volatile Instant now = Instant.parse("2027-01-04T12:00:00Z");
  private final Controls controls = new Controls(files("20%"), (tuning, mode) -> {});
  private final NodePolicy policy =
      new NodePolicy(controls, new Counters(), () -> 0, new Calendar());

  @AfterEach
  void stop() {
    policy.stop();
  }

  @Test
  void itWinsOverTheFilesUntilItIsUnsetAndTheStatusSaysWhoHasWon() {
    bring(Map.of("headway.floor", "40%", "headway.profile", "latency"));
    controls.change(files("30%"));

    assertThat(status().settings).containsEntry("headway.floor", "40%");
    assertThat(status().settingsFrom)
        .isEqualTo(
            Map.of(
                "headway.floor", "policy",
                "headway.profile", "policy",
                "headway.turn.bytes", "profile",
                "headway.slow.read", "file"));

    bring(Map.of());
    assertThat(status().settings).containsEntry("headway.floor", "30%");
    assertThat(status().settingsFrom).containsEntry("headway.floor", "file");
  }

  @Test
  void itCanTurnHeadwayFurtherOffThanAnOrderButNeverBackOn() {
    bring(Map.of("headway.mode", "observe"));
    controls.order(Mode.OFF, "hdfs");
    bring(Map.of("headway.mode", "on"));
    assertThat(controls.mode()).isEqualTo(Mode.OFF);

    controls.order(Mode.ON, "hdfs");
    bring(Map.of("headway.mode", "off"));
    assertThat(controls.mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void aThrottleOutlastsOtherChangesAndEndsByItself() {
    Throttle throttle = new Throttle(ShareRule.capping("user:alice", "10%"), now.plusSeconds(60));
    Requester alice = Requesters.of("alice", Tag.NONE);

    bring(Map.of(), throttle);
    controls.change(files("30%"));
    assertThat(controls.tuning().shares.capOf(alice.tenant(), 1e8)).isEqualTo(0.1);
    assertThat(status().policy.throttles).extracting("rule").containsExactly("user:alice cap=10%");

    now = throttle.until;
    await().until(() -> controls.tuning().shares.capOf(alice.tenant(), 1e8) == 1);
    assertThat(status().policy.throttles).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "backup, NORMAL, DATA, LOW",
    "backup, HIGH, DATA, HIGH",
    "backup, NORMAL, WAL, NORMAL",
    "web, NORMAL, DATA, HIGH",
    "web, LOW, DATA, LOW",
    "alice, NORMAL, DATA, NORMAL"
  })
  void aRuleGivesAPriorityToRequestsThatHaveNone(
      String user, Priority asked, Tag.Kind kind, Priority served) {
    bring(Map.of("headway.shares", "user:backup priority=low, user:web priority=high"));
    Requester asking = Requesters.of(user, Tag.NONE.withPriority(asked).withKind(kind));

    assertThat(controls.tuning().prioritised(asking).tag().priority()).isEqualTo(served);
  }

  @Test
  void noRuleMakesALocalFileHigh() {
    bring(Map.of("headway.shares", "user:web priority=high, nobody weight=2"));
    Requester spill = Requester.local(ClientName.parse("local-"), "web");

    assertThat(controls.tuning().prioritised(spill).tag().priority()).isEqualTo(Priority.NORMAL);
    assertThat(status().rules).extracting("matched").containsExactly(true, false);
  }

  private void bring(Map<String, String> settings, Throttle... throttles) {
    policy.bring(controls.policy().policy.next(settings, List.of(throttles), "hdfs", now));
  }

  private DataNodeStatus status() {
    DataNodeStatus status = new DataNodeStatus();
    status.settings = controls.tuning().texts;
    policy.describe(status);
    return status;
  }

  private static Configuration files(String floor) {
    Configuration conf = new Configuration(false);
    conf.set("headway.floor", floor);
    conf.set("headway.slow.read", "1s");
    return conf;
  }

  private final class Calendar extends Clock {
    @Override
    public Instant instant() {
      return now;
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return this;
    }
  }
}
