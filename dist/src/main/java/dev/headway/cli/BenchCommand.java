package dev.headway.cli;

import dev.headway.bench.priority.PriorityScenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway bench}. */
@Command(
    name = "bench",
    description = "Run a benchmark on a local cluster, and write report.html and result.json.",
    footer = {
      "%nThe arms of priority:",
      "  idle, bulk-alone, stock, ioprio, sgio-only, untagged, plain, headway",
      "and, when named or without --quick:",
      "  idle-poisson, stock-poisson, headway-poisson      random arrivals",
      "  idle-25, idle-50, idle-100,",
      "  headway-25, headway-50, headway-100               more reads a second",
      "  stock-puts, headway-puts                          puts in place of reads",
      "  stock-zipfian, headway-zipfian                    reads from the page cache",
      "%nExamples:",
      "  sudo headway bench priority --quick --out out/priority",
      "  headway bench priority --hdd /data/1 --arms idle,stock,plain --out out/disk"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BenchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      description = "priority: HBase Gets beside bulk HDFS readers and writers.")
  private String scenario;

  @Mixin private RunOptions options;

  @Option(names = "--quick", description = "About a minute an arm. A full run takes about 45.")
  private boolean quick;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where results go. An earlier run's files there are replaced, and no others.")
  private Path out;

  @Override
  public Integer call() throws IOException {
    if (!scenario.strip().equalsIgnoreCase(PriorityScenario.NAME)) {
      throw new IllegalArgumentException(
          "there is no scenario '" + scenario + "': use " + PriorityScenario.NAME);
    }
    return options.run(spec.commandLine(), List.of(), quick, out);
  }
}
