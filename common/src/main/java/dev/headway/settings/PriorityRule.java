package dev.headway.settings;

import dev.headway.client.Priority;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One rule of {@code headway.hbase.rules}, such as {@code user=etl table=logs* priority=low}. */
public final class PriorityRule {
  private static final List<String> WORDS =
      Arrays.asList("user", "table", "priority", "deadline", "tenant");
  private static final String ANY = "*";
  private static final String FORM =
      "write a rule as user=PATTERN table=PATTERN priority=high deadline=50ms tenant=NAME, with a"
          + " priority or a tenant, and each word at most once";

  private final String user;
  private final String table;
  private final Optional<Priority> priority;
  private final Optional<String> tenant;
  private final Optional<Duration> deadline;

  private PriorityRule(String text) {
    Map<String, String> given = new HashMap<>();
    for (String word : Rules.words(text)) {
      String[] pair = word.split("=", -1);
      String key = pair[0].toLowerCase(Locale.ROOT);
      if (pair.length != 2 || pair[1].isEmpty() || given.put(key, pair[1]) != null) {
        throw new IllegalArgumentException(FORM);
      }
      if (!WORDS.contains(key)) {
        throw new IllegalArgumentException(
            "unknown word "
                + Values.quote(key)
                + ": use user, table, priority, deadline or tenant");
      }
    }
    if (!given.containsKey("priority")
        && (!given.containsKey("tenant") || given.containsKey("deadline"))) {
      throw new IllegalArgumentException(FORM);
    }
    user = given.getOrDefault("user", ANY);
    table = given.getOrDefault("table", ANY);
    priority = Optional.ofNullable(given.get("priority")).map(Priority::parse);
    tenant = ClientSettings.TENANT.parse("tenant", given.getOrDefault("tenant", ""));
    deadline = ClientSettings.DEADLINE.parse("deadline", given.getOrDefault("deadline", ""));
  }

  /**
   * Reads rules that are separated by commas, semicolons or line breaks.
   *
   * @throws IllegalArgumentException naming the rule and what is allowed
   */
  public static List<PriorityRule> parseAll(String text) {
    return Rules.parseAll(text, PriorityRule::new);
  }

  /** Whether it covers a table. One in the default namespace fits with or without that prefix. */
  public boolean coversTable(String name) {
    return Glob.matches(table, name)
        || (name.indexOf(':') < 0 && Glob.matches(table, "default:" + name));
  }

  public boolean coversUser(String name) {
    return Glob.matches(user, name);
  }

  /** The tenant inside HBase that is charged. */
  public Optional<String> tenant() {
    return tenant;
  }

  public Optional<Priority> priority() {
    return priority;
  }

  public Optional<Duration> deadline() {
    return deadline;
  }
}
