package dev.headway.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.client.internal.Setting;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterPolicyTest {
  private static final Instant NOON = Instant.parse("2027-01-04T12:00:00Z");
  private static final String FORMAT_1 =
      """
      format=1
      version=7
      basis=6
      by=hdfs@EXAMPLE.COM
      at=2027-01-04T12\\:00\\:00Z
      set.headway.acl.high=\\ oncall
      throttle.user\\:alice\\ cap\\=10%=2027-01-04T13\\:00\\:00Z
      of.a.later.release=1
      """;

  @Test
  void format1KeepsOpening() {
    ClusterPolicy policy = ClusterPolicy.parse(FORMAT_1);

    assertThat(policy)
        .extracting("version", "basis", "changedBy", "changedAt")
        .containsExactly(7L, 6L, "hdfs@EXAMPLE.COM", NOON);
    assertThat(policy.settings).isEqualTo(Map.of("headway.acl.high", " oncall"));
    assertThat(policy.throttlesAt(NOON))
        .hasToString("[user:alice cap=10% until 2027-01-04T13:00:00Z]");
    assertThat(policy.throttlesAt(NOON.plusSeconds(3600))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "format=1, format=2, later release",
    "format=1, '', damaged",
    "T13, X, damaged",
    "10%, \\u1, damaged"
  })
  void whatCannotBeReadIsRefused(String good, String bad, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClusterPolicy.parse(FORMAT_1.replace(good, bad)))
        .withMessageContaining(reason);
  }

  @Property(seed = "23", tries = 300)
  void anyTextComesBackAsItWas(@ForAll @StringLength(max = 40) String text) {
    String value = text + "\n#=\\ ";
    String stored = ClusterPolicy.NONE.next(Map.of("k", value), List.of(), text, NOON).text();

    assertThat(stored).isASCII();
    assertThat(ClusterPolicy.parse(stored).settings).containsEntry("k", value);
    assertThat(ClusterPolicy.parse(stored).changedBy).isEqualTo(text);
  }

  @Test
  void aPolicyThatWouldNotFitTheStoreIsRefused() {
    Map<String, String> large = Map.of("k", "v".repeat(ClusterPolicy.MOST_CHARS));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClusterPolicy.NONE.next(large, List.of(), "hdfs", NOON))
        .withMessageContaining("400000 characters");
  }

  @Test
  void aServerTakesOnlyItsLiveKeysAndABadOneCostsOnlyItself() {
    Map<String, String> given =
        Map.of(
            "headway.profile", "latency",
            "headway.shares", "",
            "headway.floor", "lots",
            "headway.acl.high", "hbase",
            "headway.turns", "false",
            "headway.hbase.queue", "false");
    ClusterPolicy policy = ClusterPolicy.NONE.next(given, List.of(), "hdfs", NOON);
    Setting.Source files = key -> "file";

    PolicyReading reading = new PolicyReading(policy, Setting.Trait.DATANODE, files);

    assertThat(List.of("profile", "shares", "floor", "acl.high", "turns", "hbase.queue"))
        .map(key -> reading.over(files).get("headway." + key))
        .containsExactly("latency", "", "file", " ", "file", "file");
    assertThat(reading.problems()).hasSize(2).allMatch(line -> line.endsWith("headway set."));
  }
}
