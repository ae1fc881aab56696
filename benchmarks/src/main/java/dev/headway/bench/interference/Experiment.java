package dev.headway.bench.interference;

import dev.headway.bench.Progress;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.HiBenchLines;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.jobs.Input;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.bench.report.TextReport;
import dev.headway.bench.ycsb.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Prepares the job, runs the arms repeat by repeat, and saves the report after each run. */
record Experiment(
    Study study,
    List<Arm> arms,
    boolean quick,
    Progress progress,
    OutputFolder out,
    Results results,
    InterferenceLayout layout) {
  void perform(Testbed bed) throws IOException {
    prepare(bed.site());
    describe(bed);
    ArmRun armRun = new ArmRun(study, bed, out, progress, quick);
    HiBenchLines report = new HiBenchLines();
    List<String> order = new ArrayList<>();
    for (int repeat = 1; repeat <= study.repeats(); repeat++) {
      for (Arm arm : Arm.inRepeat(arms, repeat)) {
        order.add(arm.label());
        results.fact("order", List.copyOf(order));
        progress.say(
            "Run "
                + order.size()
                + " of "
                + study.repeats() * arms.size()
                + ", "
                + arm.label()
                + ": "
                + arm.meaning());
        bed.use(arm);
        Run run;
        try {
          run = armRun.run(arm, repeat);
        } catch (FailedRunException e) {
          layout.forget(arm);
          results.add(e.result(arm));
          throw e;
        }
        results.add(new Figures(layout.add(run)).result());
        save(run, report, bed.site());
      }
    }
  }

  private void prepare(JobSite site) throws IOException {
    if (arms.stream().noneMatch(Arm::hasJob)) {
      return;
    }
    progress.say("Preparing " + study.job().name());
    Path log = out.claim("logs/prepare-job.log");
    study.job().prepare(site, log);
    if (site.collectJobs().isEmpty()) {
      // YARN starts its first job seconds later than the next, which the first arm would pay for.
      String folder = site.folder() + "/warm-up";
      site.run(Input.ROWS.generator(1000, 1, folder), log);
      site.delete(folder);
      site.collectJobs();
    }
  }

  private void describe(Testbed bed) {
    Traffic traffic = study.traffic(bed.disks(), quick, 1);
    results.fact("job", study.job().name());
    results.fact("job_input", new TreeMap<>(study.job().facts()));
    results.fact("job_tasks", study.tasks());
    results.fact("ycsb_workload", traffic.workload().name());
    results.fact(
        "ycsb_keys",
        traffic.workload().readsLatest() ? "latest" : traffic.zipfian() ? "zipfian" : "uniform");
    if (traffic.sweeps()) {
      results.fact("ycsb_threads", traffic.threads());
      results.fact("step_seconds", traffic.step().toSeconds());
    } else {
      results.fact("ycsb_per_second", traffic.perSecond());
    }
    results.fact("table_rows", traffic.rows());
    results.fact("flush_seconds", study.flushSeconds());
    results.fact("seeds", IntStream.rangeClosed(1, study.repeats()).boxed().toList());
    results.fact(
        "raw_samples", "samples/ARM-REPEAT.csv from YCSB, and samples/ARM-REPEAT-load.csv");
  }

  private void save(Run run, HiBenchLines report, JobSite site) throws IOException {
    out.save(results);
    BatchJob.Timing timing = run.timing();
    if (timing != null) {
      report.add(timing, LocalDateTime.now(ZoneId.systemDefault()), site.nodeCount());
      out.replace("hibench.report", report.text());
    }
    Optional<String> plot = layout.overview(results.deviceLabel());
    if (plot.isPresent()) {
      out.replace("latency.svg", plot.get());
    }
    ArmResult own = new Figures(List.of(run)).result();
    progress.say("  " + TextReport.summary(own, results));
    own.notes().forEach(note -> progress.say("  note: " + note));
  }
}
