package dev.headway.nodes;

import dev.headway.client.internal.Values;
import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Disk;
import dev.headway.status.DataNodeStatus.Program;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of who uses the disks, which {@code status} and {@code top} share. */
final class LoadTables {
  private static final double MEGA = 1e-6;
  private static final double MILLI = 1e3;
  private static final double PERCENT = 100;
  private static final List<Figures.Key> SUMMED =
      List.of(
          Rate.READ, Rate.WRITTEN, Rate.OPERATIONS, Rate.DISK_TIME, Figure.READ, Figure.WRITTEN);
  private static final List<Figures.Key> HIGHEST =
      List.of(
          Rate.SHARE,
          Figure.WAIT_P50,
          Figure.WAIT_P99,
          Figure.SERVICE_P50,
          Figure.SERVICE_P99,
          Figure.WEIGHT,
          Figure.FLOOR,
          Figure.CAP,
          Figure.RANK);

  /** One account over several disks. */
  private static final class Sum extends Figures {
    private final List<String> names;

    Sum(List<String> names) {
      this.names = names;
      this.name = names.get(0);
    }

    @Override
    public List<String> names() {
      return names;
    }
  }

  private record NodesDisk(Address node, Disk disk) {}

  private final List<NodesDisk> disks = new ArrayList<>();
  private final boolean byDisk;
  private final int rows;

  /** Unless {@code byDisk}, an account's rates are summed and its percentiles are the worst. */
  LoadTables(List<NodeStatus> running, boolean byDisk, int rows) {
    this.byDisk = byDisk;
    this.rows = rows;
    for (NodeStatus node : running) {
      node.document().disks.forEach(disk -> disks.add(new NodesDisk(node.node(), disk)));
    }
  }

  static List<String> nodes(List<NodeStatus> nodes) {
    Columns table =
        new Columns(
            3,
            List.of("NODE", "MODE", "RELEASE", "DISKS", "HIGH READS", "SLOW", "DENIED", "FAULTS"));
    for (NodeStatus node : nodes) {
      DataNodeStatus document = node.document();
      List<String> row = new ArrayList<>(List.of(node.node().toString(), modeOrState(node)));
      if (node.state() == NodeStatus.State.RUNNING) {
        long denied = document.count(Counter.DENIED_HIGH) + document.count(Counter.DENIED_TENANTS);
        row.add(name(Objects.requireNonNullElse(document.release, "-")));
        row.add(String.valueOf(document.disks.size()));
        row.add(String.valueOf(document.count(Counter.HIGH_READS)));
        row.add(String.valueOf(document.count(Counter.SLOW_HIGH_READS)));
        row.add(String.valueOf(denied));
        row.add(String.valueOf(document.count(Counter.FAULTS)));
      }
      table.add(row);
    }
    return table.lines();
  }

  static String modeOrState(NodeStatus node) {
    boolean ordered = node.document().modeFrom.equals("command");
    return node.state() == NodeStatus.State.RUNNING
        ? name(node.document().mode) + (ordered ? " (by command)" : "")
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
    busiest.sort(Comparator.comparingDouble(each -> -each.disk.get(Rate.BUSY)));
    for (NodesDisk each : byDisk ? disks : busiest) {
      Figures high = each.disk.high();
      table.add(
          List.of(
              each.node.toString(),
              name(each.disk.name),
              number(each.disk, Rate.BUSY, PERCENT, 0),
              number(each.disk, Rate.READ, MEGA, 1),
              number(each.disk, Rate.WRITTEN, MEGA, 1),
              number(each.disk, Figure.STREAMS, 1, 0),
              number(each.disk, Figure.WAITERS, 1, 0),
              number(high, Figure.WAIT_P99, MILLI, 1),
              number(high, Figure.SERVICE_P99, MILLI, 1)));
    }
    return cut(table.lines(), byDisk ? disks.size() + 1 : rows + 1);
  }

  List<String> priorities() {
    return accounts(false, disk -> disk.priorities, List.of("PRIORITY"));
  }

  /** Who is behind a tenant such as HBase. Their shares are parts of what they have together. */
  List<String> innerTenants() {
    return accounts(
        true,
        disk -> disk.innerTenants,
        List.of("INNER TENANT", "TABLE", "USER", "INSIDE", "RULE"));
  }

  List<String> tenants() {
    return accounts(true, disk -> disk.tenants, List.of("TENANT", "RULE"));
  }

