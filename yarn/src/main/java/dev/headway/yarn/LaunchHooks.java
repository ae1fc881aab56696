package dev.headway.yarn;

import dev.headway.yarn.local.LocalStart;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** What the agent calls as a NodeManager writes a container's launch script. */
public final class LaunchHooks {
  /** By the settings' identity, which is all that an executor shares with its NodeManager. */
  private static final Map<Configuration, ContainerAgent> NODES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static volatile Map<String, String> localIo = Collections.emptyMap();

  private LaunchHooks() {}

  /** From now on this NodeManager's containers get the agent, if the settings allow it. */
  static void serve(Context context, Configuration conf, Tally tally) {
    localIo = LocalStart.inNodeManager(conf::get);
    if (!ContainerAgent.isWanted(conf)) {
      return;
    }
    try {
      NODES.put(
          context.getConf(),
          new ContainerAgent(
              AgentCopies.ofRunningJar(),
              () -> context.getLocalDirsHandler().getLocalDirs(),
              ContainerAgent.inheritedOptions(conf, System.getenv()),
              tally));
    } catch (IOException e) {
      tally.once("cannot read its own jar, so containers run without the agent", e);
    }
  }

  /**
   * The variables for the script. The given ones stay as they are: the executor also hands them to
   * the script's own shell, where nothing expands them.
   */
  public static Map<String, String> variables(Configuration conf, Map<String, String> given) {
    ContainerAgent agent = NODES.get(conf);
    if (agent == null) {
      return given;
    }
    Map<String, String> variables = new LinkedHashMap<>(given);
    localIo.forEach(variables::putIfAbsent);
    agent.addTo(variables);
    return variables;
  }
}
