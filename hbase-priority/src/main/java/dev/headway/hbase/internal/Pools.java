package dev.headway.hbase.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.jspecify.annotations.Nullable;

/** The pools of one RegionServer's default executor, by the suffix of their handlers' names. */
final class Pools {
  static final String WHOLE = "";
  static final String WRITE = ".write";
  static final String READ = ".read";
  static final String SCAN = ".scan";

  final HRegionServer host;
  final Server state;
  final int leaseMillis;
  final Map<String, HandlerPool> bySuffix = new ConcurrentHashMap<>();

  Pools(HRegionServer host) {
    Configuration conf = host.getConfiguration();
    this.host = host;
    this.state = Server.of(conf);
    this.leaseMillis =
        conf.getInt(
            HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD,
            HConstants.DEFAULT_HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD);
  }

  /** The pool that HBase will give a request to; null if its handlers have not started. */
  @Nullable HandlerPool serving(@Nullable Object request) {
    HandlerPool whole = bySuffix.get(WHOLE);
    if (whole != null) {
      return whole;
    }
    boolean scans = request instanceof ClientProtos.ScanRequest && bySuffix.containsKey(SCAN);
    return bySuffix.get(writes(request) ? WRITE : scans ? SCAN : READ);
  }

  private static boolean writes(@Nullable Object request) {
    if (request instanceof ClientProtos.MultiRequest) {
      for (ClientProtos.RegionAction inRegion :
          ((ClientProtos.MultiRequest) request).getRegionActionList()) {
        for (ClientProtos.Action action : inRegion.getActionList()) {
          if (action.hasMutation()) {
            return true;
          }
        }
      }
    }
    return request instanceof ClientProtos.MutateRequest;
  }
}
