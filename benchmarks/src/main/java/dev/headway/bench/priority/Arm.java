package dev.headway.bench.priority;

import dev.headway.bench.BenchOptions;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Plan.Kind;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One configuration of the scenario.
 *
 * @param against the arms that the report compares it with
 */
record Arm(String name, Setup setup, Load load, List<String> against) {

  /** What runs, and with which settings. */
  enum Setup {
    IDLE("HBase alone, stock"),
    BULK_ALONE("Bulk alone, stock"),
    STOCK("Both, no agent"),
    IOPRIO("Both; high reads get I/O class RT on mq-deadline, with no turns"),
    SGIO_ONLY("Both; priority commands, with no turns"),
    UNTAGGED("Both; the agent is on, but the reads carry no priority"),
    PLAIN("Both; turns, and ordinary reads that need no capability"),
    HEADWAY("Both; the default settings");

    private final String meaning;

    Setup(String meaning) {
      this.meaning = meaning;
    }

    String meaning() {
      return meaning;
    }

    boolean agent() {
      return this != IDLE && this != BULK_ALONE && this != STOCK;
    }

    Map<String, String> settings() {
      String path = Settings.READ_PATH.key();
      return switch (this) {
        case IOPRIO -> Map.of(path, "kernel", Settings.TURNS.key(), "false");
        case SGIO_ONLY -> Map.of(path, "sgio", Settings.TURNS.key(), "false");
        case PLAIN -> Map.of(path, "plain");
        default -> Map.of();
      };
    }

    private String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** What YCSB does. The report plots the arms of one load together. */
  record Load(String title, String suffix, Kind kind, int perSecond, int quickCount, int count) {}

  private static final Load EVEN =
      new Load("10 evenly paced reads a second", "", Kind.READS, 10, 300, 2000);

  /** Every arm, in the order of the report. */
  static final List<Arm> ALL = all();

  private static List<Arm> all() {
    List<Arm> arms = new ArrayList<>();
    add(arms, EVEN, Setup.values());
    Load poisson =
        new Load("10 reads a second, at random", "-poisson", Kind.POISSON_READS, 10, 300, 500);
    add(arms, poisson, Setup.IDLE, Setup.STOCK, Setup.HEADWAY);
    for (int rate : new int[] {25, 50, 100}) {
      String title = rate + " evenly paced reads a second";
      Load load = new Load(title, "-" + rate, Kind.READS, rate, rate * 12, rate * 20);
      add(arms, load, Setup.IDLE, Setup.HEADWAY);
    }
    Load puts = new Load("50 puts a second", "-puts", Kind.PUTS, 50, 1000, 1500);
    add(arms, puts, Setup.STOCK, Setup.HEADWAY);
    String cached = "200 zipfian reads a second, from the page cache";
    Load zipfian = new Load(cached, "-zipfian", Kind.ZIPFIAN_READS, 200, 4000, 6000);
    add(arms, zipfian, Setup.STOCK, Setup.HEADWAY);
    return List.copyOf(arms);
  }

  private static void add(List<Arm> arms, Load load, Setup... setups) {
    for (Setup setup : setups) {
      List<String> against =
          setup.agent() || setup == Setup.STOCK
              ? List.of("idle" + load.suffix(), "stock" + load.suffix(), "bulk-alone")
              : List.of();
      arms.add(new Arm(setup.label() + load.suffix(), setup, load, against));
    }
  }

  /** The named arms. With no names: all, or under --quick those with the main load. */
  static List<Arm> select(List<String> names, boolean quick) {
    if (names.isEmpty()) {
      return ALL.stream().filter(arm -> !quick || arm.load.equals(EVEN)).toList();
    }
    List<String> wanted = BenchOptions.knownArms(names, ALL.stream().map(Arm::name).toList());
    return ALL.stream().filter(arm -> wanted.contains(arm.name)).toList();
  }

  boolean hasBulk() {
    return setup != Setup.IDLE;
  }

  boolean hasClient() {
    return setup != Setup.BULK_ALONE;
  }

  /** Whether its Gets carry the attribute. Stock daemons get it too, and ignore it. */
  boolean high() {
    return setup != Setup.UNTAGGED && load.kind() != Kind.PUTS;
  }

  /** Whether it reads data that is kept out of the page cache. */
  boolean readsFromDisk() {
    return hasClient() && (load.kind() == Kind.READS || load.kind() == Kind.POISSON_READS);
  }

  /** Whether it reads data that is kept in the page cache. */
  boolean readsFromCache() {
    return load.kind() == Kind.ZIPFIAN_READS;
  }

  Plan plan(boolean quick) {
    int operations = quick ? load.quickCount() : load.count();
    return new Plan(load.kind(), load.perSecond(), operations, Data.SET.rows());
  }
}
