package dev.headway.yarn;

import dev.headway.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Gives the agent to every JVM of a container, through a variable of its launch script.
 *
 * <p>A JVM whose agent is missing does not start. So the script itself looks for the jar, as the
 * container's user and inside its image, and leaves the option out if it cannot read it.
 */
final class ContainerAgent {
  static final String OPTIONS = "JAVA_TOOL_OPTIONS";

  /** A job sets this to false for a JVM that can take no agent. */
  static final String WANTED = "HEADWAY_CONTAINERS_AGENT";

  private final AgentCopies copies;
  private final Supplier<List<String>> localFolders;
  private final String inheritedOptions;
  private final Tally tally;

  /** {@code localFolders} gives the NodeManager's healthy ones. */
  ContainerAgent(
      AgentCopies copies,
      Supplier<List<String>> localFolders,
      String inheritedOptions,
      Tally tally) {
    this.copies = copies;
    this.localFolders = localFolders;
    this.inheritedOptions = inheritedOptions;
    this.tally = tally;
  }

  /** The policy of YARN's Java sandbox would refuse the agent what it needs. */
  static boolean isWanted(Configuration conf) {
    String none = YarnConfiguration.DEFAULT_YARN_CONTAINER_SANDBOX;
    if (!conf.getTrimmed(YarnConfiguration.YARN_CONTAINER_SANDBOX, none).equals(none)) {
      Tally.LOG.info("Headway gives containers no agent, as they run in YARN's Java sandbox.");
      return false;
    }
    return Settings.CONTAINERS_AGENT.in(conf::get);
  }

  /**
   * What a container that sets no options has on stock, as shell text: those of its image, or else
   * the NodeManager's own if the site lets containers inherit them.
   */
  static String inheritedOptions(Configuration conf, Map<String, String> nodeManagerVariables) {
    boolean inherits =
        conf.getTrimmedStringCollection(YarnConfiguration.NM_ENV_WHITELIST).contains(OPTIONS);
    String options = inherits ? nodeManagerVariables.getOrDefault(OPTIONS, "") : "";
    return "${" + OPTIONS + ":-\"" + options + "\"}";
  }

  /** Changes the variables of a launch script, whose values the shell will expand. */
  void addTo(Map<String, String> variables) {
    if ("false".equalsIgnoreCase(variables.getOrDefault(WANTED, "").trim())) {
      return;
    }
    try {
      Path jar = copies.in(CachedCopies.folderOf(variables, localFolders.get()));
      variables.put(
          OPTIONS,
          String.format(
              "%s $([ -r %2$s ] && echo -javaagent:%2$s)",
              variables.getOrDefault(OPTIONS, inheritedOptions), jar));
    } catch (IOException e) {
      tally.count(Tally.Metric.WITHOUT_AGENT);
      tally.once("cannot copy its jar to a local folder, so a container runs without the agent", e);
    }
  }
}
