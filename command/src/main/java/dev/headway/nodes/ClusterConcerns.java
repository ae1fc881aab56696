package dev.headway.nodes;

import dev.headway.client.internal.Values;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.RuleStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What no node can tell alone: that something has happened on none of them. */
final class ClusterConcerns {
  /** So many requests are a cluster at work. */
  private static final int LEAST_REQUESTS = 100;

  private record Held(DataNodeStatus node, RuleStatus rule) {}

  final List<String> problems = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** Those that look at requests. */
  private final List<DataNodeStatus> nodes;

  /** {@code highBlockReads} are those that the RegionServers have made since the last reading. */
  ClusterConcerns(List<NodeStatus> running, long highBlockReads) {
    nodes =
        running.stream()
            .map(NodeStatus::document)
            .filter(node -> !node.mode.equals(Mode.OFF.toString()))
            .toList();
    Map<String, List<Held>> rules = new LinkedHashMap<>();
    for (DataNodeStatus node : nodes) {
      for (RuleStatus rule : node.rules) {
        rules.computeIfAbsent(rule.text, any -> new ArrayList<>()).add(new Held(node, rule));
      }
    }
    rules.forEach(this::judgeRule);
    judgeMarks(highBlockReads);
  }

  private void judgeRule(String text, List<Held> held) {
    if (held.stream().anyMatch(each -> each.rule.matched)) {
      return;
    }
    String rule = "the rule " + Values.quote(text) + " ";
    List<String> found = held.stream().anyMatch(each -> isOn(each.node)) ? problems : warnings;
    if (held.stream().allMatch(each -> each.rule.never != null)) {
      found.add(rule + held.get(0).rule.never);
    } else if (!held.get(0).rule.isForRareWork()) {
      boolean overdue = held.stream().anyMatch(each -> each.rule.isOverdue(each.node));
      (overdue ? found : warnings)
          .add(rule + "has matched nobody" + (overdue ? ": " : " yet: ") + fix(text, held));
    }
  }

  private static String fix(String text, List<Held> held) {
    return held.stream()
        .map(each -> each.rule.hiddenBy)
        .filter(Objects::nonNull)
        .findFirst()
        .map(earlier -> "put it before " + Values.quote(earlier) + ", which wins where both fit")
        .orElse(
            "check its pattern against the "
                + (text.startsWith("queue:") ? "jobs' queues" : "tenants")
                + " in headway top, or if its work is rare, raise "
                + Settings.SHARES_PATIENCE.key());
  }

  private void judgeMarks(long highBlockReads) {
    if (sum(Counter.HIGH_READS, Counter.HIGH_WRITES, Counter.DENIED_HIGH) > 0) {
      return;
    }
    if (highBlockReads > 0 && nodes.stream().anyMatch(ClusterConcerns::isOn)) {
      problems.add(
          "the RegionServers read with priority high, and no such mark has arrived at these"
              + " DataNodes: take HBase's user out of "
              + Settings.ACL_SHORT_CIRCUIT.key()
              + ", and run headway doctor on a RegionServer");
    } else if (sum(Counter.NORMAL_READS) >= LEAST_REQUESTS
        && sum(Counter.LOW_READS, Counter.LOW_WRITES) == 0
        && nodes.stream().allMatch(node -> node.rules.isEmpty())) {
      warnings.add(
          "no request has carried a mark: if HBase runs here, give its RegionServers the agent");
    }
  }

  private static boolean isOn(DataNodeStatus node) {
    return node.mode.equals(Mode.ON.toString());
  }

  private long sum(Counter... counters) {
    return nodes.stream().flatMapToLong(node -> Stream.of(counters).mapToLong(node::count)).sum();
  }
}
