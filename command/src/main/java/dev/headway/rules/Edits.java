package dev.headway.rules;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.PolicyStore;
import dev.headway.policy.Throttle;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The changes that can be made to a policy. Each throws IllegalArgumentException for bad input. */
public final class Edits {
  private static final String PREFIX = "headway.";

  /** Makes the version after the present one. */
  public interface Edit {
    ClusterPolicy after(ClusterPolicy present, PolicyStore store, String user, Instant now)
        throws IOException;
  }

  private Edits() {}

  /** Sets each {@code KEY=VALUE}, and gives some keys back to the nodes' files. */
  public static Edit set(List<String> assignments, List<String> unset) {
    Map<String, String> values = new TreeMap<>();
    for (String assignment : assignments) {
      String[] pair = assignment.split("=", 2);
      if (pair.length < 2) {
        throw new IllegalArgumentException(
            "cannot use "
                + Values.quote(assignment)
                + ": give KEY=VALUE, in quotes if it has spaces");
      }
      Setting<?> setting = liveSetting(pair[0]);
      setting.in(key -> pair[1]);
      String value = setting.has(Setting.Trait.ACL) ? pair[1] : Values.strip(pair[1]);
      if (values.put(setting.key(), value) != null) {
        throw new IllegalArgumentException(
            setting.key() + " is given twice: put all into one value");
      }
    }
    return (present, store, user, now) -> {
      Map<String, String> settings = new TreeMap<>(present.settings);
      for (String given : unset) {
        // A later release may have set a key that this one does not know.
        String key = settings.containsKey(given) ? given : liveSetting(given).key();
        if (values.containsKey(key)) {
          throw new IllegalArgumentException("either set " + key + " or unset it");
        }
        settings.remove(key);
      }
      settings.putAll(values);
      return present.next(settings, present.throttlesAt(now), user, now);
    };
  }

  /** Takes back the last change that has not been taken back yet. */
  public static Edit undo() {
    return (present, store, user, now) -> {
      if (present.version == 0 || (present.basis == 0 && isEmpty(present))) {
        throw new IllegalArgumentException("there is no change to undo");
      }
      ClusterPolicy earlier =
          present.basis == 0
              ? ClusterPolicy.NONE
              : store.history().stream()
                  .filter(each -> each.version == present.basis)
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "version %d is no longer kept: set or unset the keys instead"
                                  .formatted(present.basis)));
      return present.backTo(earlier, user, now);
    };
  }

  /** Caps all that a pattern fits for a time, in place of any throttle with that pattern. */
  public static Edit throttle(String target, String cap, Duration length) {
    ShareRule rule = ShareRule.capping(tenantName(target), cap);
    if (rule.pattern().equals(RuledShares.OUTSIDE.name())) {
      throw new IllegalArgumentException(
          "that I/O goes round the scheduler: start its programs with headway run");
    }
    return (present, store, user, now) -> {
      List<Throttle> throttles = present.throttlesAt(now);
      throttles.removeIf(each -> each.rule.pattern().equals(rule.pattern()));
      throttles.add(
          new Throttle(rule, now.plus(length).plusMillis(999).truncatedTo(ChronoUnit.SECONDS)));
      return present.next(present.settings, throttles, user, now);
    };
  }

  public static Edit lift(String target) {
    String pattern = patternOf(target);
    return (present, store, user, now) -> {
      List<Throttle> throttles = present.throttlesAt(now);
      if (!throttles.removeIf(each -> each.rule.pattern().equals(pattern))) {
        throw new IllegalArgumentException(
            Values.quote(pattern) + " has no throttle: headway throttle lists them");
      }
      return present.next(present.settings, throttles, user, now);
    };
  }

  /** The pattern by which a throttle of this target is kept. */
  public static String patternOf(String target) {
    return ShareRule.capping(tenantName(target), "100%").pattern();
  }

  /** MapReduce shows an application's id with another prefix. */
  static String tenantName(String typed) {
    return Values.strip(typed).replaceFirst("^job_(?=\\d+_\\d+$)", "application_");
  }

  private static boolean isEmpty(ClusterPolicy policy) {
    return policy.settings.isEmpty() && policy.throttlesAt(policy.changedAt).isEmpty();
  }

  private static Setting<?> liveSetting(String typed) {
    String plain = Values.strip(typed);
    String lower = plain.toLowerCase(Locale.ROOT);
    String key = lower.startsWith(PREFIX) ? lower : PREFIX + lower;
    Setting<?> setting =
        Settings.all().stream().filter(each -> each.isNamedBy(key)).findFirst().orElse(null);
    if (setting != null && setting.has(Setting.Trait.LIVE) && setting.key().equals(key)) {
      return setting;
    }
    if (setting != null && !setting.has(Setting.Trait.LIVE)) {
      throw new IllegalArgumentException(
          setting.key() + " is not live: set it in the files, and restart what reads it");
    }
    throw new IllegalArgumentException(
        "unknown setting %s: use one of %s"
            .formatted(
                Values.quote(plain),
                Settings.with(Setting.Trait.LIVE).stream()
                    .map(Setting::key)
                    .collect(Collectors.joining(", "))));
  }
}
