package dev.headway.cli;

import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.StatusPages;
import dev.headway.rules.Explanations;
import dev.headway.status.DataNodeStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway explain}. */
@Command(
    name = "explain",
    description = "Say which rules and throttles apply to a tenant on the DataNodes, and why.",
    exitCodeList = {
      "0:Every node has answered.",
      "1:The NameNode did not answer, or no DataNode with Headway did.",
      "2:The arguments are wrong.",
      "3:Java 17 is missing.",
      "4:Some nodes are left out."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway explain application_1700_0042",
      "  headway explain etl-7 --user alice --queue root.etl --node dn7"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ExplainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "TENANT",
      description = "A name as top shows it, a job's id, user:NAME, queue:PATH or table:NAME.")
  private String tenant;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Its user, if the nodes do not know.")
  private String user = "";

  @Option(names = "--queue", paramLabel = "PATH", description = "Its queue, likewise.")
  private String queue = "";

  @Mixin private NodeOptions nodes;
  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    if (tenant.isBlank()) {
      throw new IllegalArgumentException("give a tenant, as in user:alice");
    }
    DataNodes cluster = nodes.cluster();
    List<Address> addresses = nodes.addresses(cluster, DataNodes.Server.WEB);
    Map<Address, DataNodeStatus> running;
    try (StatusPages pages = new StatusPages(cluster, addresses)) {
      running = pages.read().documents();
    }
    if (running.isEmpty()) {
      throw new IOException("no DataNode with Headway has answered: see headway status");
    }
    Explanations explanations = new Explanations(tenant, user, queue, running);
    List<String> lines = new ArrayList<>(explanations.lines());
    int missing = addresses.size() - running.size();
    if (missing > 0) {
      lines.add(
          missing + " of " + addresses.size() + " DataNodes are left out: see headway status.");
    }
    output.print(spec.commandLine().getOut(), explanations.json(), lines);
    return missing > 0 ? NodeOptions.SOME_NODES : 0;
  }
}
