package dev.headway.nodes;

import static dev.headway.nodes.Columns.name;
import static dev.headway.nodes.Columns.number;

import dev.headway.settings.Mode;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Disk;
import dev.headway.status.DataNodeStatus.Program;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables of who uses the disks. Nodes in different modes are never summed. */
final class LoadTables {
  /** How much a table has room for. */
  enum Style {
    /** All columns, and each disk apart. */
    BY_DISK,
    WIDE,
    /** For 80 columns. Rates are in MB/s, and times are the p99 in ms. */
    NARROW
  }

  private static final double MEGA = 1e-6;
  private static final double MILLI = 1e3;
  private static final double PERCENT = 100;

  private record NodesDisk(NodeStatus node, Disk disk) {}

  private record Column(String wide, String narrow, Function<Figures, String> cell) {
    Column(String wide, String narrow, Figures.Key key, double factor, int decimals) {
      this(wide, narrow, figures -> number(figures, key, factor, decimals));
    }
  }

  /** Those with no narrow heading are left out of that style. */
  private static final List<Column> OF_ACCOUNTS =
      List.of(
          new Column("SHARE%", "SHARE%", Rate.SHARE, PERCENT, 0),
          new Column("READ MB/s", "READ", Rate.READ, MEGA, 1),
          new Column("WRITE MB/s", "WRITE", Rate.WRITTEN, MEGA, 1),
          new Column("OPS/s", "", Rate.OPERATIONS, 1, 0),
          new Column(
              "TOTAL MB",
              "",
              each -> number((each.get(Figure.READ) + each.get(Figure.WRITTEN)) * MEGA, 0)),
          new Column("WAIT p50", "", Figure.WAIT_P50, MILLI, 1),
          new Column("p99", "WAIT", Figure.WAIT_P99, MILLI, 1),
          new Column("SERVICE p50", "", Figure.SERVICE_P50, MILLI, 1),
          new Column("p99", "SERVICE", Figure.SERVICE_P99, MILLI, 1));

  private static final List<Column> OF_DISKS =
      List.of(
          new Column("BUSY%", "BUSY%", Rate.SHARE, PERCENT, 0),
          new Column("READ MB/s", "READ", Rate.READ, MEGA, 1),
          new Column("WRITE MB/s", "WRITE", Rate.WRITTEN, MEGA, 1),
          new Column("STREAMS", "", Figure.STREAMS, 1, 0),
          new Column("WAITERS", "", Figure.WAITERS, 1, 0),
          new Column("HIGH WAIT p99", "HIGH WAIT", Figure.WAIT_P99, MILLI, 1),
          new Column("SERVICE p99", "SERVICE", Figure.SERVICE_P99, MILLI, 1));

  private final List<NodesDisk> disks = new ArrayList<>();
  private final Map<String, DataNodeStatus.Job> jobs = new HashMap<>();
  private final Style style;
  private final Sort sort;

  LoadTables(List<NodeStatus> running, Style style, Sort sort) {
    this.style = style;
    this.sort = sort;
    for (NodeStatus node : running) {
      node.document().disks.forEach(disk -> disks.add(new NodesDisk(node, disk)));
      node.document().jobs.stream()
          .filter(job -> !job.user.isEmpty())
          .forEach(job -> jobs.put(job.name, job));
    }
  }

  Columns disks() {
    List<Figures> rows = new ArrayList<>();
    for (NodesDisk each : disks) {
      Figures row = new Sum(List.of(each.node.node().toString(), name(each.disk.name)));
      copy(each.disk, Rate.BUSY, row, Rate.SHARE);
      for (Figures.Key key :
          List.<Figures.Key>of(Rate.READ, Rate.WRITTEN, Figure.STREAMS, Figure.WAITERS)) {
        copy(each.disk, key, row, key);
      }
      for (Figure key : List.of(Figure.WAIT_P99, Figure.SERVICE_P99)) {
        copy(each.disk.high(), key, row, key);
      }
      rows.add(row);
    }
    if (style != Style.BY_DISK) {
      rows.sort(sort.order());
    }
    Columns table = table(List.of("NODE", "DISK"), OF_DISKS);
    rows.forEach(row -> table.add(cells(row.names(), row, OF_DISKS)));
    return table;
  }

  Columns priorities() {
    return accounts(
        each -> each.disk.priorities, false, List.of("PRIORITY"), LoadTables::names, OF_ACCOUNTS);
  }

  Columns tenants() {
    return accounts(
        each -> each.disk.tenants, true, List.of("TENANT", "RULE"), this::withRule, OF_ACCOUNTS);
  }

  /** The queues and users whose tenants have one share together. */
  Columns groups() {
    return accounts(
        LoadTables::groupsOn,
        true,
        List.of("GROUP", "RULE"),
        group -> List.of(name(group.name), group.names().get(1)),
        OF_ACCOUNTS);
  }

  /** The tenants that are jobs which a NodeManager vouches for. */
  Columns jobs() {
    return accounts(
        each -> each.disk.tenants,
        true,
        List.of("JOB", "NAME", "USER", "QUEUE"),
        account -> {
          DataNodeStatus.Job job = jobs.get(account.name);
          return job == null
              ? List.of()
              : List.of(name(job.name), name(job.title), name(job.user), name(job.queue));
        },
        OF_ACCOUNTS.subList(0, style == Style.NARROW ? 1 : 3));
  }

