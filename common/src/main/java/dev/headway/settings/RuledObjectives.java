package dev.headway.settings;

import dev.headway.core.device.Objective;
import dev.headway.core.dispatch.Objectives;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.RecentlyUsed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gives each tenant the objective of the first rule that has one and fits, or else the node's. */
public final class RuledObjectives {
  private final Optional<Objective> node;
  private final List<ShareRule> rules;

  /** By a tenant's name and user. */
  private final Map<List<String>, Optional<ShareRule>> matched =
      Collections.synchronizedMap(new RecentlyUsed<>(RuledShares.MOST_TENANTS));

  private RuledObjectives(Optional<Objective> node, List<ShareRule> rules) {
    this.node = node;
    this.rules = rules.stream().filter(ShareRule::givesObjective).collect(Collectors.toList());
  }

  public static Objectives of(Optional<Objective> node, List<ShareRule> rules) {
    List<Objective> all = new ArrayList<>();
    node.ifPresent(all::add);
    rules.forEach(rule -> rule.objective().ifPresent(all::add));
    return new Objectives(all, new RuledObjectives(node, rules)::objectiveOf);
  }

  /** A rule for the tenant inside comes first, unless it fits the whole too, as a wildcard does. */
  private Optional<Objective> objectiveOf(TenantId tenant) {
    TenantId inner = tenant.inner();
    Optional<ShareRule> inside =
        inner == null ? Optional.empty() : ruleFor(inner).filter(rule -> !fits(rule, tenant));
    return (inside.isPresent() ? inside : ruleFor(tenant)).map(ShareRule::objective).orElse(node);
  }

  /** No lock is held while rules are tried. */
  private Optional<ShareRule> ruleFor(TenantId tenant) {
    List<String> key = Arrays.asList(tenant.name(), tenant.user());
    Optional<ShareRule> found = matched.get(key);
    if (found == null) {
      found = rules.stream().filter(rule -> fits(rule, tenant)).findFirst();
      matched.put(key, found);
    }
    return found;
  }

  private static boolean fits(ShareRule rule, TenantId tenant) {
    return rule.matches(tenant.name())
        || (!tenant.user().isEmpty() && rule.matches(RuledShares.USER_PREFIX + tenant.user()));
  }
}
