package dev.headway.rules;

import dev.headway.client.internal.Values;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Ruling;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.PolicyStatus;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Which of one DataNode's rules apply to a tenant, and why. It uses the DataNode's own matching.
 */
final class Explanation {
  private static final double MEGA = 1e6;
  private static final double PERCENT = 100;

  final Ruling ruling;
  private final TenantId tenant;
  private final DataNodeStatus node;
  private final List<ShareRule> rules;
  private final Map<ShareRule, String> throttleEnds = new LinkedHashMap<>();

  /** Each rule that fits and has no effect, with the one that goes before it. */
  private final Map<ShareRule, ShareRule> hidden = new LinkedHashMap<>();

  /** Throws IllegalArgumentException if the node has rules that this release cannot read. */
  Explanation(TenantId tenant, DataNodeStatus node) {
    this.tenant = tenant;
    this.node = node;
    rules = Settings.SHARES.in(node.settings::get);
    for (PolicyStatus.Throttle each : policy().throttles) {
      ShareRule.parseAll(each.rule).forEach(rule -> throttleEnds.put(rule, each.until));
    }
    List<ShareRule> winners = new ArrayList<>();
    ruling =
        new Ruling(
            tenant,
            rules,
            List.copyOf(throttleEnds.keySet()),
            (rule, winner) -> {
              winners.add(winner);
              hidden.put(rule, winner);
            });
    winners.forEach(hidden::remove);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    ruling.queues.forEach(
        (path, rule) ->
            lines.add(
                "Queue %s: %s."
                    .formatted(
                        path,
                        rule.map(each -> named(each) + ", for all its jobs together")
                            .orElse("no rule, so weight 1"))));
    if (!tenant.name().isEmpty()) {
      lines.add(
          "Share: "
              + ruling.rule.map(rule -> because(rule, tenant)).orElseGet(this::unruled)
              + ".");
    } else if (ruling.queues.isEmpty()) {
      lines.add("No rule gives any queue a share, so each job has its own.");
    }
    TenantId inner = tenant.inner();
    if (inner != null) {
      lines.add(
          "Inside that share: %s."
              .formatted(
                  ruling
                      .innerRule
                      .map(rule -> because(rule, inner))
                      .orElse("no rule, so weight 1")));
    }
    lines.add(
        "Priority: %s."
            .formatted(
                ruling
                    .priorityRule
                    .map(
                        rule ->
                            rule.priority().orElseThrow()
                                + " by "
                                + named(rule)
                                + ", unless the client marks a request high or low")
                    .orElse("no rule, so as the client marks each request")));
    hidden.forEach(
        (rule, winner) ->
            lines.add(
                "No effect: %s fits too, but rule %d comes first."
                    .formatted(named(rule), number(winner))));
    ruling.throttles.forEach(
        each -> lines.add("Throttle: " + each + " until " + throttleEnds.get(each) + "."));
    if (!tenant.name().isEmpty() && inner == null) {
      lines.add("On each disk: " + words(ruling.summary) + ".");
    }
    lines.addAll(circumstances());
    return lines;
  }

  private List<String> circumstances() {
    List<String> lines = new ArrayList<>();
    String origin = node.settingsFrom.get(Settings.SHARES.key());
    if (rules.isEmpty()) {
      lines.add("There are no rules: give some with headway set headway.shares=...");
    } else if ("policy".equals(origin)) {
      lines.add("The rules are from the policy, which is at version " + policy().version + ".");
    } else {
      lines.add("The rules are from hdfs-site.xml.");
    }
    node.rules.stream()
        .filter(
            each ->
                each.never != null
                    && ruling.rule.map(ShareRule::toString).equals(Optional.of(each.text)))
        .forEach(
            each -> lines.add("But the rule " + Values.quote(each.text) + " " + each.never + "."));
    if (!node.mode.equals("on")) {
      lines.add("The mode is " + node.mode + ", so none of this is in force.");
    }
    return lines;
  }

  private String because(ShareRule rule, TenantId whom) {
    String fit = rule.matches(whom.name()) ? "its name" : "its user";
    String extent =
        rule.isTogether()
            ? "One share is for all of " + rule.groupOf(whom)
            : "Each tenant that fits has such a share for itself";
    return "%s, the first that fits %s. %s".formatted(named(rule), fit, extent);
  }

  private String unruled() {
    if (RuledShares.isClusters(tenant.name())) {
      return "no rule names it, and no wildcard fits the cluster's own work";
    }
    return tenant.user().isEmpty()
        ? "no rule fits its name. Give --user if a user's rule might"
        : "no rule fits its name or its user";
  }

  private String named(ShareRule rule) {
    return "rule " + number(rule) + " " + PolicyText.shown(rule.toString());
  }

  private int number(ShareRule rule) {
    return rules.indexOf(rule) + 1;
  }

  private PolicyStatus policy() {
    return Objects.requireNonNullElseGet(node.policy, PolicyStatus::new);
  }

  private static String words(Share share) {
    List<String> caps = new ArrayList<>();
    if (share.cap() < 1) {
      caps.add(plain(share.cap() * PERCENT) + "%");
    }
    if (Double.isFinite(share.capBytesPerSecond())) {
      caps.add(plain(share.capBytesPerSecond() / MEGA) + " MB/s");
    }
    return "weight %s, %s, %s"
        .formatted(
            plain(share.weight()),
            share.floor() > 0 ? "a floor of " + plain(share.floor() * PERCENT) + "%" : "no floor",
            caps.isEmpty() ? "no cap" : "at most " + String.join(" and ", caps));
  }

  private static String plain(double number) {
    return new BigDecimal(number, new MathContext(4)).stripTrailingZeros().toPlainString();
  }
}
