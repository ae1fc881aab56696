package dev.headway.bench.shortest;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.settings.Ranking;
import dev.headway.settings.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The set-ups that run the three jobs. */
enum Arm {
  STOCK(Ranking.OFF, "stock Hadoop"),
  EQUAL(Ranking.EQUAL, "Headway, with equal shares"),
  PAPER(Ranking.PAPER, "Headway, with the paper's shares of 70/20/10 and 90/10"),
  HEADWAY(Ranking.STEEP, "Headway, with the shortest job first");

  private final Ranking ranking;
  private final String meaning;

  Arm(Ranking ranking, String meaning) {
    this.ranking = ranking;
    this.meaning = meaning;
  }

  static List<String> labels() {
    return Arrays.stream(values()).map(Arm::label).toList();
  }

  /** The named arms in their own order; with no names, all but the paper's. */
  static List<Arm> select(List<String> names) {
    List<String> wanted = BenchOptions.knownArms(names, labels());
    return Arrays.stream(values())
        .filter(arm -> names.isEmpty() ? arm != PAPER : wanted.contains(arm.label()))
        .toList();
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String meaning() {
    return meaning;
  }

  ClusterOptions on(ClusterOptions stock) {
    return this == STOCK
        ? stock
        : stock
            .withAgentOn(Daemon.DATANODE, Daemon.NODEMANAGER)
            .withSettings(Map.of(Settings.JOBS_RANKING.key(), ranking.toString()));
  }
}
