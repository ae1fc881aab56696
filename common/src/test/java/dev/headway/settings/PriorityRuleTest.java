package dev.headway.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.client.Priority;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityRuleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "user=phoenix table=ORDERS* priority=high deadline=50ms,priority=low",
        "\r\n  Deadline = 50 MS\tUSER= phoenix  table =ORDERS* Priority=HIGH;\r\n priority=Low\r\n"
      })
  void rulesAreReadAsPeopleTypeThem(String text) {
    List<PriorityRule> rules = PriorityRule.parseAll(text);

    assertThat(rules)
        .extracting(rule -> rule.priority().orElseThrow())
        .containsExactly(Priority.HIGH, Priority.LOW);
    assertThat(rules.get(0).deadline()).contains(Duration.ofMillis(50));
    assertThat(rules).extracting(rule -> rule.coversUser("etl")).containsExactly(false, true);
    assertThat(rules).allMatch(rule -> rule.coversUser("phoenix") && rule.coversTable("ORDERS_1"));
  }

  @ParameterizedTest
  @CsvSource({
    "orders, orders, true",
    "default:orders, orders, true",
    "default:*, shop:orders, false",
    "orders, shop:orders, false",
    "shop:*, shop:orders, true"
  })
  void aTableFitsByItsNameAndNamespace(String pattern, String table, boolean fits) {
    assertThat(PriorityRule.parseAll("priority=low table=" + pattern).get(0).coversTable(table))
        .isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user=etl                       | with a priority",
        "tenant=a deadline=50ms         | with a priority",
        "etl low                        | user=PATTERN",
        "user=a user=b priority=low     | at most once",
        "priority=low user=             | user=PATTERN",
        "usr=a priority=low             | use user, table, priority, deadline or tenant",
        "user=a priority=urgent         | high, normal, low",
        "priority=high deadline=50      | with a unit"
      })
  void aBadRuleIsNamedWithWhatIsAllowed(String rule, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.HBASE_RULES.in(key -> "priority=low, " + rule))
        .withMessageContainingAll("headway.hbase.rules", '"' + rule + '"', advice);
  }
}
