package dev.headway.rules;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.YarnNames;
import dev.headway.core.share.TenantId;
import dev.headway.nodes.Address;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Ruling;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code headway explain} says: who a name stands for, and what each node's rules give it. */
public final class Explanations {
  private static final int FORMAT = 1;

  private final Map<Address, DataNodeStatus> nodes;
  private final Optional<DataNodeStatus.Job> job;
  private final TenantId tenant;
  private final Map<Address, Explanation> explained = new LinkedHashMap<>();

  /** {@code user} and {@code queue} may be empty, and otherwise win over what the nodes know. */
  public Explanations(String typed, String user, String queue, Map<Address, DataNodeStatus> nodes) {
    this.nodes = nodes;
    String name = typed.startsWith("host:") ? Edits.patternOf(typed) : Edits.tenantName(typed);
    job =
        nodes.values().stream()
            .flatMap(node -> node.jobs.stream())
            .filter(each -> each.name.equals(name) && !each.user.isEmpty())
            .findFirst();
    tenant =
        find(
            name,
            user.isEmpty() ? job.map(known -> known.user).orElse("") : user,
            queue.isEmpty() ? job.map(known -> known.queue).orElse("") : queue);
    nodes.forEach((node, status) -> explained.put(node, new Explanation(tenant, status)));
  }

  /** Nodes that agree share their lines. */
  public List<String> lines() {
    Map<List<String>, List<Address>> agreeing = new LinkedHashMap<>();
    explained.forEach(
        (node, each) -> agreeing.computeIfAbsent(each.lines(), any -> new ArrayList<>()).add(node));
    List<String> lines = new ArrayList<>(List.of(introduction()));
    agreeing.forEach(
        (said, addresses) -> {
          lines.add("");
          lines.add("On " + NodeLines.named(addresses) + ":");
          said.forEach(line -> lines.add("  " + line));
        });
    return lines;
  }

  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    json.put("tenant", tenant.name()).put("user", tenant.user()).put("queue", tenant.queue());
    ArrayNode list = json.putArray("nodes");
    explained.forEach(
        (address, each) -> {
          Ruling ruling = each.ruling;
          ObjectNode node = list.addObject().put("node", address.toString());
          node.put("rule", textOf(ruling.rule).orElse(null));
          node.put("inner_rule", textOf(ruling.innerRule).orElse(null));
          node.put("priority_rule", textOf(ruling.priorityRule).orElse(null));
          ObjectNode queues = node.putObject("queues");
          ruling.queues.forEach((path, rule) -> queues.put(path, textOf(rule).orElse(null)));
          ruling.throttles.stream()
              .map(ShareRule::toString)
              .forEach(node.putArray("throttles")::add);
          each.lines().forEach(node.putArray("explanation")::add);
        });
    return json;
  }

  private TenantId find(String name, String user, String queue) {
    if (name.startsWith(ShareRule.QUEUE_PREFIX)) {
      return new TenantId("", user)
          .inQueue(fullPath(name.substring(ShareRule.QUEUE_PREFIX.length())));
    }
    Optional<String> server =
        innerTenants().filter(each -> each.name.equals(name)).map(each -> each.tenant).findFirst();
    if (server.isPresent() || name.startsWith("table:")) {
      return plain(server.orElse("user:hbase"), "").actingFor(new TenantId(name, user));
    }
    return plain(name, user).inQueue(queue.isEmpty() ? "" : fullPath(queue));
  }

  private static TenantId plain(String name, String user) {
    boolean namesUser = user.isEmpty() && name.startsWith(RuledShares.USER_PREFIX);
    return new TenantId(
        name,
        namesUser ? name.substring(RuledShares.USER_PREFIX.length()) : user,
        YarnNames.isApplication(name) ? name : "");
  }

  /** A queue's short name stands for the path that a running job has. */
  private String fullPath(String queue) {
    if (queue.isEmpty()) {
      throw new IllegalArgumentException("give a queue, as in queue:root.etl");
    }
    return nodes.values().stream()
        .flatMap(node -> node.jobs.stream())
        .map(each -> each.queue)
        .filter(path -> path.endsWith("." + queue))
        .findFirst()
        .orElse(queue);
  }

  private Stream<DataNodeStatus.Inner> innerTenants() {
    return nodes.values().stream()
        .flatMap(node -> node.disks.stream())
        .flatMap(disk -> disk.innerTenants.stream());
  }

  private String introduction() {
    TenantId inner = tenant.inner();
    if (inner != null) {
      return Values.quote(inner.name())
          + " is a tenant inside "
          + Values.quote(tenant.name())
          + ".";
    }
    if (tenant.name().isEmpty()) {
      return "The jobs in the queue " + Values.quote(tenant.queue()) + ".";
    }
    String whose =
        (tenant.user().isEmpty() ? "" : ", of the user " + Values.quote(tenant.user()))
            + (tenant.queue().isEmpty() ? "" : ", in the queue " + Values.quote(tenant.queue()));
    if (job.isPresent()) {
      return tenant.name() + " is the job " + Values.quote(job.get().title) + whose + ".";
    }
    return "The tenant "
        + Values.quote(tenant.name())
        + whose
        + "."
        + (tenant.isJob() && whose.isEmpty()
            ? " No DataNode knows such a job at present: give its --user and --queue."
            : "");
  }

  private static Optional<String> textOf(Optional<ShareRule> rule) {
    return rule.map(ShareRule::toString);
  }
}
