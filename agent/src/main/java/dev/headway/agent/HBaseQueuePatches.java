package dev.headway.agent;

import static dev.headway.agent.Member.field;
import static dev.headway.agent.Member.method;

import dev.headway.hbase.internal.QueueHooks;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hbase.Abortable;
import org.apache.hadoop.hbase.ipc.CallRunner;
import org.apache.hadoop.hbase.ipc.RpcExecutor;
import org.jspecify.annotations.Nullable;

/** Orders the calls in front of a RegionServer's default handlers. */
final class HBaseQueuePatches {
  private static final String IPC = "org.apache.hadoop.hbase.ipc.";
  private static final String EXECUTOR = IPC + "RpcExecutor";
  private static final String SPLIT = IPC + "RWQueueRpcExecutor";
  private static final String RUNNER = IPC + "CallRunner";
  private static final String HANDLER = IPC + "RpcHandler";
  private static final String SERVER = "org.apache.hadoop.hbase.regionserver.";
  private static final String SERVICES = SERVER + "RSRpcServices";
  private static final String POOLS = "headway$pools";
  private static final String CALL = "headway$call";

  private HBaseQueuePatches() {}

  static Feature feature(Feature priorities) {
    return withHandler(HANDLER, priorities)
        .patch(method(IPC + "FastPathRWQueueRpcExecutor", "dispatch"), Dispatch.class)
        .meantFor(HBaseQueuePatches::hasOwnHandlerClass);
  }

  /** Before HBase 2.5, the handler is a class inside the executor's. */
  static Feature withInnerHandler(Feature priorities) {
    return withHandler(EXECUTOR + "$Handler", priorities)
        .meantFor(loader -> !hasOwnHandlerClass(loader));
  }

  private static boolean hasOwnHandlerClass(ClassLoader loader) {
    return loader.getResource(HANDLER.replace('.', '/') + ".class") != null;
  }

  private static Feature withHandler(String handler, Feature priorities) {
    return new Feature("priority in HBase's call queue")
        .onlyWith(priorities)
        .addField(EXECUTOR, POOLS)
        .addField(RUNNER, CALL)
        .patch(method(EXECUTOR, "startHandlers").arguments(7), StartHandlers.class)
        .patch(method(IPC + "BalancedQueueRpcExecutor", "dispatch"), Dispatch.class)
        .patch(method(IPC + "FastPathBalancedQueueRpcExecutor", "dispatch"), Dispatch.class)
        .patch(method(SPLIT, "dispatch"), Dispatch.class)
        .patch(method(handler, "run").argument(0, RUNNER), Run.class)
        .patch(method(RUNNER, "drop"), Drop.class)
        .patch(method(EXECUTOR, "getQueueLength"), Length.class)
        .patch(method(SPLIT, "getWriteQueueLength"), Length.class)
        .patch(method(SPLIT, "getReadQueueLength"), Length.class)
        .patch(method(SPLIT, "getScanQueueLength"), Length.class)
        .needs(field(SERVICES, "scanners", "java.util.concurrent.ConcurrentMap"))
        .needs(field(SERVICES + "$RegionScannerHolder", "shippedCallback", IPC + "RpcCallback"))
        .needs(field(SERVICES + "$RegionScannerShippedCallBack", "shipper", SERVER + "Shipper"));
  }

  static final class StartHandlers {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This RpcExecutor executor,
        @Advice.FieldValue("abortable") @Nullable Abortable server,
        @Advice.FieldValue(value = POOLS, readOnly = false) @Nullable Object pools,
        @Advice.Argument(0) @Nullable String suffix,
        @Advice.Argument(1) int handlers,
        @Advice.Argument(2) List<BlockingQueue<CallRunner>> queues,
        @Advice.Argument(3) int first,
        @Advice.Argument(4) int count) {
      pools =
          QueueHooks.starting(
              pools, executor, server, suffix, handlers, queues.subList(first, first + count));
    }
  }

  static final class Dispatch {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static @Nullable Boolean enter(
        @Advice.This RpcExecutor executor,
        @Advice.Argument(0) CallRunner call,
        @Advice.FieldValue("currentQueueLimit") int queueLimit) {
      return QueueHooks.dispatch(executor, call, queueLimit);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter @Nullable Boolean taken, @Advice.Return(readOnly = false) boolean result) {
      if (taken != null) {
        result = taken;
      }
    }
  }

  static final class Run {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Object enter(
        @Advice.Argument(0) CallRunner call,
        @Advice.FieldValue("q") BlockingQueue<CallRunner> queue) {
      return QueueHooks.running(call, queue);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object call,
        @Advice.FieldValue("q") BlockingQueue<CallRunner> queue) {
      QueueHooks.ran(call, queue);
    }
  }

  static final class Drop {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.FieldValue(CALL) @Nullable Object call) {
      QueueHooks.dropped(call);
    }
  }

  /** Held calls count in HBase's own metrics of its queues. */
  static final class Length {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This RpcExecutor executor,
        @Advice.Origin("#m") String getter,
        @Advice.Return(readOnly = false) int length) {
      length += QueueHooks.held(executor, getter);
    }
  }
}
