package dev.headway.bench.interference;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Tables;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.Workload;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The work that all arms of one call do.
 *
 * @param tasks how many of the job's tasks run at once
 * @param perSecond YCSB's pace; without it, 10 for each hard disk
 * @param threads the counts of a sweep, or none for a set rate
 * @param regions of YCSB's table
 * @param flushSeconds the pause between forced flushes of that table, or 0 for none
 * @param nodes how many DataNodes a local cluster has, which is also the table's replication
 */
public record Study(
    BatchJob job,
    int tasks,
    Workload workload,
    @Nullable Integer perSecond,
    List<Integer> threads,
    boolean zipfian,
    int regions,
    int flushSeconds,
    int nodes) {
  /** The table of the scenario priority, and the largest that a local cluster takes. */
  public static final int USUAL_REGIONS = 24;

  private static final int PER_SECOND_PER_DISK = 10;
  private static final int QUICK_STEP_SECONDS = 3;
  private static final int STEP_SECONDS = 8;

  /** Throws IllegalArgumentException for a figure out of range. */
  public Study {
    threads = List.copyOf(threads);
    check("--tasks", tasks, 1, Scale.MOST_TASKS);
    check("--regions", regions, 1, 10_000);
    check("--flush", flushSeconds, 0, 3600);
    check("--nodes", nodes, 1, 3);
    if (perSecond != null) {
      check("--rate", perSecond, 1, 5000);
    }
    threads.forEach(count -> check("--threads", count, 1, 256));
    checkArgument(threads.size() <= 8, "--threads: give at most 8 counts");
    checkArgument(
        perSecond == null || threads.isEmpty(), "give --rate or --threads: threads never pause");
    checkArgument(
        flushSeconds == 0 || workload.writes(), "--flush needs a workload that writes, such as A");
  }

  static Study quick() {
    int tasks = JobKind.DFSIO.usualTasks();
    BatchJob job = JobKind.DFSIO.at(new Scale(JobKind.DFSIO.usualMib(true), tasks));
    return new Study(job, tasks, Workload.C, null, List.of(), false, USUAL_REGIONS, 0, 1);
  }

  private static void check(String option, int value, int least, int most) {
    checkArgument(
        value >= least && value <= most, option + " " + value + ": give " + least + " to " + most);
  }

  /** Each repeat has other keys, and all its arms the same. */
  Traffic traffic(int disks, boolean quick, int repeat) {
    return new Traffic(
        workload,
        perSecond == null ? PER_SECOND_PER_DISK * disks : perSecond,
        Traffic.UNTIL_ENDED,
        threads,
        quick ? QUICK_STEP_SECONDS : STEP_SECONDS,
        zipfian,
        regions * Tables.REGION_ROWS,
        repeat);
  }

  /** The job must have been prepared. */
  void describe(Results results, int disks, boolean quick) {
    Traffic traffic = traffic(disks, quick, 1);
    results.fact("job", job.name());
    results.fact("job_input", new TreeMap<>(job.facts()));
    results.fact("job_tasks", tasks);
    results.fact("ycsb_workload", workload.name());
    results.fact("ycsb_keys", workload.readsLatest() ? "latest" : zipfian ? "zipfian" : "uniform");
    if (traffic.sweeps()) {
      results.fact("ycsb_threads", traffic.threads());
      results.fact("step_seconds", traffic.stepSeconds());
    } else {
      results.fact("ycsb_per_second", traffic.perSecond());
    }
    results.fact("table_rows", traffic.rows());
    results.fact("flush_seconds", flushSeconds);
  }
}
