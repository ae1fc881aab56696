package dev.headway.bench.shortest;

import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One arm's figures, from the ResourceManager's times and the block layer's trace.
 *
 * @param commands all that the disk did meanwhile
 * @param driveNanos a modelled drive's own busy time, or 0. No trace shows a cache being emptied
 */
record Measurement(List<Outcome> jobs, List<Command> commands, long driveNanos) {
  static final int STEP_SECONDS = 2;

  private static final double SECOND_NANOS = 1e9;
  private static final double MEGA = 1e6;
  private static final double LEAST_BUSY_PERCENT = 85;
  private static final double LEAST_WRITTEN = 0.98;

  /**
   * One job. Its times are on the clock of {@link System#nanoTime}.
   *
   * @param reads the commands that read its input
   * @param writes the commands that wrote its output
   */
  record Outcome(
      String name,
      long bytes,
      long submittedNanos,
      long endedNanos,
      List<Command> reads,
      List<Command> writes) {
    double seconds() {
      return (endedNanos - submittedNanos) / SECOND_NANOS;
    }

    /** Its spills are not among them, as their files are gone before they can be mapped. */
    List<Command> own() {
      return Stream.concat(reads.stream(), writes.stream()).toList();
    }

    long firstUseNanos() {
      return reads.isEmpty() ? firstWriteNanos() : reads.get(0).endNanos();
    }

    long firstWriteNanos() {
      return writes.isEmpty() ? endedNanos : writes.get(0).endNanos();
    }
  }

  void describe(Findings found) {
    long startNanos = jobs.stream().mapToLong(Outcome::submittedNanos).min().orElseThrow();
    LongSummaryStatistics ends = jobs.stream().mapToLong(Outcome::endedNanos).summaryStatistics();
    found.put("mean_completion_s", jobs.stream().mapToDouble(Outcome::seconds).sum() / jobs.size());
    found.put("last_completion_s", (ends.getMax() - startNanos) / SECOND_NANOS);
    Map<String, Object> byJob = new LinkedHashMap<>();
    for (Outcome job : jobs) {
      found.put(job.name + "_completion_s", job.seconds());
      byJob.put(job.name, describe(job, startNanos, ends.getMax()));
      long written = DiskTrace.bytes(DiskTrace.between(job.writes, startNanos, job.endedNanos));
      found.require(
          written >= LEAST_WRITTEN * job.bytes,
          "the " + job.name + " job ended before its output was on the disk");
      found.require(
          job.firstUseNanos() <= ends.getMin(),
          "the " + job.name + " job moved nothing until another had ended");
    }
    describeDisk(found);
    found.put("jobs", byJob);
  }

  /** From the jobs' first use of it to their last: before and after, the JVMs start and stop. */
  private void describeDisk(Findings found) {
    List<Command> own = jobs.stream().flatMap(job -> job.own().stream()).distinct().toList();
    if (own.size() < 2) {
      return;
    }
    LongSummaryStatistics span = own.stream().mapToLong(Command::endNanos).summaryStatistics();
    long nanos = span.getMax() - span.getMin();
    List<Command> during = DiskTrace.between(commands, span.getMin(), span.getMax());
    DiskTrace.describe(during, nanos, found.figures());
    found.put("writing_s", nanos / SECOND_NANOS);
    found.put("disk_s", DiskTrace.seconds(during));
    found.put("mb_s", DiskTrace.bytes(own) / MEGA / (nanos / SECOND_NANOS));
    Set<Command> known = Set.copyOf(own);
    List<Command> others = during.stream().filter(c -> c.write() && !known.contains(c)).toList();
    found.put("other_written_mb", DiskTrace.bytes(others) / MEGA);
    double busy = 100 * Math.max(DiskTrace.seconds(during) * SECOND_NANOS, driveNanos) / nanos;
    found.require(
        busy >= LEAST_BUSY_PERCENT,
        "the disk was not the limit, being only " + Math.round(busy) + "% busy");
  }

  private static Map<String, Object> describe(Outcome job, long startNanos, long endNanos) {
    long stepNanos = (long) (STEP_SECONDS * SECOND_NANOS);
    double[] percents = new double[(int) ((endNanos - startNanos) / stepNanos) + 1];
    for (Command command : DiskTrace.between(job.own(), startNanos, endNanos)) {
      int step = (int) ((command.endNanos() - startNanos) / stepNanos);
      percents[step] += 100.0 * command.serviceNanos() / stepNanos;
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
}
