package dev.headway.bench.cli;

import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.HiBenchScale;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.hibench.HiBenchJob;
import dev.headway.bench.interference.GivenCluster;
import dev.headway.bench.interference.InterferenceScenario;
import dev.headway.bench.interference.Study;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.ycsb.Workload;
import dev.headway.conf.ConfFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code headway bench interference}. */
final class InterferenceOptions {
  @Option(
      names = "--job",
      paramLabel = "JOB",
      description =
          "dfsio (the default), dfsio-write, rowcounter, wordcount, sort, terasort, grep, randomtextwriter or wordstandarddeviation.")
  private String job = JobKind.DFSIO.label();

  @Option(
      names = "--scale",
      paramLabel = "NAME",
      description = "The job's size in HiBench: tiny, small, large or huge.")
  private @Nullable String scale;

  @Option(
      names = "--hibench",
      paramLabel = "DIR",
      description =
          "Have your HiBench checkout run the --job (sort, terasort or wordcount) at --scale.")
  private @Nullable Path hibench;

  @Option(
      names = "--size",
      paramLabel = "MIB",
      description = "The job's size, in place of --scale. With neither, a job takes some minutes.")
  private @Nullable Integer sizeMib;

  @Option(
      names = "--tasks",
      paramLabel = "N",
      description = "How many of the job's tasks run at once (6 for dfsio, and else 4).")
  private @Nullable Integer tasks;

  @Option(names = "--workload", paramLabel = "A-F", description = "YCSB's workload (C).")
  private String workload = Workload.C.name();

  @Option(
      names = "--zipfian",
      description = "Zipfian keys, as YCSB's own files have, in place of uniform ones.")
  private boolean zipfian;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "YCSB's operations a second (10 for each hard disk).")
  private @Nullable Integer perSecond;

  @Option(
      names = "--threads",
      paramLabel = "N",
      split = ",",
      description = "In place of --rate: sweep over these counts of threads that never pause.")
  private @Nullable List<Integer> threads;

  @Option(
      names = "--regions",
      paramLabel = "N",
      description = "The size of YCSB's table, in regions of 40 MB (24).")
  private int regions = Study.USUAL_REGIONS;

  @Option(
      names = "--flush",
      paramLabel = "SECONDS",
      description = "Force the table's memstores out again and again, with this pause.")
  private int flushSeconds;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description =
          "DataNodes, and replicas of the table, from 1 to 3 (1). The job uses the first.")
  private int nodes = 1;

  @Option(
      names = "--conf",
      paramLabel = "DIR",
      description =
          "Run on the cluster whose Hadoop and HBase site files are in DIR, as its HDFS superuser. This switches Headway off and on there, and restores everything.")
  private @Nullable Path conf;

  /** Throws IllegalArgumentException for an option that is wrong. */
  InterferenceScenario scenario(boolean quick) throws IOException {
    if (threads != null && threads.isEmpty()) {
      throw new IllegalArgumentException("--threads needs at least one count, such as 1,2,4");
    }
    JobKind kind = JobKind.named(job);
    int taskCount = tasks == null ? kind.usualTasks() : tasks;
    Study study =
        new Study(
            job(kind, taskCount, quick),
            taskCount,
            Workload.named(workload),
            perSecond,
            threads == null ? List.of() : threads,
            zipfian,
            regions,
            flushSeconds,
            nodes);
    Path folder = conf;
    return new InterferenceScenario(
        study, folder == null ? null : () -> new GivenCluster(ConfFolder.ofHadoop(folder)));
  }

  private BatchJob job(JobKind kind, int taskCount, boolean quick) throws IOException {
    if (hibench != null) {
      if (scale == null || sizeMib != null) {
        throw new IllegalArgumentException(
            "--hibench needs a --scale, such as small, and no --size");
      }
      return HiBenchJob.of(hibench, kind, HiBenchScale.named(scale));
    }
    if (scale == null) {
      return kind.at(new Scale(sizeMib == null ? kind.usualMib(quick) : sizeMib, taskCount));
    }
    if (sizeMib != null) {
      throw new IllegalArgumentException("give --scale or --size, but not both");
    }
    return kind.at(HiBenchScale.named(scale));
  }
}
