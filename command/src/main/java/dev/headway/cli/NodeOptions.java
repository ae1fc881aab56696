package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.conf.ConfFolder;
import dev.headway.doctor.Clues;
import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.NameNodeAwayException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Which DataNodes a command is for. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class NodeOptions {
  /** The exit code when some nodes answered well and others did not. */
  static final int SOME_NODES = 4;

  @Option(
      names = "--node",
      paramLabel = "HOST[:PORT]",
      split = ",",
      description =
          "These DataNodes, by any of their ports. Without it, all that the NameNode lists.")
  private @Nullable List<String> names;

  @Option(
      names = "--namenode",
      paramLabel = "URI",
      description = "The NameNode to ask, as in hdfs://HOST:PORT. Without it, fs.defaultFS.")
  private @Nullable URI nameNode;

  @Mixin private ConfOption conf;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "5s",
      converter = Time.class,
      description = "How long a node may stay silent (${DEFAULT-VALUE}).")
  private Duration timeout;

  private Optional<String> doubt = Optional.empty();

  DataNodes cluster() {
    if (names != null && nameNode != null) {
      throw new IllegalArgumentException("give --node or --namenode, but not both");
    }
    return new DataNodes(
        names == null && nameNode == null
            ? conf.folder().hdfs()
            : conf.find().map(ConfFolder::hdfs).orElseGet(HdfsConfiguration::new),
        timeout);
  }

  /**
   * Whether no option picks the nodes, so that this machine's other settings are of their cluster.
   */
  boolean isUsualCluster() {
    return names == null && nameNode == null && conf.origin() != Clues.Origin.OPTION;
  }

  List<Address> addresses(DataNodes cluster, DataNodes.Server server) throws IOException {
    if (names != null && names.isEmpty()) {
      throw new IllegalArgumentException("--node needs at least one host");
    }
    if (names != null) {
      return cluster.named("--node", names, server);
    }
    try {
      return cluster.listed(nameNode, server);
    } catch (NameNodeAwayException away) {
      if (nameNode != null) {
        throw away;
      }
      Path file = conf.folder().path().resolve("workers");
      List<String> hosts = Files.isReadable(file) ? Address.hostsIn(file) : List.of();
      // Hadoop ships the file with this one line.
      if (hosts.stream().allMatch("localhost"::equals)) {
        throw away;
      }
      doubt =
          Optional.of(
              away.fact
                  + ", so only the nodes in "
                  + file
                  + " were asked: give others with --node");
      return cluster.named(file.toString(), hosts, server);
    }
  }

  /** Why the addresses may not be all that were meant. */
  Optional<String> doubt() {
    return doubt;
  }

  /** A time as in the settings. A bare number is seconds, as it is for top and iostat. */
  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return Values.time(text.matches("[\\d.]+") ? text + "s" : text, "100ms", "60m");
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
