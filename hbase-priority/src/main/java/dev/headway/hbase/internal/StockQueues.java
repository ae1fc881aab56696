package dev.headway.hbase.internal;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.hadoop.hbase.ipc.AdaptiveLifoCoDelCallQueue;
import org.apache.hadoop.hbase.ipc.CallRunner;
import org.apache.hadoop.hbase.ipc.RpcExecutor;
import org.jspecify.annotations.Nullable;

/**
 * HBase's queues for one pool of handlers, and how a call gets from there to a handler that is
 * free. Each handler serves one queue. An executor with a fast path finds a free one itself. Any
 * other picks a queue at random, all of whose handlers may be waiting for the disk.
 */
final class StockQueues {
  final int handlers;
  private final RpcExecutor executor;
  private final boolean fastPath;
  private final List<BlockingQueue<CallRunner>> queues;

  /** The idle handlers of each queue; null if the executor is to pick the queue. */
  private final @Nullable AtomicIntegerArray idle;

  StockQueues(
      RpcExecutor executor,
      List<BlockingQueue<CallRunner>> queues,
      int handlers,
      boolean ownBalancer) {
    this.executor = executor;
    this.queues = queues;
    this.handlers = handlers;
    int[] counts = new int[queues.size()];
    for (int handler = 0; handler < handlers; handler++) {
      counts[handler % counts.length]++;
    }
    this.fastPath = executor.getClass().getSimpleName().startsWith("FastPath");
    this.idle = fastPath || ownBalancer ? null : new AtomicIntegerArray(counts);
  }

  /** A fast path can miss a call until the next one comes, which we would hold for one handler. */
  boolean canBeOrdered() {
    return !fastPath || handlers > 1;
  }

  int count() {
    return queues.size();
  }

  /** As on stock. */
  boolean dispatch(CallRunner call) {
    return executor.dispatch(call);
  }

  /** To a free handler, if there is one. Returns false if the queue is full. */
  boolean send(CallRunner call, int queueLimit) {
    if (idle == null) {
      return dispatch(call);
    }
    BlockingQueue<CallRunner> freest = queues.get(0);
    int most = Integer.MIN_VALUE;
    for (int i = 0; i < queues.size(); i++) {
      int free = idle.get(i) - queues.get(i).size();
      if (free > most) {
        most = free;
        freest = queues.get(i);
      }
    }
    return freest.size() < queueLimit && freest.offer(call);
  }

  /**
   * Leaves a held call for the handler that is about to look in this queue, and is not yet known to
   * be free. CoDel takes a call's age for overload, which a scan's wait is not.
   */
  static boolean handOver(CallRunner call, CallKind kind, BlockingQueue<CallRunner> queue) {
    boolean mayBeShed = kind == CallKind.HIGH || kind == CallKind.NORMAL;
    return (mayBeShed || !(queue instanceof AdaptiveLifoCoDelCallQueue)) && queue.offer(call);
  }

  /** A handler of this queue has taken a call (-1), or ended one (+1). */
  void countIdle(BlockingQueue<CallRunner> queue, int change) {
    for (int i = 0; idle != null && i < queues.size(); i++) {
      if (queues.get(i) == queue) {
        idle.addAndGet(i, change);
      }
    }
  }
}
