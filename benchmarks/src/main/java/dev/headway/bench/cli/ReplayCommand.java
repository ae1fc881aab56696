package dev.headway.bench.cli;

import dev.headway.bench.DriveKind;
import dev.headway.bench.Progress;
import dev.headway.bench.replay.Replay;
import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.trace.Units;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway replay}. */
@Command(
    name = "replay",
    description =
        "Run a block trace through Headway's scheduler and others on a modelled drive, and write"
            + " report.html and result.json.",
    exitCodeList = {
      "0:Done.",
      "1:The results, or the trace's temporary copy, could not be written.",
      "2:The arguments are wrong, or the trace is unreadable.",
      "3:The drive's model cannot be loaded on this machine."
    },
    footer = {
      "%nExamples:",
      "  sudo blktrace -d /dev/sdb -w 60 && headway replay sdb.blktrace.* --out out/sdb",
      "  headway replay hm_0.csv.gz --policies noop,cfq,bid --out out/hm"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReplayCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "TRACE",
      arity = "1..*",
      description =
          "Text from blkparse, ftrace or biosnoop, binary blktrace, CSV (MSR Cambridge, SPC,"
              + " Alibaba, Tencent, SYSTOR, or with a header) or DiskSim ASCII, also in gzip or"
              + " bzip2. Several files make one trace, and - is standard input.")
  private List<Path> traces;

  @Option(
      names = "--policies",
      paramLabel = "POLICY",
      split = ",",
      completionCandidates = Labels.class,
      description = "Run only these, of ${COMPLETION-CANDIDATES}.")
  private @Nullable List<String> policies;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      description = "Keep one device of the trace, such as 8,16. Otherwise all share the drive.")
  private @Nullable String device;

  @Option(
      names = "--time-unit",
      paramLabel = "UNIT",
      description = "The unit of the times in CSV or DiskSim rows: s, ms, us, 100ns or ns.")
  private @Nullable String timeUnit;

  @Option(
      names = "--offset-unit",
      paramLabel = "UNIT",
      description = "The unit of their offsets or LBAs: bytes, sectors (512 bytes), kib or 4kib.")
  private @Nullable String offsetUnit;

  @Option(
      names = "--size-unit",
      paramLabel = "UNIT",
      description = "The unit of their sizes, likewise.")
  private @Nullable String sizeUnit;

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "The queue holds N reads and N writes (${DEFAULT-VALUE}).")
  private int queue = Replay.QUEUE_REQUESTS;

  @Option(
      names = "--drive",
      paramLabel = "KIND",
      description =
          "The kind of drive: sata (the default), sata-drain, no-cache, stripe or network.")
  private String drive = DriveKind.SATA.toString();

  @Option(
      names = "--capacity",
      paramLabel = "GIB",
      description =
          "The drive's size, which a full seek spans (64, or as much as the trace needs).")
  private @Nullable Integer capacityGib;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where results go. An earlier run's files there are replaced, and no others.")
  private Path out;

  @Override
  public Integer call() throws IOException {
    List<Policies> chosen =
        policies == null ? List.of(Policies.values()) : Policies.named(policies);
    Units units = Units.named(timeUnit, offsetUnit, sizeUnit);
    Results results =
        new Replay(traces, chosen, device, units, queue, DriveKind.named(drive), capacityGib, out)
            .run(new Progress(spec.commandLine().getErr()));
    PrintWriter terminal = spec.commandLine().getOut();
    terminal.println("\n" + TextReport.render(results));
    terminal.println("Report: " + out.toAbsolutePath().normalize().resolve(OutputFolder.REPORT));
    return 0;
  }

  /** The policies' names, for the help. */
  static final class Labels implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Policies.values()).map(Policies::label).iterator();
    }
  }
}
