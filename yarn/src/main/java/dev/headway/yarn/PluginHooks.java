package dev.headway.yarn;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager.DefaultContainerStateListener;

/** What the agent calls as a NodeManager starts. */
public final class PluginHooks {
  private PluginHooks() {}

  /** Adds the plug-in to the new context's listeners, unless the site's own list has it. */
  public static void created(Object nodeContext) {
    Context context = (Context) nodeContext;
    if (!context
        .getConf()
        .getTrimmedStringCollection(YarnConfiguration.NM_CONTAINER_STATE_TRANSITION_LISTENERS)
        .contains(Plugin.class.getName())) {
      Plugin plugin = new Plugin();
      plugin.init(context);
      ((DefaultContainerStateListener) context.getContainerStateTransitionListener())
          .addListener(plugin);
    }
  }
}
