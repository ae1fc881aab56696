package dev.headway.hbase.internal;

import dev.headway.client.internal.Notices;
import dev.headway.hbase.internal.CallOrder.Ticket;
import dev.headway.threads.DaemonThreads;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.ipc.CallRunner;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link CallOrder} in front of the handlers that serve one kind of request: all of the
 * default executor's, or those for writes, reads or scans. No thread waits here. A held call goes
 * on to HBase from the handler whose call ended, or from a timer.
 */
final class HandlerPool {
  private static final long TICK_MILLIS = 20;
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  final StockQueues queues;
  private final Server server;
  private final CallOrder<QueuedCall> order;
  private boolean ticking;
  private volatile boolean broken;

  HandlerPool(StockQueues queues, Server server) {
    this.queues = queues;
    this.server = server;
    this.order = new CallOrder<>(queues.handlers, System.nanoTime());
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, new DaemonThreads("headway-call-queue"));
    timer.setKeepAliveTime(1, TimeUnit.MINUTES);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  boolean isOn() {
    return !broken && queues.canBeOrdered() && server.policy().ordersCalls;
  }

  /**
   * Sends a call on or holds it. Returns false if there is no room, as HBase's queues do.
   *
   * @param queueLimit HBase's limit on the length of one queue
   */
  boolean offer(QueuedCall call, int queueLimit) {
    boolean plain;
    synchronized (this) {
      if (!order.tryStart(call.ticket, call.arrivedNanos)) {
        return hold(call, (long) queueLimit * queues.count());
      }
      plain = order.isPlain(call.arrivedNanos);
    }
    boolean sent = false;
    try {
      sent = plain ? queues.dispatch(call.runner) : queues.send(call.runner, queueLimit);
      return sent;
    } finally {
      if (!sent) {
        finished(call, null);
      }
    }
  }

  /** Each kind has a limit of its own, so that a flood of one gets no other refused. */
  private boolean hold(QueuedCall call, long mostHeld) {
    if (order.held(call.ticket.kind) >= mostHeld) {
      return false;
    }
    long patienceNanos = call.beginWait();
    keepTicking();
    order.hold(call.ticket, patienceNanos, call.arrivedNanos);
    server.counts.heldCalls.increment();
    return true;
  }

  /**
   * A call has run, or been dropped.
   *
   * @param ownQueue that of this thread, if it is a handler that is about to look for work
   */
  void finished(QueuedCall call, @Nullable BlockingQueue<CallRunner> ownQueue) {
    synchronized (this) {
      order.finish(call.ticket);
      if (order.held() == 0) {
        return;
      }
    }
    release(ownQueue);
  }

  synchronized int held() {
    return order.held();
  }

  private void release(@Nullable BlockingQueue<CallRunner> ownQueue) {
    BlockingQueue<CallRunner> free = ownQueue;
    for (Ticket<QueuedCall> next = next(); next != null; next = next()) {
      CallRunner runner = next.call.runner;
      if (free != null && StockQueues.handOver(runner, next.kind, free)) {
        free = null;
      } else if (!queues.send(runner, Integer.MAX_VALUE)) {
        synchronized (this) {
          order.finish(next);
        }
        // HBase's own queue is full too. This tells the client to try again.
        next.call.detach();
        runner.drop();
      }
    }
  }

  private synchronized @Nullable Ticket<QueuedCall> next() {
    if (isOn()) {
      try {
        return order.next(System.nanoTime());
      } catch (RuntimeException fault) {
        fail(fault);
      }
    }
    return order.any();
  }

  /** From now on calls go as on stock, and those that are held follow at the next tick. */
  void fail(RuntimeException fault) {
    broken = true;
    server.counts.queueFaults.increment();
    Notices.once("the order of calls is off until a restart, after a fault: " + fault);
  }

  private void keepTicking() {
    if (!ticking) {
      TIMER.schedule(this::tick, TICK_MILLIS, TimeUnit.MILLISECONDS);
      ticking = true;
    }
  }

  private void tick() {
    try {
      release(null);
    } catch (RuntimeException fault) {
      fail(fault);
    } finally {
      synchronized (this) {
        ticking = false;
        if (order.held() > 0) {
          keepTicking();
        }
      }
    }
  }
}
