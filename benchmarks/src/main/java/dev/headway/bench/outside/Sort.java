package dev.headway.bench.outside;

import dev.headway.bench.batch.JobHistory;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.cluster.Yarn;
import java.io.IOException;
import java.time.Duration;

/** The row {@code sort}: one {@link SortJob}. */
record Sort(JobSite site, int mib) implements Load {
  /** How many maps a job has, and how many reducers. */
  static final int TASKS = 2;

  static final Duration END_LIMIT = Duration.ofMinutes(1);

  static Example job(JobSite site, String name, int mib) {
    return Example.of(SortJob.class.getName(), site.folder() + "/" + name, "" + TASKS, "" + mib);
  }

  @Override
  public void run(Trial trial) throws IOException {
    Worker.confine(trial);
    Yarn yarn = trial.keep(Yarn.of(site));
    Yarn.Run job = trial.keep(yarn.start(job(site, "sort", mib), trial.log("job")));
    trial.watchUntil(job::ended);
    job.await(END_LIMIT);
    trial.found.put("job_seconds", trial.measurement().timeline().seconds());
    trial.tasksRan(
        site.collectJobs().stream().map(JobHistory::phases).flatMap(p -> p.stream()).toList());
  }
}
