package dev.headway.cli;

import java.util.List;
import picocli.CommandLine;

/** What the package {@code headway-lab} adds to the command, which finds it as a service. */
public interface Lab {
  /** New instances of its subcommands. */
  List<CommandLine> commands();

  /** Whether it is taking things down, as after Ctrl-C, so that failures are only an echo. */
  boolean isExiting();
}
