package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.core.device.Objective;
import dev.headway.core.dispatch.Objectives;
import dev.headway.core.share.TenantId;
import org.junit.jupiter.api.Test;

class RuledObjectivesTest {
  private final Objectives objectives =
      RuledObjectives.of(
          ObjectiveText.parse("p99 100ms"),
          ShareRule.parseAll(
              "web objective=p99 20ms weight=2, etl weight=3, reports objective=none,"
                  + " user:h* objective=p90:50ms"));

  @Test
  void aRuleComesBeforeTheNodeAndATenantInsideBeforeTheWhole() {
    TenantId hbase = new TenantId("user:hbase", "hbase");

    assertThat(of(new TenantId("web", ""))).isEqualTo("p99 20ms");
    assertThat(of(new TenantId("etl", ""))).isEqualTo("p99 100ms");
    assertThat(of(new TenantId("reports", "hive"))).isEqualTo("none");
    assertThat(of(hbase.actingFor(new TenantId("web", "alice")))).isEqualTo("p99 20ms");
    assertThat(of(hbase.actingFor(new TenantId("orders", "alice")))).isEqualTo("p90 50ms");
  }

  @Test
  void aBadOneNamesItsRule() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ShareRule.parseAll("web objective=50ms"))
        .withMessageContainingAll("web objective=50ms", "such as p99 50ms");
  }

  private String of(TenantId tenant) {
    return objectives.of(tenant).map(Objective::toString).orElse("none");
  }
}
