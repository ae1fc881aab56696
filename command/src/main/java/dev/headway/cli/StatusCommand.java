package dev.headway.cli;

import dev.headway.nodes.ClusterStatus;
import dev.headway.nodes.Screen;
import dev.headway.nodes.StatusPages;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway status}. */
@Command(
    name = "status",
    description = {
      "Show who uses the DataNodes' disks, the read paths, fallbacks, settings and problems.",
      "One node is shown disk by disk, several are summed, and more than --rows get one screen."
    },
    exitCodeList = {
      "0:Headway runs on every node, in whatever mode.",
      "1:The NameNode did not answer, or no DataNode did.",
      "2:The arguments are wrong.",
      "3:Java 17 is missing.",
      "4:A node lacks the agent, is away, or has a problem, such as a bad setting."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway status",
      "  headway status --node dn7 --interval 10s --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private WatchOptions options;

  @Mixin private JsonOption output;

  @Option(names = "--all", description = "Give the whole report, however many nodes there are.")
  private boolean all;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (StatusPages pages = options.open()) {
      ClusterStatus status = pages.read();
      if (status.anyRunning()) {
        status = options.next(pages, status);
      }
      print(status);
      return exitCode(status);
    }
  }

  private void print(ClusterStatus status) throws IOException {
    boolean whole = all || status.size() <= options.rows();
    output.print(
        spec.commandLine().getOut(),
        status::json,
        () -> whole ? status.report(options.rows()) : Screen.summary(status));
  }

  static int exitCode(ClusterStatus status) {
    if (!status.anyAnswered()) {
      return Headway.FAILED;
    }
    return status.hasProblems() ? NodeOptions.SOME_NODES : 0;
  }
}
