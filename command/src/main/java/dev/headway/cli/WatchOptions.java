package dev.headway.cli;

import dev.headway.nodes.Address;
import dev.headway.nodes.ClusterStatus;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.StatusPages;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code status} and {@code top} have in common. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WatchOptions {
  private static final int MOST_ROWS = 100_000;

  @Mixin private NodeOptions nodes;

  @Mixin private RegionServerOption regionServers;

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "TIME",
      defaultValue = "2s",
      converter = NodeOptions.Time.class,
      description = "The time over which rates and shares are taken (${DEFAULT-VALUE}).")
  private Duration interval;

  @Option(
      names = "--rows",
      paramLabel = "N",
      defaultValue = "10",
      description = "How many of the busiest disks and tenants to show (${DEFAULT-VALUE}).")
  private int rows;

  StatusPages open() throws IOException {
    if (rows < 1 || rows > MOST_ROWS) {
      throw new IllegalArgumentException("--rows: give a number from 1 to " + MOST_ROWS);
    }
    List<Address> servers = regionServers.addresses(nodes.isUsualCluster());
    DataNodes cluster = nodes.cluster();
    List<Address> addresses = nodes.addresses(cluster, DataNodes.Server.WEB);
    return new StatusPages(cluster, addresses, servers, nodes.doubt());
  }

  int rows() {
    return rows;
  }

  /** Waits for the interval, and gives a new reading with its rates. */
  ClusterStatus next(StatusPages pages, ClusterStatus last)
      throws IOException, InterruptedException {
    Duration waited = last.anyRunning() ? pages.sinceLastAnswer() : Duration.ZERO;
    Thread.sleep(Math.max(0, interval.minus(waited).toMillis()));
    return pages.read().since(last);
  }
}
