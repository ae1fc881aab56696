package dev.headway.datanode.admin;

import dev.headway.acl.DataNodeAcls;
import dev.headway.client.internal.Setting;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Throttle;
import dev.headway.settings.RuleUse;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.PolicyStatus;
import dev.headway.status.RuleStatus;
import java.time.Instant;
import java.util.Optional;

/** Says which policy a DataNode has, where its values come from, and what its rules have done. */
final class PolicyReport {
  private final Controls controls;

  PolicyReport(Controls controls) {
    this.controls = controls;
  }

  /** Adds all that to a status, and returns its part about the policy. */
  PolicyStatus describe(DataNodeStatus status, long nowNanos, Instant now) {
    for (String key : status.settings.keySet()) {
      originOf(key).ifPresent(origin -> status.settingsFrom.put(key, origin));
    }
    RuleUse use = controls.tuning().rules.use();
    use.rules().forEach(rule -> status.rules.add(describe(rule, use, nowNanos)));
    PolicyStatus part = describe(controls.policy().policy, now);
    status.policy = part;
    return part;
  }

  /** Empty for a default. */
  Optional<String> originOf(String key) {
    if (controls.policy().decides(key)) {
      return Optional.of("policy");
    }
    for (Setting<?> setting : Tuning.LIVE) {
      if (setting.key().equals(key)) {
        if (setting.isGivenIn(controls.site().conf::get)) {
          return Optional.of("file");
        }
        boolean isDefault = setting.defaultText().equals(controls.tuning().texts.get(key));
        return isDefault ? Optional.empty() : Optional.of("profile");
      }
    }
    return controls.fixed.inEffect().containsKey(key) ? Optional.of("file") : Optional.empty();
  }

  private RuleStatus describe(ShareRule rule, RuleUse use, long nowNanos) {
    RuleStatus status = new RuleStatus();
    status.text = rule.toString();
    status.ageSeconds = Figure.seconds(use.ageNanos(nowNanos));
    status.matched = use.hasMatched(rule);
    if (!status.matched) {
      boolean hasTokens = DataNodeAcls.hasTokens(controls.site().conf::get);
      status.never = use.whyNever(rule, hasTokens).orElse(null);
      status.hiddenBy = use.hiddenBy(rule).map(ShareRule::toString).orElse(null);
    }
    return status;
  }

  private static PolicyStatus describe(ClusterPolicy policy, Instant now) {
    PolicyStatus status = new PolicyStatus();
    status.version = policy.version;
    status.changedBy = policy.changedBy;
    status.changedAt = policy.version == 0 ? "" : policy.changedAt.toString();
    for (Throttle throttle : policy.throttlesAt(now)) {
      PolicyStatus.Throttle entry = new PolicyStatus.Throttle();
      entry.rule = throttle.rule.toString();
      entry.until = throttle.until.toString();
      status.throttles.add(entry);
    }
    return status;
  }
}
