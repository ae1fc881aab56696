package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuledSharesTest {
  private final RuledShares rules =
      new RuledShares(
          ShareRule.parseAll(
              "user:hbase weight=10 floor=30%, reports weight=2 floor=50%, user:alice weight=3,"
                  + " table:logs* cap=20%, * cap=10%"));

  @ParameterizedTest
  @CsvSource({
    // inner tenant, its user, the node that it is in, weight, cap
    "table:orders, bob,   table:orders, 1, 1",
    "table:orders, hbase, table:orders, 1, 1",
    "table:orders, alice, user:alice,   3, 1",
    "table:logs,   alice, user:alice,   3, 1",
    "table:logs,   bob,   table:logs,   1, 0.2",
    "reports,      alice, reports,      2, 1",
  })
  void anInnerTenantHasTheFirstRuleThatFitsItAndNotTheWhole(
      String name, String user, String node, double weight, double cap) {
    TenantId tenant = new TenantId("user:hbase", "hbase").actingFor(new TenantId(name, user));

    Level inner = rules.innerOf(tenant);

    assertThat(inner).isEqualTo(Level.inner(node, Share.DEFAULT));
    assertThat(inner.share())
        .extracting("weight", "floor", "cap")
        .containsExactly(weight, 0.0, cap);
    assertThat(rules.of(tenant).weight()).isEqualTo(10);
  }
}
