package dev.headway.hbase.internal;

import dev.headway.policy.PolicyWatch;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a RegionServer to the cluster's policy. It needs no copy, as it cannot start without HDFS.
 */
final class ServerPolicy {
  private static final Logger LOG = LoggerFactory.getLogger("dev.headway.hbase");

  /** How long the start waits, so that no region is served under the files' ACLs instead. */
  private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);

  private Optional<PolicyWatch> watch = Optional.empty();
  private Optional<String> badSetting = Optional.empty();

  ServerPolicy(RegionServerServices services, Server server) {
    try {
      watch =
          PolicyWatch.start(services.getConfiguration(), server::adopt, services::isStopped, LOG);
      watch.ifPresent(each -> each.lookNow(FIRST_PATIENCE));
    } catch (IllegalArgumentException e) {
      badSetting =
          Optional.of("it follows no policy until it is mended and restarted: " + e.getMessage());
      LOG.warn("Headway on this server: {}.", badSetting.get());
    }
  }

  Optional<String> problem() {
    return badSetting.isPresent() ? badSetting : watch.flatMap(PolicyWatch::problem);
  }

  Optional<String> away() {
    return watch.flatMap(PolicyWatch::away);
  }
}
