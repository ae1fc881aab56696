package dev.headway.bench.shortest;

import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Window;
import dev.headway.bench.report.ArmResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One arm's figures, from the ResourceManager's times and the block layer's trace.
 *
 * @param commands all that the disk did meanwhile
 */
record Measurement(Arm arm, List<Outcome> jobs, List<Command> commands) {
  static final int STEP_SECONDS = 2;

  private static final double SECOND_NANOS = 1e9;
  private static final double MEGA = 1e6;
  private static final double LEAST_BUSY_PERCENT = 85;
  private static final double LEAST_WRITTEN = 0.98;

  /**
   * One job. Its times are on the clock of {@link System#nanoTime}.
   *
   * @param writes the commands that wrote its output
   */
  record Outcome(
      Size size, long bytes, long submittedNanos, long endedNanos, List<Command> writes) {
    double seconds() {
      return (endedNanos - submittedNanos) / SECOND_NANOS;
    }

    long firstWriteNanos() {
      return writes.isEmpty() ? endedNanos : writes.get(0).endNanos();
    }
  }

  /** {@code troubles} are claims that the caller has found unmet. */
  ArmResult result(Window window, List<String> troubles) {
    long startNanos = jobs.stream().mapToLong(Outcome::submittedNanos).min().orElseThrow();
    LongSummaryStatistics ends = jobs.stream().mapToLong(Outcome::endedNanos).summaryStatistics();
    DoubleSummaryStatistics times = jobs.stream().mapToDouble(Outcome::seconds).summaryStatistics();
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("mean_completion_s", times.getAverage());
    figures.put("last_completion_s", (ends.getMax() - startNanos) / SECOND_NANOS);
    List<String> unmet = new ArrayList<>(troubles);
    Map<String, Object> byJob = new LinkedHashMap<>();
    for (Outcome job : jobs) {
      figures.put(job.size.label() + "_completion_s", job.seconds());
      byJob.put(job.size.label(), describe(job, startNanos, ends.getMax()));
      long written = bytes(DiskTrace.between(job.writes, startNanos, job.endedNanos));
      if (written < LEAST_WRITTEN * job.bytes) {
        unmet.add("the " + job.size.label() + " job ended before its output was on the disk");
      }
      if (job.firstWriteNanos() > ends.getMin()) {
        unmet.add("the " + job.size.label() + " job wrote nothing until another had ended");
      }
    }
    describeDisk(figures, unmet);
    figures.put("jobs", byJob);
    window.describe(figures);
    return ArmResult.checked(arm.label(), arm.meaning(), figures, unmet, window.noise());
  }

  /** From the jobs' first write to their last: before and after, the JVMs start and stop. */
  private void describeDisk(Map<String, Object> figures, List<String> unmet) {
    Set<Command> writes =
        jobs.stream().flatMap(job -> job.writes.stream()).collect(Collectors.toSet());
    LongSummaryStatistics span = writes.stream().mapToLong(Command::endNanos).summaryStatistics();
    if (writes.size() < 2) {
      return;
    }
    long nanos = span.getMax() - span.getMin();
    List<Command> during = DiskTrace.between(commands, span.getMin(), span.getMax());
    DiskTrace.describe(during, nanos, figures);
    figures.put("writing_s", nanos / SECOND_NANOS);
    figures.put("disk_s", during.stream().mapToLong(Command::serviceNanos).sum() / SECOND_NANOS);
    figures.put("mb_s", bytes(List.copyOf(writes)) / MEGA / (nanos / SECOND_NANOS));
    if (figures.get("disk_busy_percent") instanceof Double busy && busy < LEAST_BUSY_PERCENT) {
      unmet.add("the disk was not the limit, being only " + Math.round(busy) + "% busy");
    }
  }

  private static Map<String, Object> describe(Outcome job, long startNanos, long endNanos) {
    long stepNanos = (long) (STEP_SECONDS * SECOND_NANOS);
    double[] percents = new double[(int) ((endNanos - startNanos) / stepNanos) + 1];
    for (Command write : DiskTrace.between(job.writes, startNanos, endNanos)) {
      int step = (int) ((write.endNanos() - startNanos) / stepNanos);
      percents[step] += 100.0 * write.serviceNanos() / stepNanos;
    }
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("mb", job.bytes / MEGA);
    figures.put("submitted_s", (job.submittedNanos - startNanos) / SECOND_NANOS);
    figures.put("first_write_s", (job.firstWriteNanos() - startNanos) / SECOND_NANOS);
    figures.put("ended_s", (job.endedNanos - startNanos) / SECOND_NANOS);
    figures.put("completion_s", job.seconds());
    figures.put("disk_percent", Arrays.stream(percents).boxed().toList());
    return figures;
  }

  private static long bytes(List<Command> commands) {
    return commands.stream().mapToLong(Command::bytes).sum();
  }
}
