package dev.headway.yarn;

import dev.headway.yarn.local.LocalStart;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** What the agent calls as a NodeManager writes a container's launch script. */
public final class LaunchHooks {
  /** By the settings' identity, which is all that an executor shares with its NodeManager. */
  private static final Map<Configuration, Consumer<Map<String, String>>> NODES =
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
      add(
          context,
          new ContainerAgent(
                  AgentCopies.ofRunningJar(),
                  () -> context.getLocalDirsHandler().getLocalDirs(),
                  ContainerAgent.inheritedOptions(conf, System.getenv()),
                  tally)
              ::addTo);
    } catch (IOException e) {
      tally.once("cannot read its own jar, so containers run without the agent", e);
    }
  }

  /** From now on this changes the variables of the NodeManager's launch scripts too. */
  static void add(Context context, Consumer<Map<String, String>> change) {
    NODES.merge(context.getConf(), change, Consumer::andThen);
  }

  /**
   * The variables for the script. The given ones stay as they are: the executor also hands them to
   * the script's own shell, where nothing expands them.
   */
  public static Map<String, String> variables(Configuration conf, Map<String, String> given) {
    Consumer<Map<String, String>> changes = NODES.get(conf);
    if (changes == null) {
      return given;
    }
    Map<String, String> variables = new LinkedHashMap<>(given);
    localIo.forEach(variables::putIfAbsent);
    changes.accept(variables);
    return variables;
  }
}
