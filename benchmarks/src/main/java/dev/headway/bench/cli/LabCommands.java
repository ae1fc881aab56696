package dev.headway.bench.cli;

import dev.headway.bench.Teardown;
import dev.headway.cli.Lab;
import java.util.List;
import picocli.CommandLine;

/** The subcommands that the lab adds to {@code headway}. */
public final class LabCommands implements Lab {
  @Override
  public List<CommandLine> commands() {
    return List.of(
        new CommandLine(new DemoCommand()),
        new CommandLine(new BenchCommand()),
        new CommandLine(new ReplayCommand()),
        new CommandLine(new RecordCommand()),
        new CommandLine(new ClusterCommand()));
  }

  @Override
  public boolean isExiting() {
    return Teardown.exiting();
  }
}
