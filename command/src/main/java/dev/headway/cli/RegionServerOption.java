package dev.headway.cli;

import dev.headway.conf.ConfFolder;
import dev.headway.nodes.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which RegionServers {@code status} and {@code top} show beside the DataNodes. */
final class RegionServerOption {
  private static final int USUAL_PORT = 16_030;

  @Option(
      names = "--regionserver",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description =
          "These RegionServers too, at their web port (16030). Without it or any option that picks a"
              + " cluster, those in the file regionservers of HBase's settings.")
  private @Nullable List<String> names;

  /** {@code usualCluster} is whether no option has picked the DataNodes. */
  List<Address> addresses(boolean usualCluster) throws IOException {
    if (names != null) {
      return parse("--regionserver", names, USUAL_PORT);
    }
    Optional<Path> folder = ConfFolder.usualForHbase(System.getenv());
    return usualCluster && folder.isPresent() ? listedIn(folder.get()) : List.of();
  }

  /** The hosts that HBase's own scripts start. None if their web servers are off. */
  static List<Address> listedIn(Path folder) throws IOException {
    Path file = folder.resolve("regionservers");
    if (!Files.isReadable(file) || !Files.isReadable(folder.resolve("hbase-site.xml"))) {
      return List.of();
    }
    int port =
        ConfFolder.ofHbase(folder).hbase().getInt("hbase.regionserver.info.port", USUAL_PORT);
    return port > 0 ? parse(file.toString(), Address.hostsIn(file), port) : List.of();
  }

  private static List<Address> parse(String origin, List<String> hosts, int port) {
    return hosts.stream().map(host -> Address.parse(origin, host, port)).distinct().toList();
  }
}
