package dev.headway.nodes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One reading of all nodes. Its lines hold users' text, and are not yet safe for a terminal. */
public final class ClusterStatus {
  private static final int FORMAT = 1;

  private final List<NodeStatus> nodes;
  private final List<RegionServerStatus> servers;

  /** The seconds that each node's rates cover. */
  private final Map<Address, Double> intervals = new HashMap<>();

  ClusterStatus(List<NodeStatus> nodes) {
    this(nodes, List.of());
  }

  ClusterStatus(List<NodeStatus> nodes, List<RegionServerStatus> servers) {
    this.nodes = nodes;
    this.servers = servers;
  }

  /** Adds the rates since an earlier reading of the same nodes. */
  public ClusterStatus since(ClusterStatus earlier) {
    for (int i = 0; i < nodes.size(); i++) {
      NodeStatus now = nodes.get(i);
      NodeStatus before = earlier.nodes.get(i);
      double seconds = now.document().uptimeSeconds - before.document().uptimeSeconds;
      // There are none if either reading failed, or if the node restarted in between.
      if (before.state() == NodeStatus.State.RUNNING && seconds > 0) {
        intervals.put(now.node(), seconds);
        Rate.add(now.document(), before.document(), seconds);
      }
    }
    return this;
  }

  public boolean anyAnswered() {
    return nodes.stream().anyMatch(NodeStatus::hasAnswered);
  }

  public boolean anyRunning() {
    return !running().isEmpty();
  }

  public boolean hasProblems() {
    return !problems().isEmpty();
  }

  /** Everything, for {@code --json}. */
  public ObjectNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
    ArrayNode list = json.putArray("nodes");
    for (NodeStatus status : nodes) {
      ObjectNode node = list.addObject();
      node.put("node", status.node().toString()).put("state", status.state().toString());
      status.problems().forEach(node.putArray("problems")::add);
      status.warnings().forEach(node.putArray("warnings")::add);
      if (status.state() == NodeStatus.State.RUNNING) {
        node.setAll(status.document().toJson());
        node.remove("format");
      }
      if (intervals.containsKey(status.node())) {
        node.put("interval_seconds", intervals.get(status.node()));
      }
    }
    ArrayNode regionServers = json.putArray("regionservers");
    servers.forEach(server -> server.writeTo(regionServers.addObject()));
    return json;
  }

  /** The text of {@code status}. A single node is shown disk by disk, and a cluster summed. */
  public List<String> report(int rows) {
    List<String> lines = new ArrayList<>(List.of(summary()));
    section(lines, LoadTables.nodes(nodes));
    load(lines, nodes.size() == 1, rows);
    List<String> marked =
        servers.stream().flatMap(each -> each.markedTables().stream()).distinct().sorted().toList();
    section(lines, Details.titled("Marked tables", LoadTables.cut(marked, rows)));
    new Details(running()).sections().forEach(section -> section(lines, section));
    section(
        lines,
        Details.titled("Warnings", ofEach(NodeStatus::warnings, RegionServerStatus::warnings)));
    section(lines, Details.titled("Problems", problems()));
    return lines;
  }

  /** One screen of {@code top}. */
  public List<String> screen(int rows) {
    List<String> lines = new ArrayList<>(List.of(summary()));
    load(lines, false, rows);
    section(lines, Details.titled("Problems", LoadTables.cut(problems(), rows)));
    return lines;
  }

  private void load(List<String> lines, boolean byDisk, int rows) {
    LoadTables tables = new LoadTables(running(), byDisk, rows);
    section(lines, tables.disks());
    section(lines, tables.priorities());
    section(lines, RegionServerStatus.table(servers, rows));
    section(lines, tables.tenants());
    section(lines, tables.innerTenants());
    section(lines, tables.outside());
  }

  private String summary() {
    List<String> states = nodes.stream().map(LoadTables::modeOrState).toList();
    List<String> counts =
        states.stream()
            .distinct()
            .map(state -> states.stream().filter(state::equals).count() + " " + state)
            .toList();
    return "DataNodes: " + String.join(", ", counts);
  }

  private List<NodeStatus> running() {
    return nodes.stream().filter(node -> node.state() == NodeStatus.State.RUNNING).toList();
  }

  private List<String> problems() {
    return ofEach(NodeStatus::problems, RegionServerStatus::problems);
  }

  private List<String> ofEach(
      Function<NodeStatus, List<String>> ofNode,
      Function<RegionServerStatus, List<String>> ofServer) {
    List<String> lines = new ArrayList<>();
    nodes.forEach(node -> ofNode.apply(node).forEach(one -> lines.add(node.node() + ": " + one)));
    servers.forEach(
        each -> ofServer.apply(each).forEach(one -> lines.add(each.server() + ": " + one)));
    return lines;
  }

  private static void section(List<String> lines, List<String> section) {
    if (!section.isEmpty()) {
      lines.add("");
      lines.addAll(section);
    }
  }
}
