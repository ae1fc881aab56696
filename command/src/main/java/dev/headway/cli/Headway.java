package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code headway} command. */
@Command(
    name = "headway",
    description = "Disk I/O scheduling for Hadoop and HBase.",
    subcommands = {
      DoctorCommand.class,
      CalibrateCommand.class,
      DrainCommand.class,
      StatusCommand.class,
      TopCommand.class,
      ModeCommand.class,
      SetCommand.class,
      ThrottleCommand.class,
      ExplainCommand.class,
      RunCommand.class
    },
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpWidth = 100,
    versionProvider = Headway.Version.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Done.",
      "1:The run failed, or an operation in it did.",
      "2:The arguments are wrong.",
      "3:This machine lacks something, such as root, FUSE, memory, space or a package."
    },
    footer = {"%nExamples:", "  sudo headway doctor", "  sudo headway demo"})
public final class Headway {
  public static final int FAILED = 1;
  public static final int USAGE = 2;
  public static final int UNFIT_MACHINE = 3;

  private Headway() {}

  /** Runs a subcommand, and exits with its code. */
  public static void main(String[] arguments) throws IOException {
    Terminal.guard();
    System.exit(
        commandLine()
            .setOut(new PrintWriter(System.out, true, UTF_8))
            .setErr(new PrintWriter(System.err, true, UTF_8))
            .execute(arguments));
  }

  /** The whole command, with the lab's subcommands if the lab is on the class path. */
  public static CommandLine commandLine() {
    Lab lab = ServiceLoader.load(Lab.class).findFirst().orElseGet(MissingLab::new);
    CommandLine headway = new CommandLine(new Headway());
    lab.commands().forEach(headway::addSubcommand);
    return headway
        .setExpandAtFiles(false)
        // The terminal's guard would spell out the codes for colours.
        .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF))
        .setParameterExceptionHandler((e, arguments) -> wrongArguments(e))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> lab.isExiting() ? FAILED : failed(e, command.getErr()));
  }

  private static int wrongArguments(ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("headway: " + e.getMessage());
    UnmatchedArgumentException.printSuggestions(e, err);
    if (command.getParent() == null) {
      command.usage(err);
    } else {
      err.println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    }
    return USAGE;
  }

  private static int failed(Exception e, PrintWriter err) {
    if (e instanceof IOException || e instanceof IllegalArgumentException) {
      // The message of a FileSystemException is often only a path.
      err.println("headway: " + (e instanceof FileSystemException ? e : e.getMessage()));
    } else {
      e.printStackTrace(err);
    }
    if (e instanceof UnfitMachineException) {
      return UNFIT_MACHINE;
    }
    return e instanceof IllegalArgumentException ? USAGE : FAILED;
  }

  /** The version in the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"headway " + Headway.class.getPackage().getImplementationVersion()};
    }
  }
}
