package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.nodes.ClusterStatus;
import dev.headway.nodes.Sort;
import dev.headway.nodes.StatusPages;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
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
      "Watch the busiest disks, the priorities and the tenants.",
      "Keys: q quits, Tab changes the view, s the order, and the arrows scroll.",
      "Rates are in MB/s, and times are the p99 in ms, on the worst disk."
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
      description = "Print this many screens as plain text, as where there is no terminal.")
  private long count = Long.MAX_VALUE;

  @Option(
      names = "--sort",
      paramLabel = "COLUMN",
      defaultValue = "share",
      description = "share, read, write, wait, service or name (${DEFAULT-VALUE}).")
  private String column;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (count < 1) {
      throw new IllegalArgumentException("--count: give 1 or more");
    }
    Sort sort = Values.choice(Sort.class, "column", column);
    try (StatusPages pages = options.open()) {
      ClusterStatus status = pages.read();
      if (!status.anyAnswered()) {
        print(status, sort);
        return Headway.FAILED;
      }
      Optional<LiveTop> live = count == Long.MAX_VALUE ? LiveTop.open(sort) : Optional.empty();
      if (live.isPresent()) {
        try (LiveTop top = live.get()) {
          return StatusCommand.exitCode(top.show(status, last -> () -> options.next(pages, last)));
        }
      }
      // The JVM ignores SIGPIPE, so a reader that has gone shows only as an error.
      for (long shown = 0; shown < count && !System.out.checkError(); shown++) {
        status = options.next(pages, status);
        print(status, sort);
      }
      return StatusCommand.exitCode(status);
    }
  }

  static LocalTime now() {
    return LocalTime.now(ZoneId.systemDefault());
  }

  static String stamped(LocalTime time, String headline) {
    return time.format(CLOCK) + "  " + headline;
  }

  private void print(ClusterStatus status, Sort sort) {
    PrintWriter out = spec.commandLine().getOut();
    out.print(stamped(now(), ""));
    status.plain(options.rows(), sort).forEach(line -> out.println(Terminal.oneLine(line)));
    out.println();
    out.flush();
  }
}
