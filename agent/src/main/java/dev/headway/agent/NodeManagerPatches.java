package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.yarn.LaunchHooks;
import dev.headway.yarn.PluginHooks;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configurable;

/** Starts the plug-in in a NodeManager, and hands the agent on to its containers. */
final class NodeManagerPatches {
  private static final String NODE = "org.apache.hadoop.yarn.server.nodemanager.";

  private NodeManagerPatches() {}

  static Feature plugin() {
    return new Feature("starting the NodeManager's plug-in")
        .patch(method(NODE + "NodeManager", "createNMContext"), NewContext.class);
  }

  static Feature launch() {
    return new Feature("giving the agent to YARN's containers")
        .patch(
            method(NODE + "ContainerExecutor", "writeLaunchEnv")
                .arguments(8)
                .argument(1, "java.util.Map"),
            LaunchScript.class);
  }

  static final class NewContext {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return Object context) {
      PluginHooks.created(context);
    }
  }

  static final class LaunchScript {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Configurable executor,
        @Advice.Argument(value = 1, readOnly = false) Map<String, String> variables) {
      variables = LaunchHooks.variables(executor.getConf(), variables);
    }
  }
}
