package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.nodes.DataNodes;
import dev.headway.nodes.Modes;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway mode}. */
@Command(
    name = "mode",
    description = {
      "Switch Headway on every DataNode at once, without editing files, or show the modes.",
      "It needs the HDFS superuser, and holds, also over restarts, until reset."
    },
    exitCodeList = {
      "0:Every node has answered, and has taken and stored the mode.",
      "1:The NameNode did not answer, or no DataNode has.",
      "2:The arguments are wrong.",
      "3:Java 17 is missing.",
      "4:Some nodes have, and the others are named."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway mode off",
      "  sudo -u hdfs headway mode observe --node dn7"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ModeCommand implements Callable<Integer> {
  private enum Order {
    ON,
    OBSERVE,
    OFF,
    RESET
  }

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "MODE",
      description =
          "on, observe (measure, and schedule nothing), off, or reset to go back to headway.mode.")
  private @Nullable String mode;

  @Mixin private NodeOptions nodes;

  @Mixin private JsonOption output;

  @Override
  public Integer call() throws IOException {
    String[] order =
        mode == null
            ? new String[0]
            : new String[] {
              Values.choice(Order.class, "mode", mode).name().toLowerCase(Locale.ROOT)
            };
    DataNodes cluster = nodes.cluster();
    Modes modes = Modes.call(cluster, nodes.addresses(cluster, DataNodes.Server.RPC), order);
    output.print(spec.commandLine().getOut(), modes.json(), modes.lines());
    nodes.doubt().ifPresent(why -> spec.commandLine().getErr().println("headway: " + why));
    if (!modes.anyAnswered()) {
      return Headway.FAILED;
    }
    return modes.failures() > 0 || modes.anyUnstored() || nodes.doubt().isPresent()
        ? NodeOptions.SOME_NODES
        : 0;
  }
}
