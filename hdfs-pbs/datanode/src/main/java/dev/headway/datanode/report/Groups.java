package dev.headway.datanode.report;

import dev.headway.core.share.TenantId;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Ruling;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which tenants have one share together, so that their use can be shown beside its rule. */
final class Groups {
  private final Map<String, DataNodeStatus.Group> groups = new TreeMap<>();

  private Groups() {}

  static List<DataNodeStatus.Group> of(
      Collection<TenantId> tenants, List<DataNodeStatus.Job> jobs, RuledShares rules) {
    // An account keeps the id with which it was opened, when its job may have had no queue yet.
    Map<String, String> queues = new HashMap<>();
    jobs.stream()
        .filter(job -> !job.queue.isEmpty())
        .forEach(job -> queues.put(job.name, job.queue));
    Groups found = new Groups();
    for (TenantId tenant : tenants) {
      Ruling ruling =
          rules.rulingOn(tenant.inQueue(queues.getOrDefault(tenant.job(), tenant.queue())));
      ruling.queues.forEach((path, rule) -> found.add(ShareRule.QUEUE_PREFIX + path, rule, tenant));
      ruling
          .rule
          .filter(ShareRule::isTogether)
          .ifPresent(rule -> found.add(rule.groupOf(tenant), ruling.rule, tenant));
    }
    return new ArrayList<>(found.groups.values());
  }

  private void add(String name, Optional<ShareRule> rule, TenantId member) {
    DataNodeStatus.Group group = groups.computeIfAbsent(name, any -> new DataNodeStatus.Group());
    group.name = name;
    group.rule =
        rule.map(each -> Arrays.stream(each.toString().split("[\\s\\p{Z}]+")))
            .orElseGet(Stream::empty)
            .skip(1)
            .filter(word -> word.contains("="))
            .collect(Collectors.joining(" "));
    group.tenants.add(member.name());
  }
}
