package dev.headway.bench.interference;

import dev.headway.bench.Background;
import dev.headway.bench.Counters;
import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.report.ArmResult;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.bench.ycsb.Traffic;
import dev.headway.bench.ycsb.YcsbClient;
import dev.headway.cli.UnfitMachineException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** Runs an arm once: warms up, measures, checks and clears away. */
record ArmRun(BenchRun run, Study study, Testbed bed, InterferenceArm arm) {
  private static final Duration QUICK_IDLE = Duration.ofSeconds(20);
  private static final Duration IDLE = Duration.ofSeconds(100);
  private static final Duration SPILL_PAUSE = Duration.ofSeconds(1);
  private static final long PROGRESS_EVERY_MS = 30_000;
  private static final Map<String, Object> BAD_JOB = Map.of("errors", 1, "job_valid", false);

  /** Throws if the job or an operation failed, or if the job's output is wrong. */
  Measurement perform() throws IOException {
    bed.use(arm);
    JobSite site = bed.site();
    boolean changesTable = arm.hasYcsb() && study.workload().writes();
    String table = changesTable ? site.tables().copy() : site.tables().main();
    Path ycsbLog = file("logs", "-ycsb.log");
    Measurement seen;
    try (YcsbClient ycsb =
        arm.hasYcsb()
            ? new YcsbClient(site, traffic(), false, table, true, file("samples", ".csv"), ycsbLog)
            : null) {
      if (ycsb != null) {
        run.say("  warming up the JVMs");
        ycsb.awaitReady();
      }
      if (!bed.settle()) {
        run.say("  note: the JIT compilers are still busy, and may slow the job");
      }
      seen = measure(ycsb, table);
    }
    Files.writeString(file("samples", "-load.csv"), seen.timeline().csv());
    int errors = Samples.of(seen.operations()).errors();
    if (errors > 0) {
      throw fail(Map.of("errors", errors), errors + " of YCSB's operations failed: see " + ycsbLog);
    }
    if (arm.hasJob()) {
      Optional<String> fault = study.job().fault(site);
      if (fault.isPresent()) {
        throw fail(BAD_JOB, "the output of " + study.job().name() + " is wrong: " + fault.get());
      }
      study.job().removeOutput(site);
    }
    if (changesTable) {
      site.tables().drop(table);
    }
    return seen;
  }

  private Traffic traffic() {
    return study.traffic(bed.disks(), run.quick(), run.repeat());
  }

  /** Unlike other scenarios' files, these have the repeat's number even if there is only one. */
  private Path file(String folder, String ending) throws IOException {
    return run.out().claim(folder + "/" + arm.name() + "-" + run.repeat() + ending);
  }

  /** Leaves the arm with no time and no latency, not even those of its earlier repeats. */
  private IOException fail(Map<String, Object> figures, String why) {
    if (!Teardown.exiting()) {
      run.results()
          .add(ArmResult.checked(arm.name(), arm.meaning(), figures, List.of(why), List.of()));
    }
    return new IOException(why);
  }

  private Measurement measure(@Nullable YcsbClient ycsb, String table) throws IOException {
    run.say(arm.hasJob() ? "  measuring until " + study.job().name() + " ends" : "  measuring");
    Path jobLog = file("logs", "-job.log");
    Counters agent = bed.agent();
    Counters model = run.disks().modelCounters();
    Counters meters = bed.meters();
    long startMs = ycsb == null ? System.currentTimeMillis() : ycsb.go();
    AtomicInteger flushes = new AtomicInteger();
    try (Closer closer = Closer.create()) {
      closer.register(
          Background.repeat("spills", SPILL_PAUSE, Evictions.ofSpills(run.disks().volumes())));
      if (ycsb != null && study.flushSeconds() > 0) {
        Closeable flush =
            () -> {
              bed.site().tables().flush(table);
              flushes.incrementAndGet();
            };
        closer.register(
            Background.repeat("flusher", Duration.ofSeconds(study.flushSeconds()), flush));
      }
      var work = closer.register(new Background<>(study.job().name(), () -> work(jobLog)));
      Timeline timeline = watch(work, ycsb, startMs, meters);
      int flushed = flushes.get();
      List<Operation> operations = ycsb == null ? List.of() : ycsb.end();
      Counters agentGrowth = bed.agent().since(agent);
      Counters modelGrowth = run.disks().modelCounters().since(model);
      if (modelGrowth.getOrZero("failed_writes") > 0) {
        throw new UnfitMachineException("the modelled drive ran out of memory: use --hdd");
      }
      try {
        BatchJob.Timing timing = work.result().orElse(null);
        List<Phase> phases = arm.hasJob() ? phases() : List.of();
        return new Measurement(
            arm,
            traffic(),
            operations,
            timing,
            phases,
            timeline,
            flushed,
            agentGrowth,
            modelGrowth);
      } catch (IOException e) {
        throw fail(BAD_JOB, String.valueOf(e.getMessage()));
      }
    }
  }

  private Optional<BatchJob.Timing> work(Path log) throws IOException {
    if (arm.hasJob()) {
      return Optional.of(study.job().run(bed.site(), log));
    }
    Wait.pause(Collections.max(List.of(run.quick() ? QUICK_IDLE : IDLE, traffic().cycle())));
    return Optional.empty();
  }

  private Timeline watch(
      Background<?> work, @Nullable YcsbClient ycsb, long startMs, Counters atStart)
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
        run.say("  " + (nowMs - startMs) / 1000 + " s");
      }
      last = now;
      lastMs = nowMs;
    }
    return new Timeline(slices);
  }

  private List<Phase> phases() throws IOException {
    var jobs = bed.site().collectJobs();
    if (jobs.isEmpty()) {
      throw new IOException(study.job().name() + " ran no job on YARN");
    }
    return Phase.merged(jobs.stream().flatMap(job -> job.phases().stream()).toList());
  }
}
