package dev.headway.hbase.internal;

import dev.headway.acl.Acl;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Setting.Trait;
import dev.headway.settings.BadValues;
import dev.headway.settings.PriorityRule;
import dev.headway.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** One reading of a RegionServer's rules, its ACLs and its limit for slow reads. Immutable. */
final class Policy {
  static final List<Setting<?>> KEYS = Settings.with(Trait.REGIONSERVER, Trait.LIVE);

  /** For each table. Further users make it start afresh. */
  private static final int MOST_USERS = 256;

  final long slowNanos;
  final boolean ordersCalls;
  private final List<PriorityRule> rules;
  private final Acl high;
  private final Acl tenant;

  /** Throws IllegalArgumentException if a setting is wrong. */
  Policy(Setting.Source settings) {
    rules = Settings.HBASE_RULES.in(settings);
    high = Acl.of(Settings.HBASE_ACL_HIGH.in(settings));
    tenant = Acl.of(Settings.HBASE_ACL_TENANT.in(settings));
    ordersCalls = Settings.HBASE_QUEUE.in(settings);
    slowNanos = Settings.HBASE_SLOW_READ.in(settings).toNanos();
  }

  static BadValues badValuesIn(Setting.Source settings) {
    return BadValues.among(KEYS.stream().map(Setting::key).collect(Collectors.toList()), settings);
  }

  /** What a policy would be read from, to tell whether anything has changed. */
  static List<String> textsIn(Setting.Source settings) {
    return KEYS.stream().map(setting -> setting.textIn(settings)).collect(Collectors.toList());
  }

  /** A copy of the values that are given, which keeps no configuration alive. */
  static Map<String, String> givenIn(Setting.Source settings) {
    return KEYS.stream()
        .filter(setting -> setting.isGivenIn(settings))
        .collect(Collectors.toMap(Setting::key, setting -> setting.textIn(settings)));
  }

  /** For the log. */
  @Override
  public String toString() {
    return String.format(
        "Rules: %s. High is open to %s.",
        rules.size(), high.allowsEveryone() ? "everyone" : Settings.HBASE_ACL_HIGH.key());
  }

  boolean mayUseHigh(String user) {
    return user.isEmpty() || high.allows(user);
  }

  boolean mayName(String user, String name) {
    return !Account.isReserved(name) && (user.isEmpty() || tenant.allows(user));
  }

  ForTable forTable(TableDescriptor table) {
    String name = table.getTableName().getNameAsString();
    return new ForTable(
        name,
        table.isMetaTable()
            ? Collections.emptyList()
            : rules.stream().filter(rule -> rule.coversTable(name)).collect(Collectors.toList()));
  }

  /** What the rules say for one user of one table. */
  static final class ForUser {
    /** The first rule that fits and has a priority. */
    final @Nullable PriorityRule rule;

    final boolean hasRuledTenant;
    final Account account;

    private ForUser(List<PriorityRule> covering, String table, String user) {
      List<PriorityRule> fitting =
          covering.stream().filter(each -> each.coversUser(user)).collect(Collectors.toList());
      rule = fitting.stream().filter(each -> each.priority().isPresent()).findFirst().orElse(null);
      Optional<String> named =
          fitting.stream()
              .map(PriorityRule::tenant)
              .filter(Optional::isPresent)
              .map(Optional::get)
              .findFirst();
      hasRuledTenant = named.isPresent();
      account = new Account(named.orElse(""), table, user);
    }
  }

  /** The policy for one table. It tries the rules once for each user. */
  final class ForTable {
    final Policy policy = Policy.this;
    private final String table;
    private final List<PriorityRule> covering;
    private final Map<String, ForUser> users = new ConcurrentHashMap<>();

    private ForTable(String table, List<PriorityRule> covering) {
      this.table = table;
      this.covering = covering;
    }

    /** The server's own reads, whose user is empty, fit only a rule for every user. */
    ForUser forUser(String user) {
      ForUser known = users.get(user);
      if (known == null) {
        if (users.size() >= MOST_USERS) {
          users.clear();
        }
        known = new ForUser(covering, table, user);
        users.put(user, known);
      }
      return known;
    }
  }
}
