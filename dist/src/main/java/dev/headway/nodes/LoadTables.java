package dev.headway.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.settings.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of who uses the disks, which {@code status} and {@code top} share. */
final class LoadTables {
  private static final double MEGA = 1e-6;
  private static final double MILLI = 1e3;
  private static final double PERCENT = 100;
  private static final List<String> SUMMED =
      List.of(
          Rates.READ,
          Rates.WRITTEN,
          Rates.OPERATIONS,
          Rates.DISK_TIME,
          "read_bytes_total",
          "written_bytes_total");

  private record NodesDisk(Address node, JsonNode disk) {}

  private final List<NodesDisk> disks = new ArrayList<>();
  private final boolean byDisk;
  private final int rows;

  /** Unless {@code byDisk}, an account's rates are summed and its percentiles are the worst. */
  LoadTables(List<NodeStatus> running, boolean byDisk, int rows) {
    this.byDisk = byDisk;
    this.rows = rows;
    for (NodeStatus node : running) {
      node.document().path("disks").forEach(disk -> disks.add(new NodesDisk(node.node(), disk)));
    }
  }

  static List<String> nodes(List<NodeStatus> nodes) {
    Columns table =
        new Columns(
            3,
            List.of("NODE", "MODE", "RELEASE", "DISKS", "HIGH READS", "SLOW", "DENIED", "FAULTS"));
    for (NodeStatus node : nodes) {
      JsonNode document = node.document();
      JsonNode counters = document.path("counters");
      List<String> row = new ArrayList<>(List.of(node.node().toString(), modeOrState(node)));
      if (node.state() == NodeStatus.State.RUNNING) {
        long denied =
            counters.path("DeniedHigh").asLong() + counters.path("DeniedTenants").asLong();
        row.add(name(document.path("release").asText("-")));
        row.add(String.valueOf(document.path("disks").size()));
        row.add(number(counters.path("HighReads"), 1, 0));
        row.add(number(counters.path("SlowHighReads"), 1, 0));
        row.add(String.valueOf(denied));
        row.add(number(counters.path("Faults"), 1, 0));
      }
      table.add(row);
    }
    return table.lines();
  }

  static String modeOrState(NodeStatus node) {
    boolean ordered = node.document().path("mode_from").asText().equals("command");
    return node.state() == NodeStatus.State.RUNNING
        ? name(node.document().path("mode").asText()) + (ordered ? " (by command)" : "")
        : node.state().toString();
  }

  List<String> disks() {
    Columns table =
        new Columns(
            2,
            List.of(
                "NODE",
                "DISK",
                "BUSY%",
                "READ MB/s",
                "WRITE MB/s",
                "STREAMS",
                "WAITERS",
                "HIGH WAIT p99",
                "SERVICE p99"));
    List<NodesDisk> busiest = new ArrayList<>(disks);
    busiest.sort(Comparator.comparingDouble(each -> -each.disk.path(Rates.BUSY).asDouble()));
    for (NodesDisk each : byDisk ? disks : busiest) {
      JsonNode high = each.disk.path("priorities").path(0);
      table.add(
          List.of(
              each.node.toString(),
              name(each.disk.path("name").asText()),
              number(each.disk.path(Rates.BUSY), PERCENT, 0),
              number(each.disk.path(Rates.READ), MEGA, 1),
              number(each.disk.path(Rates.WRITTEN), MEGA, 1),
              number(each.disk.path("streams"), 1, 0),
              number(each.disk.path("waiters"), 1, 0),
              number(high.path("wait_p99_seconds"), MILLI, 1),
              number(high.path("service_p99_seconds"), MILLI, 1)));
    }
    return cut(table.lines(), byDisk ? disks.size() + 1 : rows + 1);
  }

  List<String> priorities() {
    return accounts("priorities", "PRIORITY", List.of(), account -> List.of());
  }

  List<String> tenants() {
    return accounts("tenants", "TENANT", List.of("RULE"), account -> List.of(rule(account)));
  }

  /** The first lines, and a note of how many are left out. */
  static List<String> cut(List<String> lines, int most) {
    return lines.size() <= most
        ? lines
        : Stream.concat(lines.stream().limit(most), Stream.of(more(lines.size() - most))).toList();
  }

  private static String more(int count) {
    return "... and " + count + " more: raise --rows";
  }

