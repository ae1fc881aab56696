package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.hbase.internal.CallOrder.Ticket;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.ipc.CallRunner;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.LeaseException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos.ScanRequest;
import org.jspecify.annotations.Nullable;

/** One call to a RegionServer's default handlers: what kind it is, and how long it may be held. */
final class QueuedCall {
  private static final String SERVICES = "regionserver.RSRpcServices";
  private static final Hidden ON_RUNNER = new Hidden("ipc.CallRunner", "headway$call");
  private static final Hidden SCANNERS = new Hidden(SERVICES, "scanners");
  private static final Hidden CALLBACK =
      new Hidden(SERVICES + "$RegionScannerHolder", "shippedCallback");
  private static final Hidden SCANNER =
      new Hidden(SERVICES + "$RegionScannerShippedCallBack", "shipper");

  /** By the scanner's class, whose name depends on the release. */
  private static final ClassValue<Hidden> READER =
      new ClassValue<Hidden>() {
        @Override
        protected Hidden computeValue(Class<?> type) {
          return new Hidden(type, Regions.FIELD);
        }
      };

  final CallRunner runner;
  final HandlerPool pool;
  final Ticket<QueuedCall> ticket;
  final long arrivedNanos = System.nanoTime();
  private final Pools server;

  /** Null unless it reads. */
  private final @Nullable Priority priority;

  private final @Nullable String scannerName;
  private long startedNanos;

  QueuedCall(CallRunner runner, HandlerPool pool, Pools server) {
    this.runner = runner;
    this.pool = pool;
    this.server = server;
    RpcCall call = runner.getRpcCall();
    ScanRequest scan =
        call.getParam() instanceof ScanRequest ? (ScanRequest) call.getParam() : null;
    scannerName = scan != null && scan.hasScannerId() ? Long.toString(scan.getScannerId()) : null;
    Reader reader = scan != null && asksForRows(scan) ? readerOf(server.host, scannerName) : null;
    Mark mark = reader != null ? reader.mark : CallMarks.of(call, server.host);
    CallKind kind = CallKind.NORMAL;
    if (mark == null) {
      priority = null;
    } else {
      priority = reader != null ? reader.presentPriority() : mark.priority();
      kind =
          reader != null && reader.hasReadMuch()
              ? CallKind.BULK
              : CallKind.of(priority, scan != null);
    }
    ticket = new Ticket<>(this, kind, mark == null ? "" : mark.tenant());
  }

  static @Nullable QueuedCall on(CallRunner runner) {
    return (QueuedCall) ON_RUNNER.of(runner);
  }

  /** From now on the executor's patches let it pass, and the handler's report it. */
  void attach() {
    ON_RUNNER.set(runner, this);
  }

  void detach() {
    ON_RUNNER.set(runner, null);
  }

  /**
   * Returns how long it may be held: half of what its client and its scanner allow. The scanner's
   * lease starts afresh, as its client may have used up most of it.
   */
  long beginWait() {
    if (scannerName != null) {
      try {
        server.host.getLeaseManager().renewLease(scannerName);
      } catch (LeaseException forTheHandlerToReport) {
        return 0;
      }
    }
    int timeoutMillis = runner.getRpcCall().getTimeout();
    int millis =
        timeoutMillis > 0 ? Math.min(timeoutMillis, server.leaseMillis) : server.leaseMillis;
    return TimeUnit.MILLISECONDS.toNanos(millis) / 2;
  }

  void started() {
    startedNanos = System.nanoTime();
  }

  void ended() {
    if (priority != null) {
      server.state.counts.called(
          priority, startedNanos - arrivedNanos, System.nanoTime() - arrivedNanos);
    }
  }

  /** To close a scanner or renew its lease needs no disk. */
  private static boolean asksForRows(ScanRequest scan) {
    return !scan.getRenew()
        && (scan.hasNumberOfRows() ? scan.getNumberOfRows() > 0 : !scan.getCloseScanner());
  }

  /** It asks the region's own scanner, which a coprocessor may have wrapped. */
  private static @Nullable Reader readerOf(HRegionServer host, @Nullable String scannerName) {
    Map<?, ?> open = (Map<?, ?>) SCANNERS.of(host.getRSRpcServices());
    Object scanner =
        scannerName == null || open == null ? null : SCANNER.of(CALLBACK.of(open.get(scannerName)));
    return scanner == null ? null : (Reader) READER.get(scanner.getClass()).of(scanner);
  }
}