  /** The processes behind the tenant {@code outside}, the busiest first. */
  List<String> outside() {
    record Found(NodesDisk on, Program program) {}
    Columns table =
        new Columns(
            6, List.of("OUTSIDE", "USER", "TENANT", "GIVES WAY", "NODE", "DISK", "PID", "MB/s"));
    List<Found> all = new ArrayList<>();
    disks.forEach(each -> each.disk.outside.forEach(one -> all.add(new Found(each, one))));
    all.sort(
        Comparator.comparing(
            found -> found.program.bytesPerSecond,
            Comparator.nullsLast(Comparator.reverseOrder())));
    for (Found found : all) {
      Program program = found.program;
      table.add(
          List.of(
              name(program.name),
              name(program.user),
              program.tenant == null ? "-" : name(program.tenant),
              program.givesWay ? "yes" : "no",
              found.on.node.toString(),
              name(found.on.disk.name),
              String.valueOf(program.pid),
              program.bytesPerSecond == null
                  ? "-"
                  : String.format(Locale.ROOT, "%.1f", program.bytesPerSecond * MEGA)));
    }
    return cut(table.lines(), rows + 1);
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
      boolean ofTenants, Function<Disk, List<? extends Figures>> listed, List<String> labels) {
    List<String> headings = new ArrayList<>(byDisk ? List.of("DISK") : List.of());
    headings.addAll(labels);
    int names = headings.size();
    headings.addAll(List.of("SHARE%", "READ MB/s", "WRITE MB/s", "OPS/s", "TOTAL MB"));
    headings.addAll(List.of("WAIT p50", "p99", "SERVICE p50", "p99"));
    Columns table = new Columns(names, headings);

    int leftOut = 0;
    for (List<NodesDisk> group : byDisk ? disks.stream().map(List::of).toList() : List.of(disks)) {
      List<Figures> accounts = merged(group, listed);
      if (ofTenants) {
        accounts.sort(
            Comparator.comparingDouble((Figures each) -> -each.get(Rate.SHARE))
                .thenComparingDouble(each -> -totalBytes(each)));
        leftOut += Math.max(0, accounts.size() - rows);
      }
      for (Figures account : ofTenants ? accounts.stream().limit(rows).toList() : accounts) {
        List<String> row = new ArrayList<>();
        if (byDisk) {
          row.add(name(group.get(0).disk.name));
        }
        account.names().forEach(one -> row.add(one.isEmpty() ? "-" : name(one)));
        if (ofTenants) {
          row.add(rule(account));
        }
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

  private static List<Figures> merged(
      List<NodesDisk> group, Function<Disk, List<? extends Figures>> listed) {
    Map<List<String>, Figures> byName = new LinkedHashMap<>();
    for (NodesDisk each : group) {
      for (Figures account : listed.apply(each.disk)) {
        Figures sum = byName.computeIfAbsent(account.names(), Sum::new);
        SUMMED.stream()
            .filter(account::has)
            .forEach(key -> sum.put(key, sum.get(key) + account.get(key)));
        HIGHEST.stream()
            .filter(account::has)
            .forEach(key -> sum.put(key, Math.max(sum.get(key), account.get(key))));
      }
    }
    List<Figures> accounts = new ArrayList<>(byName.values());
    for (Figures account : accounts) {
      if (account.has(Rate.SHARE)) {
        account.put(Rate.SHARE, Rate.share(account, accounts));
      }
    }
    return accounts;
  }

  private static List<String> figures(Figures account) {
    return List.of(
        number(account, Rate.SHARE, PERCENT, 0),
        number(account, Rate.READ, MEGA, 1),
        number(account, Rate.WRITTEN, MEGA, 1),
        number(account, Rate.OPERATIONS, 1, 0),
        String.format(Locale.ROOT, "%.0f", totalBytes(account) * MEGA),
        number(account, Figure.WAIT_P50, MILLI, 1),
        number(account, Figure.WAIT_P99, MILLI, 1),
        number(account, Figure.SERVICE_P50, MILLI, 1),
        number(account, Figure.SERVICE_P99, MILLI, 1));
  }

  private static double totalBytes(Figures account) {
    return account.get(Figure.READ) + account.get(Figure.WRITTEN);
  }

  private static String rule(Figures tenant) {
    if (!tenant.has(Figure.WEIGHT)) {
      return "-";
    }

    return "weight="
        + BigDecimal.valueOf(tenant.get(Figure.WEIGHT)).stripTrailingZeros().toPlainString()
        + (tenant.get(Figure.FLOOR) > 0
            ? " floor=" + number(tenant, Figure.FLOOR, PERCENT, 0) + "%"
            : "")
        + (tenant.has(Figure.CAP) && tenant.get(Figure.CAP) < 1
            ? " cap=" + number(tenant, Figure.CAP, PERCENT, 0) + "%"
            : "")
        + (tenant.has(Figure.RANK) ? " rank=" + number(tenant, Figure.RANK, 1, 0) : "");
  }

  /** Quoted unless it is one plain word, so that no name can pass for further columns or rows. */
  private static String name(String text) {
    return text.matches("[\\w.@/:-]{1,64}") ? text : Values.quote(text);
  }

  private static String number(Figures figures, Figures.Key key, double factor, int decimals) {
    return figures.has(key)
        ? String.format(Locale.ROOT, "%." + decimals + "f", figures.get(key) * factor)
        : "-";
  }
}