  /** Who is behind a tenant such as HBase. */
  Columns innerTenants() {
    boolean narrow = style == Style.NARROW;
    return accounts(
        each -> each.disk.innerTenants,
        true,
        narrow
            ? List.of("INNER TENANT", "TABLE", "USER")
            : List.of("INNER TENANT", "TABLE", "USER", "INSIDE", "RULE"),
        account -> narrow ? names(account).subList(0, 3) : withRule(account),
        OF_ACCOUNTS);
  }

  /** The processes behind the tenant {@code outside}, the busiest first. */
  Columns outside() {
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
              found.on.node.node().toString(),
              name(found.on.disk.name),
              String.valueOf(program.pid),
              program.bytesPerSecond == null ? "-" : number(program.bytesPerSecond * MEGA, 1)));
    }
    return table;
  }

  /** {@code labelsOf} gives no labels for an account that is to be left out. */
  private Columns accounts(
      Function<NodesDisk, List<? extends Figures>> listed,
      boolean sorted,
      List<String> labels,
      Function<Figures, List<String>> labelsOf,
      List<Column> columns) {
    Map<String, List<Figures>> apart = new LinkedHashMap<>();
    for (NodesDisk each : disks) {
      String mode = each.node.document().mode;
      if (!mode.equals(Mode.OFF.toString())) {
        apart
            .computeIfAbsent(
                style == Style.BY_DISK ? each.disk.name : mode, any -> new ArrayList<>())
            .addAll(listed.apply(each));
      }
    }
    String first = style == Style.BY_DISK ? "DISK" : apart.size() > 1 ? "MODE" : null;
    Columns table = table(after(first, labels), columns);
    apart.forEach(
        (key, accounts) -> {
          List<Sum> sums = Sum.of(accounts);
          if (sorted) {
            sums.sort(sort.order());
          }
          for (Sum sum : sums) {
            List<String> names = labelsOf.apply(sum);
            if (!names.isEmpty()) {
              table.add(cells(after(first == null ? null : name(key), names), sum, columns));
            }
          }
        });
    return table;
  }

  private static List<Figures> groupsOn(NodesDisk each) {
    List<Figures> groups = new ArrayList<>();
    for (DataNodeStatus.Group group : each.node.document().groups) {
      Sum sum = new Sum(List.of(group.name, group.rule.isEmpty() ? "weight=1" : group.rule));
      each.disk.tenants.stream().filter(one -> group.tenants.contains(one.name)).forEach(sum::add);
      if (sum.has(Figure.READ)) {
        groups.add(sum);
      }
    }
    return groups;
  }

  private Columns table(List<String> labels, List<Column> columns) {
    List<String> headings = new ArrayList<>(labels);
    shown(columns).forEach(each -> headings.add(style == Style.NARROW ? each.narrow : each.wide));
    return new Columns(labels.size(), headings);
  }

  private List<String> cells(List<String> labels, Figures figures, List<Column> columns) {
    List<String> cells = new ArrayList<>(labels);
    shown(columns).forEach(each -> cells.add(each.cell.apply(figures)));
    return cells;
  }

  private List<Column> shown(List<Column> columns) {
    return columns.stream()
        .filter(each -> style != Style.NARROW || !each.narrow.isEmpty())
        .toList();
  }

  private static List<String> after(@Nullable String first, List<String> rest) {
    List<String> all = new ArrayList<>(rest);
    if (first != null) {
      all.add(0, first);
    }
    return all;
  }

  private static void copy(Figures from, Figures.Key key, Figures to, Figures.Key as) {
    if (from.has(key)) {
      to.put(as, from.get(key));
    }
  }

  private static List<String> names(Figures account) {
    return account.names().stream().map(Columns::name).toList();
  }

  private List<String> withRule(Figures tenant) {
    List<String> words = new ArrayList<>();
    if (tenant.get(Figure.FLOOR) > 0) {
      words.add("floor=" + number(tenant, Figure.FLOOR, PERCENT, 0) + "%");
    }
    if (tenant.has(Figure.CAP) && tenant.get(Figure.CAP) < 1) {
      words.add("cap=" + number(tenant, Figure.CAP, PERCENT, 0) + "%");
    }
    if (tenant.has(Figure.RATE_CAP)) {
      words.add("cap=" + number(tenant, Figure.RATE_CAP, MEGA, 0) + "MB/s");
    }
    if (tenant.has(Figure.RANK)) {
      words.add("rank=" + number(tenant, Figure.RANK, 1, 0));
    }
    double weight = tenant.get(Figure.WEIGHT);
    if (weight > 0 && (weight != 1 || words.isEmpty() || style != Style.NARROW)) {
      words.add(0, "weight=" + BigDecimal.valueOf(weight).stripTrailingZeros().toPlainString());
    }
    List<String> labels = new ArrayList<>(names(tenant));
    labels.add(words.isEmpty() ? "-" : String.join(" ", words));
    return labels;
  }
}