  private List<String> accounts(
      String kind, String heading, List<String> extra, Function<JsonNode, List<String>> extras) {
    List<String> headings = new ArrayList<>(byDisk ? List.of("DISK", heading) : List.of(heading));
    headings.addAll(extra);
    int names = headings.size();
    headings.addAll(List.of("SHARE%", "READ MB/s", "WRITE MB/s", "OPS/s", "TOTAL MB"));
    headings.addAll(List.of("WAIT p50", "p99", "SERVICE p50", "p99"));
    Columns table = new Columns(names, headings);
    boolean ranked = kind.equals("tenants");
    int leftOut = 0;
    for (List<NodesDisk> group : byDisk ? disks.stream().map(List::of).toList() : List.of(disks)) {
      List<ObjectNode> accounts = merged(group, kind);
      if (ranked) {
        accounts.sort(
            Comparator.comparingDouble((JsonNode each) -> -each.path(Rates.SHARE).asDouble())
                .thenComparingDouble(each -> -totalBytes(each)));
        leftOut += Math.max(0, accounts.size() - rows);
      }
      for (JsonNode account : ranked ? accounts.stream().limit(rows).toList() : accounts) {
        List<String> row = new ArrayList<>();
        if (byDisk) {
          row.add(name(group.get(0).disk.path("name").asText()));
        }
        row.add(name(account.path("name").asText()));
        row.addAll(extras.apply(account));
        row.addAll(figures(account));
        table.add(row);
      }
    }
    List<String> lines = new ArrayList<>(table.lines());
    if (leftOut > 0) {
      lines.add(more(leftOut));
    }
    return lines;
  }

  private static List<ObjectNode> merged(List<NodesDisk> group, String kind) {
    Map<String, ObjectNode> byName = new LinkedHashMap<>();
    for (NodesDisk each : group) {
      for (JsonNode account : each.disk.path(kind)) {
        ObjectNode sum =
            byName.computeIfAbsent(
                account.path("name").asText(),
                name -> JsonNodeFactory.instance.objectNode().put("name", name));
        account.fields().forEachRemaining(field -> merge(sum, field.getKey(), field.getValue()));
      }
    }
    List<ObjectNode> accounts = new ArrayList<>(byName.values());
    for (ObjectNode account : accounts) {
      if (account.has(Rates.SHARE)) {
        account.put(Rates.SHARE, Rates.share(account, accounts));
      }
    }
    return accounts;
  }

  private static void merge(ObjectNode sum, String key, JsonNode value) {
    if (value.isNumber()) {
      double known = sum.path(key).asDouble();
      sum.put(
          key, SUMMED.contains(key) ? known + value.asDouble() : Math.max(known, value.asDouble()));
    }
  }

  private static List<String> figures(JsonNode account) {
    return List.of(
        number(account.path(Rates.SHARE), PERCENT, 0),
        number(account.path(Rates.READ), MEGA, 1),
        number(account.path(Rates.WRITTEN), MEGA, 1),
        number(account.path(Rates.OPERATIONS), 1, 0),
        String.format(Locale.ROOT, "%.0f", totalBytes(account) * MEGA),
        number(account.path("wait_p50_seconds"), MILLI, 1),
        number(account.path("wait_p99_seconds"), MILLI, 1),
        number(account.path("service_p50_seconds"), MILLI, 1),
        number(account.path("service_p99_seconds"), MILLI, 1));
  }

  private static double totalBytes(JsonNode account) {
    return account.path("read_bytes_total").asDouble()
        + account.path("written_bytes_total").asDouble();
  }

  private static String rule(JsonNode tenant) {
    if (!tenant.has("weight")) {
      return "-";
    }
    JsonNode floor = tenant.path("floor_ratio");
    JsonNode cap = tenant.path("cap_ratio");
    return "weight="
        + BigDecimal.valueOf(tenant.path("weight").asDouble()).stripTrailingZeros().toPlainString()
        + (floor.asDouble() > 0 ? " floor=" + number(floor, PERCENT, 0) + "%" : "")
        + (cap.asDouble(1) < 1 ? " cap=" + number(cap, PERCENT, 0) + "%" : "")
        + (tenant.has("job_rank") ? " rank=" + tenant.path("job_rank").asInt() : "");
  }

  /** Quoted unless it is one plain word, so that no name can pass for further columns or rows. */
  private static String name(String text) {
    return text.matches("[\\w.@/:-]{1,64}") ? text : Values.quote(text);
  }

  private static String number(JsonNode value, double factor, int decimals) {
    return value.isNumber()
        ? String.format(Locale.ROOT, "%." + decimals + "f", value.asDouble() * factor)
        : "-";
  }
}
