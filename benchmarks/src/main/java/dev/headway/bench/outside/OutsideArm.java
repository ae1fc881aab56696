package dev.headway.bench.outside;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.harness.Arm;
import dev.headway.settings.Settings;
import java.util.List;
import java.util.Map;

/**
 * Stock, or the agent in every JVM.
 *
 * @param path of high reads, or empty for no agent
 * @param rows those that it can run
 */
record OutsideArm(String name, String meaning, String path, List<Row> rows) implements Arm {
  static final OutsideArm IDLE = new OutsideArm("idle", "The Gets alone, stock", "", List.of());
  static final OutsideArm STOCK =
      new OutsideArm("stock", "Beside each load, with no agent", "", List.of(Row.values()));
  static final OutsideArm HEADWAY =
      new OutsideArm(
          "headway", "Beside each load, with the path plain", "plain", List.of(Row.values()));
  static final OutsideArm SGIO =
      new OutsideArm(
          "sgio",
          "Beside the unknown program, with priority commands",
          "sgio",
          List.of(Row.UNKNOWN));

  static final List<OutsideArm> ALL = List.of(IDLE, STOCK, HEADWAY, SGIO);

  @Override
  public boolean agent() {
    return !path.isEmpty();
  }

  @Override
  public ClusterOptions on(ClusterOptions stock) {
    return agent()
        ? stock
            .withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER, Daemon.NODEMANAGER)
            .withSettings(Map.of(Settings.READ_PATH.key(), path))
        : stock;
  }
}
