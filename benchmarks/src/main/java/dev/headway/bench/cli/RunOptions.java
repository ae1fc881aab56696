package dev.headway.bench.cli;

import dev.headway.bench.DriveKind;
import dev.headway.bench.Progress;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.Scenario;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that {@code demo} and {@code bench} share, and the run that they describe. */
final class RunOptions {
  @Option(
      names = "--hdd",
      paramLabel = "DIR",
      description =
          "Use the disk that holds DIR, inside a new subfolder that is removed again. While loading,"
              + " up to 80%% of its free space is reserved. Repeat it for more volumes. Without it,"
              + " a modelled drive is made, which needs root, FUSE and loop devices.")
  private List<Path> hdds = new ArrayList<>();

  @Option(
      names = "--raw-device",
      paramLabel = "PATH",
      description = "Where SG_IO goes for the one --hdd, when sysfs cannot tell.")
  private @Nullable Path rawDevice;

  @Option(
      names = "--ssd",
      paramLabel = "DIR",
      description = "A folder on an SSD, for scenarios that use one.")
  private @Nullable Path ssd;

  @Option(
      names = "--drive",
      paramLabel = "KIND",
      description =
          "The kind of modelled drive: sata (the default), sata-drain, no-cache, stripe or network.")
  private @Nullable String drive;

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description =
          "Run each arm N times, in alternating order, and give medians with their range.")
  @Nullable Integer repeats;

  @Option(names = "--arms", paramLabel = "ARM", split = ",", description = "Run only these arms.")
  private @Nullable List<String> arms;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "A Hadoop, HBase or Headway setting for the cluster. An arm's own ones win.")
  private Map<String, String> settings = new LinkedHashMap<>();

  /** Runs the scenario, prints its results and returns the exit code. */
  int run(
      CommandLine command, Scenario<?> scenario, List<String> defaultArms, boolean quick, Path out)
      throws IOException {
    if (arms != null && arms.isEmpty()) {
      throw new IllegalArgumentException("--arms needs at least one name, such as stock");
    }
    BenchOptions options =
        new BenchOptions(
            hdds,
            rawDevice,
            ssd,
            drive == null ? null : DriveKind.named(drive),
            repeats,
            arms == null ? defaultArms : arms,
            settings,
            quick,
            out);
    Results results = scenario.run(options, new Progress(command.getErr()));
    Path folder = out.toAbsolutePath().normalize();
    command.getOut().println("\n" + TextReport.render(results));
    command.getOut().println("Report: " + folder.resolve(OutputFolder.REPORT));
    if (results.errors() > 0) {
      throw new IOException(
          results.errors() + " operations failed: see the logs in " + folder.resolve("logs"));
    }
    return 0;
  }
}
