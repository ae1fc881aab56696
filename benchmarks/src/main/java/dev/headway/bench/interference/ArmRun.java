package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.Progress;
import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.JobHistory;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.Tables;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.YcsbClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** Runs an arm once, on a testbed that has its settings: warms up, measures, checks and clears. */
record ArmRun(Study study, Testbed bed, OutputFolder out, Progress progress, boolean quick) {
  private static final Duration QUICK_IDLE = Duration.ofSeconds(20);
  private static final Duration IDLE = Duration.ofSeconds(100);
  private static final long PROGRESS_EVERY_MS = 30_000;

  /** Throws FailedRunException if the job or an operation failed. */
  Run run(Arm arm, int repeat) throws IOException {
    Traffic traffic = study.traffic(bed.disks(), quick, repeat);
    String name = arm.label() + "-" + repeat;
    Tables tables = bed.site().tables();
    boolean changesTable = arm.hasYcsb() && study.workload().writes();
    String table = changesTable ? tables.copy() : tables.main();
    Run run;
    try (YcsbClient ycsb = arm.hasYcsb() ? startYcsb(traffic, table, name) : null) {
      if (ycsb != null) {
        progress.say("  warming up the JVMs");
        ycsb.awaitReady();
      }
      if (!bed.settle()) {
        progress.say("  note: the JIT compilers are still busy, and may slow the job");
      }
      run = measure(arm, traffic, ycsb, table, name);
    }
    out.replace("samples/" + name + "-load.csv", run.timeline().csv());
    int errors = Samples.of(run.operations()).errors();
    if (errors > 0) {
      throw FailedRunException.ofYcsb(errors, log(name, "ycsb"));
    }
    if (arm.hasJob()) {
      Optional<String> fault = study.job().fault(bed.site());
      if (fault.isPresent()) {
        throw FailedRunException.ofJob(
            "the output of " + study.job().name() + " is wrong: " + fault.get());
      }
      study.job().removeOutput(bed.site());
    }
    if (changesTable) {
      tables.drop(table);
    }
    return run;
  }

  private YcsbClient startYcsb(Traffic traffic, String table, String name) throws IOException {
    return new YcsbClient(
        bed.site(), traffic, table, out.claim("samples/" + name + ".csv"), log(name, "ycsb"));
  }

  private Path log(String name, String whose) throws IOException {
    return out.claim("logs/" + name + "-" + whose + ".log");
  }

  private Run measure(
      Arm arm, Traffic traffic, @Nullable YcsbClient ycsb, String table, String name)
      throws IOException {
    progress.say(
        arm.hasJob() ? "  measuring until " + study.job().name() + " ends" : "  measuring");
    Path jobLog = log(name, "job");
    Counters agent = bed.agent();
    Counters model = bed.model();
    Counters meters = bed.meters();
    long startMs = ycsb == null ? System.currentTimeMillis() : ycsb.begin();
    Timeline timeline;
    List<Operation> operations = List.of();
    Optional<BatchJob.Timing> timing;
    int flushes;
    try (Closer closer = Closer.create()) {
      closer.register(bed.besideJob());
      Chore flusher =
          ycsb == null || study.flushSeconds() == 0
              ? null
              : closer.register(
                  new Chore(
                      "flusher",
                      Duration.ofSeconds(study.flushSeconds()),
                      () -> bed.site().tables().flush(table)));
      var work = closer.register(new Task<>(study.job().name(), () -> work(arm, traffic, jobLog)));
      timeline = watch(work, ycsb, startMs, meters);
      flushes = flusher == null ? 0 : flusher.done();
      if (ycsb != null) {
        operations = ycsb.end();
      }
      timing = work.result();
    }
    return new Run(
        arm,
        traffic,
        startMs,
        operations,
        timing.orElse(null),
        arm.hasJob() ? phases() : List.of(),
        timeline,
        flushes,
        bed.agent().since(agent),
        bed.model().since(model));
  }

  private Optional<BatchJob.Timing> work(Arm arm, Traffic traffic, Path log) throws IOException {
    if (!arm.hasJob()) {
      Wait.pause(Collections.max(List.of(quick ? QUICK_IDLE : IDLE, traffic.cycle())));
      return Optional.empty();
    }
    try {
      return Optional.of(study.job().run(bed.site(), log));
    } catch (IOException e) {
      throw Teardown.exiting() ? e : FailedRunException.ofJob(String.valueOf(e.getMessage()));
    }
  }

  private Timeline watch(Task<?> work, @Nullable YcsbClient ycsb, long startMs, Counters atStart)
      throws IOException {
    List<Timeline.Slice> slices = new ArrayList<>();
    Counters last = atStart;
    long lastMs = startMs;
    for (boolean ended = false; !ended; ) {
      ended = work.endsWithin(bed.tick());
      bed.site().checkAlive();
      if (ycsb != null) {
        ycsb.checkAlive();
      }
      Counters now = bed.meters();
      long nowMs = System.currentTimeMillis();
      slices.add(new Timeline.Slice(lastMs, nowMs, now.since(last)));
      if ((nowMs - startMs) / PROGRESS_EVERY_MS > (lastMs - startMs) / PROGRESS_EVERY_MS) {
        progress.say("  " + (nowMs - startMs) / 1000 + " s");
      }
      last = now;
      lastMs = nowMs;
    }
    return new Timeline(slices);
  }

  private List<Phase> phases() throws IOException {
    List<JobHistory> jobs;
    try {
      jobs = bed.site().collectJobs();
    } catch (IOException e) {
      throw FailedRunException.ofJob(String.valueOf(e.getMessage()));
    }
    if (jobs.isEmpty()) {
      throw FailedRunException.ofJob(study.job().name() + " ran no job on YARN");
    }
    return Phase.merged(jobs.stream().flatMap(job -> job.phases().stream()).toList());
  }
}
