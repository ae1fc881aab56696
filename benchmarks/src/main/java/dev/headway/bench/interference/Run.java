package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.Phase;
import dev.headway.bench.ycsb.Operation;
import dev.headway.bench.ycsb.Traffic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of one arm, in which nothing failed.
 *
 * @param startMs the time of day at which the traffic and the job's client started
 * @param timing none if the arm has no job
 * @param flushes how many forced flushes ended
 */
record Run(
    Arm arm,
    Traffic traffic,
    long startMs,
    List<Operation> operations,
    BatchJob.@Nullable Timing timing,
    List<Phase> phases,
    Timeline timeline,
    int flushes,
    Counters agent,
    Counters model) {
  List<Operation> reads() {
    return operations.stream().filter(operation -> !operation.writes()).toList();
  }

  boolean in(Phase.Kind kind, double ms) {
    return phases.stream().anyMatch(phase -> phase.kind() == kind && phase.holds(ms));
  }

  /** How many threads of a sweep worked at a time when a job's tasks ran, or else 0. */
  int threadsBesideTasks(double ms) {
    boolean tasks = !arm.hasJob() || phases.stream().anyMatch(phase -> phase.holds(ms));
    return tasks ? traffic.threadsAt(ms - startMs) : 0;
  }

  double secondsAt(double ms) {
    return (ms - startMs) / 1000;
  }
}
