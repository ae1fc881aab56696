package dev.headway.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Stands in for a lab that is not installed: its commands say what to install. */
final class MissingLab implements Lab {
  @Override
  public List<CommandLine> commands() {
    return Stream.of("demo", "bench", "replay", "record", "cluster")
        .map(
            name ->
                new CommandLine(new MissingCommand(name))
                    .setCommandName(name)
                    .setUnmatchedOptionsArePositionalParams(true)
                    .setStopAtPositional(true))
        .toList();
  }

  @Override
  public boolean isExiting() {
    return false;
  }

  @Command(description = "Needs the package headway-lab, which is not installed.")
  private static final class MissingCommand implements Callable<Integer> {
    private final String name;

    @Parameters(hidden = true)
    private List<String> ignored = new ArrayList<>();

    MissingCommand(String name) {
      this.name = name;
    }

    @Override
    public Integer call() throws UnfitMachineException {
      throw new UnfitMachineException(
          name + " is a part of the lab: install the package headway-lab, or use the tarball");
    }
  }
}
