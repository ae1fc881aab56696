package dev.headway.hbase.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.apache.hadoop.hbase.Abortable;
import org.apache.hadoop.hbase.ipc.CallRunner;
import org.apache.hadoop.hbase.ipc.RpcExecutor;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.jspecify.annotations.Nullable;

/**
 * What the patched RPC executors call. Only a RegionServer's default executor gets pools: those for
 * meta, replication and bulk loads, and a Master's, stay as they are.
 */
public final class QueueHooks {
  private static final Hidden POOLS = new Hidden("ipc.RpcExecutor", "headway$pools");
  private static final String BALANCER = "hbase.ipc.server.callqueue.balancer.class";

  private QueueHooks() {}

  /** Some handlers are about to start on these queues. Returns the executor's pools, if any. */
  public static @Nullable Object starting(
      @Nullable Object known,
      RpcExecutor executor,
      @Nullable Abortable server,
      @Nullable String suffix,
      int handlers,
      List<BlockingQueue<CallRunner>> queues) {
    if (!(server instanceof HRegionServer)
        || server instanceof MasterServices
        || !executor.getName().startsWith("default.")) {
      return known;
    }
    Pools pools = known != null ? (Pools) known : new Pools((HRegionServer) server);
    boolean ownBalancer = pools.host.getConfiguration().get(BALANCER) != null;
    StockQueues stock = new StockQueues(executor, new ArrayList<>(queues), handlers, ownBalancer);
    pools.bySuffix.put(suffix == null ? Pools.WHOLE : suffix, new HandlerPool(stock, pools.state));
    return pools;
  }

  /** Whether there was room for the call; or null, for the executor to go on as on stock. */
  public static @Nullable Boolean dispatch(
      RpcExecutor executor, CallRunner runner, int queueLimit) {
    Pools pools = (Pools) POOLS.of(executor);
    if (pools == null || queueLimit <= 0 || QueuedCall.on(runner) != null) {
      return null;
    }
    HandlerPool pool = pools.serving(runner.getRpcCall().getParam());
    if (pool == null || !pool.isOn()) {
      return null;
    }
    QueuedCall call;
    try {
      call = new QueuedCall(runner, pool, pools);
    } catch (RuntimeException | LinkageError fault) {
      // It may be this request's doing, so no other call pays for it.
      pools.state.counts.queueFaults.increment();
      throw fault;
    }
    try {
      call.attach();
      return pool.offer(call, queueLimit);
    } catch (RuntimeException fault) {
      pool.fail(fault);
      return null;
    }
  }

  /** A handler has taken a call. Returns what {@link #ran} needs. */
  public static @Nullable Object running(CallRunner runner, BlockingQueue<CallRunner> queue) {
    QueuedCall call = QueuedCall.on(runner);
    if (call != null) {
      call.started();
      call.pool.queues.countIdle(queue, -1);
    }
    return call;
  }

  public static void ran(@Nullable Object running, BlockingQueue<CallRunner> queue) {
    if (running != null) {
      QueuedCall call = (QueuedCall) running;
      call.pool.queues.countIdle(queue, +1);
      call.pool.finished(call, queue);
      call.ended();
    }
  }

  /** HBase's queue has shed a call. */
  public static void dropped(@Nullable Object attached) {
    if (attached != null) {
      QueuedCall call = (QueuedCall) attached;
      call.pool.finished(call, null);
    }
  }

  /** How many calls are held, of those that a getter such as {@code getScanQueueLength} counts. */
  public static int held(RpcExecutor executor, String getter) {
    Pools pools = (Pools) POOLS.of(executor);
    if (pools == null) {
      return 0;
    }
    String part = getter.replace("get", ".").replace("QueueLength", "").toLowerCase(Locale.ROOT);
    int held = 0;
    for (Map.Entry<String, HandlerPool> pool : pools.bySuffix.entrySet()) {
      held += part.equals(".") || part.equals(pool.getKey()) ? pool.getValue().held() : 0;
    }
    return held;
  }
}
