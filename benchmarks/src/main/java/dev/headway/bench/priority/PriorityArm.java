package dev.headway.bench.priority;

import dev.headway.bench.Names;
import dev.headway.bench.harness.Arm;
import dev.headway.bench.load.BulkMix;
import dev.headway.bench.ycsb.Plan;
import dev.headway.bench.ycsb.Plan.Kind;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One set-up under one load, with or without a disturbance. */
public record PriorityArm(Setup setup, Load load, Disturbance disturbance) implements Arm {
  /** What runs, and the agent's counters that must grow with each read. */
  public enum Setup {
    IDLE("HBase alone, stock"),
    BULK_ALONE("Bulk alone, stock"),
    STOCK("Both, no agent"),
    IOPRIO(
        "Both; high reads get I/O class RT on mq-deadline, with no turns",
        "HighReads",
        "KernelReads"),
    SGIO_ONLY("Both; priority commands, with no turns", "HighReads", "SgioReads"),
    UNTAGGED("Both; the agent is on, but the reads carry no priority", "NormalReads"),
    PLAIN("Both; turns, and ordinary reads that need no capability", "HighReads", "PlainReads"),
    HEADWAY("Both; the default settings", "HighReads");

    final String meaning;
    final List<String> counters;

    Setup(String meaning, String... counters) {
      this.meaning = meaning;
      this.counters = List.of(counters);
    }
  }

  /** What YCSB does, at random times. The report plots the arms of one load together. */
  public record Load(
      String title,
      String suffix,
      Runs runs,
      Kind kind,
      int perSecond,
      int quickCount,
      int count,
      List<Integer> steps) {
    Load(
        String title,
        String suffix,
        Runs runs,
        Kind kind,
        int perSecond,
        int quickCount,
        int count) {
      this(title, suffix, runs, kind, perSecond, quickCount, count, List.of());
    }
  }

  /** In the order of the report. */
  static final List<PriorityArm> ALL = all();

  /** One with no disturbance. */
  public static PriorityArm of(Setup setup, Load load) {
    return new PriorityArm(setup, load, Disturbance.NONE);
  }

  private static List<PriorityArm> all() {
    List<PriorityArm> arms = new ArrayList<>();
    Load usual = new Load("10 reads a second", "", Runs.ALWAYS, Kind.READS, 10, 300, 1000);
    add(arms, usual, Setup.values());
    Stream.of(Disturbance.HSYNC, Disturbance.SYNC, Disturbance.PRESSURE)
        .forEach(disturbance -> arms.add(new PriorityArm(Setup.PLAIN, usual, disturbance)));
    Load many =
        new Load("2,000 reads at 10 a second", "-long", Runs.IF_NAMED, Kind.READS, 10, 2000, 2000);
    add(arms, many, Setup.IDLE, Setup.PLAIN);
    Load poisson =
        new Load("500 reads at 10 a second", "-poisson", Runs.IF_NAMED, Kind.READS, 10, 300, 500);
    add(arms, poisson, Setup.IDLE, Setup.STOCK, Setup.HEADWAY);
    for (int rate : new int[] {25, 50, 100}) {
      String title = rate + " reads a second";
      int count = Math.max(1000, rate * 20);
      Load load =
          new Load(title, "-" + rate, Runs.UNLESS_QUICK, Kind.READS, rate, rate * 12, count);
      add(arms, load, Setup.IDLE, Setup.HEADWAY);
    }
    Load puts = new Load("50 puts a second", "-puts", Runs.UNLESS_QUICK, Kind.PUTS, 50, 1000, 1500);
    add(arms, puts, Setup.STOCK, Setup.HEADWAY);
    String cached = "200 zipfian reads a second, from the page cache";
    Load zipfian =
        new Load(cached, "-zipfian", Runs.UNLESS_QUICK, Kind.ZIPFIAN_READS, 200, 4000, 6000);
    add(arms, zipfian, Setup.STOCK, Setup.HEADWAY);
    return List.copyOf(arms);
  }

  private static void add(List<PriorityArm> arms, Load load, Setup... setups) {
    Stream.of(setups).forEach(setup -> arms.add(of(setup, load)));
  }

  @Override
  public String name() {
    return Names.of(setup) + load.suffix + (disturbed() ? "-" + Names.of(disturbance) : "");
  }

  @Override
  public String meaning() {
    return setup.meaning + disturbance.meaning;
  }

  @Override
  public boolean agent() {
    return !setup.counters.isEmpty();
  }

  @Override
  public Runs runs() {
    return disturbed() ? Runs.IF_NAMED : load.runs;
  }

  @Override
  public Map<String, String> settings() {
    String path = Settings.READ_PATH.key();
    return switch (setup) {
      case IOPRIO -> Map.of(path, "kernel", Settings.TURNS.key(), "false");
      case SGIO_ONLY -> Map.of(path, "sgio", Settings.TURNS.key(), "false");
      case PLAIN -> Map.of(path, "plain");
      default -> Map.of();
    };
  }

  private boolean disturbed() {
    return disturbance != Disturbance.NONE;
  }

  boolean hasBulk() {
    return setup != Setup.IDLE;
  }

  boolean hasClient() {
    return setup != Setup.BULK_ALONE;
  }

  /** Whether its Gets carry the attribute. Stock daemons get it too, and ignore it. */
  boolean high() {
    return setup != Setup.UNTAGGED && load.kind != Kind.PUTS;
  }

  /** Whether it reads data that is kept out of the page cache. */
  boolean readsFromDisk() {
    return hasClient() && load.kind == Kind.READS;
  }

  /** Whether it reads data that is kept in the page cache. */
  boolean readsFromCache() {
    return load.kind == Kind.ZIPFIAN_READS;
  }

  Plan plan(boolean quick) {
    return new Plan(
        load.kind,
        load.perSecond,
        quick ? load.quickCount : load.count,
        BulkMix.TABLE_AND_FILES.rows(),
        load.steps);
  }
}
