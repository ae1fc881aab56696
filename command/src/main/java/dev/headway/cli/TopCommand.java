package dev.headway.cli;

import dev.headway.nodes.ClusterStatus;
import dev.headway.nodes.StatusPages;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway top}. */
@Command(
    name = "top",
    description = {
      "Watch the busiest disks, the priorities and the tenants, until Ctrl-C.",
      "Times are in ms, on the worst disk. PORT is the web port (9864)."
    },
    exitCodeList = {
      "0:On the last screen, Headway ran on every node.",
      "1:The NameNode did not answer, or no DataNode did.",
      "2:The arguments are wrong.",
      "3:Java 17 is missing.",
      "4:The last screen had a problem, as for headway status."
    },
    footer = {
      "%nExamples:",
      "  sudo -u hdfs headway top",
      "  headway top --node dn7,dn8 --interval 10s --count 6 > minute.txt"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopCommand implements Callable<Integer> {
  private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss");

  @Spec private CommandSpec spec;

  @Mixin private WatchOptions options;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Stop after this many screens.")
  private long count = Long.MAX_VALUE;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (count < 1) {
      throw new IllegalArgumentException("--count: give 1 or more");
    }
    PrintWriter out = spec.commandLine().getOut();
    try (StatusPages pages = options.open()) {
      ClusterStatus status = pages.read();
      if (!status.anyAnswered()) {
        show(out, status);
        return Headway.FAILED;
      }
      // The JVM ignores SIGPIPE, so a reader that has gone shows only as an error.
      for (long shown = 0; shown < count && !System.out.checkError(); shown++) {
        options.pause();
        status = pages.read().since(status);
        show(out, status);
      }
      return StatusCommand.exitCode(status);
    }
  }

  private void show(PrintWriter out, ClusterStatus status) throws IOException {
    List<String> lines = status.screen(options.rows());
    Terminal.clearScreen();
    out.print(LocalTime.now(ZoneId.systemDefault()).format(CLOCK) + "  ");
    lines.forEach(line -> out.println(Terminal.oneLine(line)));
    out.println();
    out.flush();
  }
}
