package dev.headway.bench.hybrid;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.settings.Settings;
import java.util.List;
import java.util.Map;

/** One configuration. All have the same hard disk, and the same SSD as a volume of its own. */
record Arm(String name, String meaning, boolean agent, Map<String, String> settings) {
  static final Arm STOCK = new Arm("stock", "Stock, which leaves the SSD unused", false, Map.of());
  static final Arm WAL_ON_SSD =
      new Arm(
          "wal-on-ssd",
          "Stock, with HBase's own storage policy for its log",
          false,
          Map.of("hbase.wal.storage.policy", "ALL_SSD"));
  static final Arm BID =
      new Arm("bid", "Headway with placement off", true, Map.of(Settings.PLACEMENT.key(), "false"));
  static final Arm HYBRID =
      new Arm(
          "hybrid", "Headway with placement on", true, Map.of(Settings.PLACEMENT.key(), "true"));

  private static final List<Arm> ALL = List.of(STOCK, WAL_ON_SSD, BID, HYBRID);

  static List<String> names() {
    return ALL.stream().map(Arm::name).toList();
  }

  /** The arms of these names, or all. Throws IllegalArgumentException for an unknown one. */
  static List<Arm> select(List<String> names) {
    List<String> wanted = BenchOptions.knownArms(names, names());
    return ALL.stream().filter(arm -> wanted.isEmpty() || wanted.contains(arm.name)).toList();
  }

  boolean usesSsd() {
    return equals(WAL_ON_SSD) || equals(HYBRID);
  }

  ClusterOptions on(ClusterOptions stock) {
    ClusterOptions own =
        stock.withSettings(Map.of("hbase.wal.hsync", "true")).withSettings(settings);
    return agent ? own.withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER) : own;
  }
}
