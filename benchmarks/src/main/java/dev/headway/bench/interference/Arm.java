package dev.headway.bench.interference;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What runs, and with which settings. */
enum Arm {
  IDLE("YCSB alone, stock"),
  JOB_ALONE("The job alone, stock"),
  STOCK("Both, stock"),
  SGIO_ONLY("Both; priority commands with no turns, as in the PBS paper"),
  HEADWAY("Both; Headway's default settings");

  private final String meaning;

  Arm(String meaning) {
    this.meaning = meaning;
  }

  static List<String> labels() {
    return Arrays.stream(values()).map(Arm::label).toList();
  }

  /** The named arms in their own order; with no names, all. */
  static List<Arm> select(List<String> names) {
    List<String> wanted = BenchOptions.knownArms(names, labels());
    return Arrays.stream(values())
        .filter(arm -> names.isEmpty() || wanted.contains(arm.label()))
        .toList();
  }

  /** Every second repeat runs backwards, so that a drift in the machine favours no arm. */
  static List<Arm> inRepeat(List<Arm> arms, int repeat) {
    List<Arm> order = new ArrayList<>(arms);
    if (repeat % 2 == 0) {
      Collections.reverse(order);
    }
    return order;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String meaning() {
    return meaning;
  }

  boolean hasJob() {
    return this != IDLE;
  }

  boolean hasYcsb() {
    return this != JOB_ALONE;
  }

  boolean agent() {
    return this == SGIO_ONLY || this == HEADWAY;
  }

  ClusterOptions on(ClusterOptions stock) {
    if (!agent()) {
      return stock;
    }
    ClusterOptions patched = stock.withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER);
    return this == HEADWAY
        ? patched
        : patched.withSettings(
            Map.of(Settings.READ_PATH.key(), "sgio", Settings.TURNS.key(), "false"));
  }
}
