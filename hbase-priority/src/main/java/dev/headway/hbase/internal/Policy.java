package dev.headway.hbase.internal;

import dev.headway.acl.Acl;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Setting.Trait;
import dev.headway.settings.BadValues;
import dev.headway.settings.PriorityRule;
import dev.headway.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** One reading of a RegionServer's rules, its ACL and its limit for slow reads. Immutable. */
final class Policy {
  private static final List<Setting<?>> KEYS = Settings.with(Trait.REGIONSERVER, Trait.LIVE);

  final long slowNanos;
  private final List<PriorityRule> rules;
  private final Acl high;

  /** Throws IllegalArgumentException if a setting is wrong. */
  Policy(Setting.Source settings) {
    rules = Settings.HBASE_RULES.in(settings);
    high = Acl.of(Settings.HBASE_ACL_HIGH.in(settings));
    slowNanos = Settings.HBASE_SLOW_READ.in(settings).toNanos();
  }

  static BadValues badValuesIn(Setting.Source settings) {
    return BadValues.among(KEYS.stream().map(Setting::key).collect(Collectors.toList()), settings);
  }

  /** What a policy would be read from, to tell whether anything has changed. */
  static List<String> textsIn(Setting.Source settings) {
    return KEYS.stream().map(setting -> setting.textIn(settings)).collect(Collectors.toList());
  }

  ForTable forTable(TableDescriptor table) {
    String name = table.getTableName().getNameAsString();
    return new ForTable(
        table.isMetaTable()
            ? Collections.emptyList()
            : rules.stream().filter(rule -> rule.coversTable(name)).collect(Collectors.toList()));
  }

  /** The policy for one table. It asks who the caller is only if that matters. */
  final class ForTable {
    private final List<PriorityRule> covering;

    private ForTable(List<PriorityRule> covering) {
      this.covering = covering;
    }

    boolean isOf(Policy policy) {
      return policy == Policy.this;
    }

    /** The first rule that fits. The server's own reads fit only a rule for every user. */
    @Nullable PriorityRule ruleFor(Supplier<Optional<String>> caller) {
      if (covering.isEmpty()) {
        return null;
      }
      String user = caller.get().orElse("");
      for (PriorityRule rule : covering) {
        if (rule.coversUser(user)) {
          return rule;
        }
      }
      return null;
    }

    boolean mayUseHigh(Supplier<Optional<String>> caller) {
      return high.allowsEveryone() || caller.get().map(high::allows).orElse(true);
    }
  }
}
