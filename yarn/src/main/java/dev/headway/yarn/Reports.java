package dev.headway.yarn;

import dev.headway.jobs.Identity;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * Asks the ResourceManager for jobs' queues and names, which it tells any user whatever the job's
 * ACL. A container knows neither, but for what its own user has written. For one thread at a time.
 */
final class Reports {
  private static final int PATIENCE_MILLIS = 5000;
  private static final int RETRY_MILLIS = 500;

  private final YarnConfiguration conf;
  private @Nullable ApplicationClientProtocol connected;

  Reports(Configuration given) {
    // A client would try for a quarter of an hour. We ask again later instead.
    conf = new YarnConfiguration(given);
    conf.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, RETRY_MILLIS);
    conf.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, RETRY_MILLIS);
    conf.setInt(YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS, HAUtil.getRMHAIds(conf).size());
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
    conf.setInt(CommonConfigurationKeys.IPC_CLIENT_RPC_TIMEOUT_KEY, PATIENCE_MILLIS);
  }

  /** The job with its present queue and name. */
  Identity complete(Identity job) throws IOException {
    ApplicationClientProtocol manager = connected;
    if (manager == null) {
      manager = ClientRMProxy.createRMProxy(conf, ApplicationClientProtocol.class);
      connected = manager;
    }
    try {
      ApplicationReport report =
          manager
              .getApplicationReport(
                  GetApplicationReportRequest.newInstance(ApplicationId.fromString(job.job())))
              .getApplicationReport();
      return job.reported(
          QueuePaths.of(Objects.toString(report.getQueue(), ""), manager),
          Objects.toString(report.getName(), ""));
    } catch (YarnException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
