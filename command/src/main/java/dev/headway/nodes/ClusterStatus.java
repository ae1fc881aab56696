package dev.headway.nodes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.nodes.LoadTables.Style;
import dev.headway.status.DataNodeStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One reading of all nodes. Its lines hold users' text, and are not yet safe for a terminal. */
public final class ClusterStatus {
  private static final int FORMAT = 1;

  private final List<NodeStatus> nodes;
  private final List<RegionServerStatus> servers;
  private final List<String> listProblems = new ArrayList<>();

  /** The seconds that each node's rates cover. */
  private final Map<Address, Double> intervals = new HashMap<>();

  private ClusterConcerns concerns;

  ClusterStatus(List<NodeStatus> nodes) {
    this(nodes, List.of());
  }

  ClusterStatus(List<NodeStatus> nodes, List<RegionServerStatus> servers) {
    this.nodes = nodes;
    this.servers = servers;
    this.concerns = new ClusterConcerns(running(), 0);
  }

  /** Adds the rates since an earlier reading of the same nodes. */
  public ClusterStatus since(ClusterStatus earlier) {
    for (int i = 0; i < nodes.size(); i++) {
      NodeStatus now = nodes.get(i);
      NodeStatus before = earlier.nodes.get(i);
      double seconds = now.document().uptimeSeconds - before.document().uptimeSeconds;
      // There are none if either reading failed, or if the node restarted or switched in between.
      if (before.state() == NodeStatus.State.RUNNING
          && seconds > 0
          && before.document().mode.equals(now.document().mode)) {
        intervals.put(now.node(), seconds);
        Rate.add(now.document(), before.document(), seconds);
      }
    }
    long highBlockReads = 0;
    for (int i = 0; i < servers.size(); i++) {
      highBlockReads += servers.get(i).highBlockReadsSince(earlier.servers.get(i));
    }
    concerns = new ClusterConcerns(running(), highBlockReads);
    return this;
  }

  /** Adds a reason why these may not be all the nodes. */
  void doubt(String problem) {
    listProblems.add(problem);
  }

  public int size() {
    return nodes.size();
  }

  public boolean anyAnswered() {
    return nodes.stream().anyMatch(NodeStatus::hasAnswered);
  }

  /** What each node in which Headway runs has said. */
  public Map<Address, DataNodeStatus> documents() {
    Map<Address, DataNodeStatus> documents = new LinkedHashMap<>();
    running().forEach(node -> documents.put(node.node(), node.document()));
    return documents;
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
    clusterProblems().forEach(json.putArray("cluster_problems")::add);
    concerns.warnings.forEach(json.putArray("cluster_warnings")::add);
    Gain gain = new Gain(running());
    gain.verdict()
        .ifPresent(
            text -> json.putObject("gain").put("disks", gain.disksThatGain()).put("text", text));
    return json;
  }

  /**
   * The whole text of {@code status}. A single node is shown disk by disk, and a cluster summed.
   */
  public List<String> report(int rows) {
    boolean byDisk = nodes.size() == 1;
    List<String> lines = new ArrayList<>(List.of(headline()));
    section(lines, NodeStatus.table(nodes).lines());
    LoadTables tables = tables(byDisk ? Style.BY_DISK : Style.WIDE, Sort.SHARE);
    // One node's tables have that many rows for each of its disks.
    int most = byDisk ? rows * Math.max(1, tables.disks().size()) : rows;
    load(lines, tables, most);
    Gain gain = new Gain(running());
    section(lines, gain.table().first(most));
    section(lines, gain.verdict().stream().toList());
    List<String> marked =
        servers.stream().flatMap(each -> each.markedTables().stream()).distinct().sorted().toList();
    section(lines, Details.titled("Marked tables", Columns.cut(marked, rows)));
    new Details(running()).sections().forEach(section -> section(lines, section));
    List<String> ofServers = sentences(List.of(), node -> List.of(), RegionServerStatus::settings);
    section(lines, Details.titled("RegionServers' settings", ofServers));
    section(lines, Details.titled("Warnings", warnings()));
    section(lines, Details.titled("Problems", problems()));
    return lines;
  }

  /** What {@code top} prints where there is no terminal. No name is cut. */
  public List<String> plain(int rows, Sort sort) {
    List<String> lines = new ArrayList<>(List.of(headline()));
    load(lines, tables(Style.NARROW, sort), rows);
    section(lines, new Gain(running()).verdict().stream().toList());
    section(lines, Details.titled("Problems", Columns.cut(problems(), rows)));
    return lines;
  }

  private void load(List<String> lines, LoadTables tables, int rows) {
    section(lines, tables.disks().first(rows));
    section(lines, tables.priorities().lines());
    section(lines, RegionServerStatus.table(servers, rows).lines());
    for (Columns table :
        List.of(
            tables.groups(),
            tables.tenants(),
            tables.jobs(),
            tables.innerTenants(),
            tables.outside())) {
      section(lines, table.first(rows));
    }
  }

  LoadTables tables(Style style, Sort sort) {
    return new LoadTables(running(), style, sort);
  }

  List<RegionServerStatus> servers() {
    return servers;
  }

  String headline() {
    Map<String, Long> counts =
        nodes.stream()
            .collect(
                Collectors.groupingBy(
                    NodeStatus::modeOrState, LinkedHashMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(count -> count.getValue() + " " + count.getKey())
        .collect(Collectors.joining(", ", "DataNodes: ", ""));
  }

  List<NodeStatus> running() {
    return nodes.stream().filter(node -> node.state() == NodeStatus.State.RUNNING).toList();
  }

  List<String> problems() {
    return sentences(clusterProblems(), NodeStatus::problems, RegionServerStatus::problems);
  }

  List<String> warnings() {
    return sentences(concerns.warnings, NodeStatus::warnings, RegionServerStatus::warnings);
  }

  private List<String> clusterProblems() {
    List<String> all = new ArrayList<>(listProblems);
    all.addAll(concerns.problems);
    return all;
  }

  /** Each sentence once, after those who say it. */
  private List<String> sentences(
      List<String> ofCluster,
      Function<NodeStatus, List<String>> ofNode,
      Function<RegionServerStatus, List<String>> ofServer) {
    Map<String, List<Address>> saidBy = new LinkedHashMap<>();
    Function<String, List<Address>> sayers =
        sentence -> saidBy.computeIfAbsent(sentence, any -> new ArrayList<>());
    nodes.forEach(node -> ofNode.apply(node).forEach(one -> sayers.apply(one).add(node.node())));
    servers.forEach(
        each -> ofServer.apply(each).forEach(one -> sayers.apply(one).add(each.server())));
    List<String> lines = new ArrayList<>(ofCluster);
    saidBy.forEach((sentence, who) -> lines.add(Address.some(who) + ": " + sentence));
    return lines;
  }

  private static void section(List<String> lines, List<String> section) {
    if (!section.isEmpty()) {
      lines.add("");
      lines.addAll(section);
    }
  }
}
