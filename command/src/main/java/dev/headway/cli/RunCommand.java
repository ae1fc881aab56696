package dev.headway.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The help and the completion of {@code headway run}. The launcher hands the command itself to the
 * supervisor, which starts at once and can pass on signals, and comes here only if that is missing.
 */
@Command(
    name = "run",
    description = {
      "Run a program, such as a backup, so that it gives way on this machine's disks.",
      "It and its children run in I/O class IDLE, and get their class back for a fifth of the time"
          + " when they are held up. It needs neither root nor a DataNode."
    },
    exitCodeList = {
      "0:The command succeeded.",
      "1:The command failed. Any code of its own is passed on, and so is a signal that ends it.",
      "2:The arguments are wrong.",
      "3:This installation has no supervisor for this processor.",
      "126:The command cannot be run.",
      "127:The command was not found."
    },
    footer = {
      "%nExample:",
      "  headway run --tenant backup -- tar -cf /mnt/nas/logs.tar /data/1/logs"
    })
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--tenant",
      required = true,
      paramLabel = "NAME",
      description = "Whose work it is, in up to 128 characters. It becomes HEADWAY_TENANT.")
  private String tenant = "";

  @Option(
      names = "--priority",
      paramLabel = "PRIORITY",
      description =
          "Of its HDFS I/O: high, normal or low. The default is HEADWAY_PRIORITY, or low.")
  private String priority = "";

  @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "After --, with its arguments.")
  private List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws UnfitMachineException {
    throw new UnfitMachineException(
        "libexec/supervisor has no program for this processor: install the package again, or build"
            + " Headway on this machine");
  }
}
