package dev.headway.bench.cli;

import dev.headway.bench.Progress;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.record.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code headway record}. */
@Command(
    name = "record",
    description = {
      "Record block traces of real MapReduce jobs on stock Hadoop, for headway replay.",
      "It starts a local cluster, needs root, and writes JOB.blkparse.gz and JOB.json for each job."
    },
    exitCodeList = {
      "0:Done.",
      "1:A job or the tracing failed. The traces before it are kept.",
      "2:The arguments are wrong.",
      "3:This machine lacks something, such as root or memory."
    },
    footer = {
      "%nExamples:",
      "  sudo headway record --out out/traces",
      "  sudo headway record --jobs sort,terasort --size 4096 --hdd /data/1 --out out/disk"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RecordCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--jobs",
      paramLabel = "JOB",
      split = ",",
      description =
          "Only these of grep, wordcount, wordstandarddeviation, randomtextwriter, sort and terasort.")
  private @Nullable List<String> jobs;

  @Option(
      names = "--size",
      paramLabel = "MIB",
      defaultValue = "256",
      description = "Each job's data (${DEFAULT-VALUE}). The disk needs six times as much room.")
  private int sizeMib;

  @Option(
      names = "--tasks",
      paramLabel = "N",
      defaultValue = "8",
      description = "How many tasks run at once (${DEFAULT-VALUE}).")
  private int tasks;

  @Option(
      names = "--hdd",
      paramLabel = "DIR",
      description =
          "Use the disk that holds DIR, inside a new subfolder that is removed again. All I/O to that"
              + " disk is traced. Without it, a modelled drive is made, which keeps its data in memory.")
  private @Nullable Path hdd;

  @Option(
      names = "--readahead",
      paramLabel = "KIB",
      description =
          "The disk's readahead while recording, in place of the kernel's choice. Older kernels"
              + " choose 128.")
  private @Nullable Integer readaheadKib;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "A Hadoop setting for the cluster and its jobs.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where traces go. One that is already there is never replaced.")
  private Path out;

  @Override
  public Integer call() throws IOException {
    List<JobKind> wanted = jobs == null ? JobKind.EXAMPLES : JobKind.examples(jobs);
    Recording recording =
        new Recording(wanted, new Scale(sizeMib, tasks), hdd, readaheadKib, settings, out);
    for (Path trace : recording.run(new Progress(spec.commandLine().getErr()))) {
      spec.commandLine().getOut().println(trace);
    }
    return 0;
  }
}
