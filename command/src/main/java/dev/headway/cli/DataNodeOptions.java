package dev.headway.cli;

import dev.headway.doctor.Clues;
import dev.headway.doctor.DrainTarget;
import dev.headway.doctor.Host;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How the commands that work on this machine's DataNode are told of it. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DataNodeOptions {
  @Mixin private ConfOption conf;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description =
          "A setting or variable that the DataNode had, and that its files lack: such as user.name,"
              + " env.NAME, user.dir or dfs.datanode.data.dir.")
  private Map<String, String> definitions = new LinkedHashMap<>();

  Clues clues() {
    return new Clues(conf.find().orElse(null), conf.origin(), definitions);
  }

  /** The stopped DataNode. A refusal may quote what any user has named a folder. */
  DrainTarget stopped() throws IOException {
    try {
      return DrainTarget.find(Host.local(), clues());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(Terminal.oneLine(String.valueOf(e.getMessage())), e);
    }
  }
}
