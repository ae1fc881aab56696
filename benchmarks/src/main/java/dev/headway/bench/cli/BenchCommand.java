package dev.headway.bench.cli;

import dev.headway.bench.harness.Scenario;
import dev.headway.bench.interference.InterferenceScenario;
import dev.headway.bench.outside.OutsideScenario;
import dev.headway.bench.parity.ParityScenario;
import dev.headway.bench.scans.ScansScenario;
import dev.headway.bench.scenarios.Scenarios;
import dev.headway.bench.sync.SyncScenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway bench}. */
@Command(
    name = "bench",
    description = "Run a benchmark on a local cluster, and write report.html and result.json.",
    modelTransformer = BenchCommand.ScenarioHelp.class,
    footer = {
      "%nExamples:",
      "  sudo headway bench priority --quick --out out/priority",
      "  sudo headway bench interference --quick --job terasort --out out/terasort",
      "  sudo headway bench shares --quick --arms headway-rll --out out/shares",
      "  headway bench priority --hdd /data/1 --arms idle,stock,plain --out out/disk"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BenchCommand implements Callable<Integer> {
  private static final Map<String, Function<List<String>, Scenario<?>>> WITH_ROWS =
      Map.of(
          "parity",
          ParityScenario::new,
          "outside",
          OutsideScenario::new,
          "scans",
          ScansScenario::new);

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "One of those below.")
  private String scenario;

  @Mixin private RunOptions options;

  @Option(names = "--quick", description = "The main arms only, for at most about a minute each.")
  private boolean quick;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where results go. An earlier run's files there are replaced, and no others.")
  private Path out;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "For sync: replay this block trace's writes, in any format that replay reads.")
  private @Nullable Path trace;

  @Option(
      names = "--drives",
      paramLabel = "N",
      description = "For sync: how many modelled hard disks to make, from 1 to 4 (1).")
  private @Nullable Integer drives;

  @Option(
      names = "--rows",
      paramLabel = "ROW",
      split = ",",
      description = "For parity, outside and scans: run only these rows, of those listed below.")
  private @Nullable List<String> rows;

  @ArgGroup(exclusive = false, validate = false, heading = "%nFor interference:%n")
  private @Nullable InterferenceOptions interference;

  @Override
  public Integer call() throws IOException {
    return options.run(spec.commandLine(), chosen(), List.of(), quick, out);
  }

  private Scenario<?> chosen() throws IOException {
    Scenario<?> named = Scenarios.named(scenario);
    if (interference != null && !(named instanceof InterferenceScenario)) {
      throw new IllegalArgumentException(
          "only the scenario interference takes --job and the options listed with it in --help");
    }
    Function<List<String>, Scenario<?>> withRows = WITH_ROWS.get(named.name());
    if (rows != null && withRows == null) {
      throw new IllegalArgumentException(
          "only the scenarios parity, outside and scans take --rows");
    }
    if (rows != null && rows.isEmpty()) {
      throw new IllegalArgumentException("--rows needs at least one name");
    }
    if (named instanceof SyncScenario) {
      return new SyncScenario(trace, drives == null ? 1 : drives);
    }
    if (trace != null || drives != null) {
      throw new IllegalArgumentException("only the scenario sync takes --trace and --drives");
    }
    if (named instanceof InterferenceScenario) {
      return Objects.requireNonNullElseGet(interference, InterferenceOptions::new).scenario(quick);
    }
    return rows == null || withRows == null ? named : withRows.apply(rows);
  }

  /** Puts each scenario and its arms before the examples. */
  static final class ScenarioHelp implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      List<String> footer = new ArrayList<>();
      for (Scenario<?> scenario : Scenarios.ALL) {
        footer.add("%nScenario " + scenario.name() + ", and its arms:");
        scenario.help().forEach(line -> footer.add("  " + line.replace("%", "%%")));
      }
      footer.addAll(List.of(command.usageMessage().footer()));
      command.usageMessage().footer(footer.toArray(String[]::new));
      return command;
    }
  }
}
