package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.datanode.hooks.AdminCall;
import dev.headway.datanode.hooks.AdminHooks;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.ReconfigurationException;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.jspecify.annotations.Nullable;

/** Lets an administrator change a running DataNode's settings and mode. */
final class AdminPatches {
  private static final String NODE = "org.apache.hadoop.hdfs.server.datanode.DataNode";
  private static final String REFRESH_SERVICE =
      "org.apache.hadoop.ipc.proto.GenericRefreshProtocolProtos$GenericRefreshProtocolService";

  private AdminPatches() {}

  static Feature feature() {
    return new Feature("changing the DataNode's mode and settings while it runs")
        .needs(method(REFRESH_SERVICE, AdminCall.SERVICE_FACTORY).arguments(1))
        .needs(method(NODE, AdminCall.ADMIN_CHECK).arguments(0))
        .patch(method(NODE, "initIpcServer"), NewRpcServer.class)
        .patch(method(NODE, "getReconfigurableProperties"), ListKeys.class)
        .patch(method(NODE, "listReconfigurableProperties"), ListKeysForCaller.class)
        .patch(method(NODE, "getNewConf"), Reload.class)
        .patch(method(NODE, "reconfigurePropertyImpl").arguments(2), ChangeKey.class);
  }

  static final class NewRpcServer {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This DataNode datanode) throws ReflectiveOperationException {
      AdminHooks.serving(datanode);
    }
  }

  static final class ListKeys {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This DataNode datanode, @Advice.Return(readOnly = false) Collection<String> keys) {
      keys = AdminHooks.reconfigurable(datanode, keys);
    }
  }

  static final class ListKeysForCaller {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This DataNode datanode, @Advice.Return(readOnly = false) List<String> keys) {
      keys = AdminHooks.reconfigurable(datanode, keys);
    }
  }

  static final class Reload {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This DataNode datanode, @Advice.Return Configuration conf) {
      AdminHooks.reloaded(datanode, conf);
    }
  }

  static final class ChangeKey {
    // Not suppressed: the exception is how Hadoop learns that a change was refused.
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This DataNode datanode,
        @Advice.Argument(0) String key,
        @Advice.Argument(1) @Nullable String value)
        throws ReconfigurationException {
      return AdminHooks.reconfigure(datanode, key, value);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.Enter boolean ours,
        @Advice.Argument(1) @Nullable String value,
        @Advice.Return(readOnly = false) @Nullable String effective) {
      if (ours) {
        effective = value;
      }
    }
  }
}
