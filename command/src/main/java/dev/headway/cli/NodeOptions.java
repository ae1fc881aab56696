package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.conf.ConfFolder;
import dev.headway.doctor.Clues;
import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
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
      description = "These DataNodes. Without it, all that the NameNode lists.")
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
    return names == null ? cluster.listed(nameNode, server) : cluster.named(names, server);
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
