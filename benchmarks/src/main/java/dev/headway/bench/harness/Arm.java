package dev.headway.bench.harness;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import java.util.List;
import java.util.Map;

/** One configuration of a scenario. A scenario's own record adds what its load needs. */
public interface Arm {
  /** When an arm runs without being named. */
  enum Runs {
    ALWAYS,
    UNLESS_QUICK,
    IF_NAMED
  }

  /** An arm that differs from the others only in its daemons. */
  record Plain(String name, String meaning, boolean agent, Map<String, String> settings)
      implements Arm {}

  /** Its name on the command line and in result.json. */
  String name();

  /** What runs, in a line for the report. */
  String meaning();

  /** Whether the daemons have the agent. */
  boolean agent();

  /** Its own settings, which win over the user's. */
  default Map<String, String> settings() {
    return Map.of();
  }

  /** When it runs without being named. */
  default Runs runs() {
    return Runs.ALWAYS;
  }

  /** The stock arms whose results it needs, which then run too. */
  default List<String> needs() {
    return List.of();
  }

  /** The scenario's stock cluster, changed for this arm. */
  default ClusterOptions on(ClusterOptions stock) {
    return (agent() ? stock.withAgentOn(Daemon.DATANODE, Daemon.REGIONSERVER) : stock)
        .withSettings(settings());
  }
}
