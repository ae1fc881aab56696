package dev.headway.bench.cli;

import dev.headway.bench.priority.PriorityScenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway demo}. */
@Command(
    name = "demo",
    description = {
      "Compare HBase reads on an idle disk, on stock and with Headway, in about 5 minutes.",
      "It is short for: bench priority --quick --arms idle,stock,headway"
    },
    footer = {"%nExamples:", "  sudo headway demo", "  headway demo --hdd /data/1"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private RunOptions options;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      defaultValue = "out/demo",
      description = "Where results go (${DEFAULT-VALUE}).")
  private Path out;

  @Override
  public Integer call() throws IOException {
    return options.run(
        spec.commandLine(), new PriorityScenario(), List.of("idle", "stock", "headway"), true, out);
  }
}
