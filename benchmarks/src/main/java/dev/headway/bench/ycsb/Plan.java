package dev.headway.bench.ycsb;

import java.time.Duration;
import java.util.List;

/**
 * {@link Traffic} of one kind that ends by itself. It is the same in every run.
 *
 * @param steps as for {@link Traffic#rates}
 */
public record Plan(Kind kind, int perSecond, int operations, int rows, List<Integer> steps) {
  /** One at a steady rate. */
  public Plan(Kind kind, int perSecond, int operations, int rows) {
    this(kind, perSecond, operations, rows, List.of());
  }

  /** The operation, and its keys: uniform, unless the name says otherwise. */
  public enum Kind {
    READS,
    ZIPFIAN_READS,
    PUTS
  }

  /** About how long the run takes if the cluster keeps up. */
  public Duration duration() {
    return Duration.ofSeconds(operations).dividedBy(perSecond);
  }

  /** What YCSB is told. */
  public Traffic traffic() {
    Workload workload = kind == Kind.PUTS ? Workload.PUTS : Workload.C;
    boolean zipfian = kind == Kind.ZIPFIAN_READS;
    int stepSeconds = steps.isEmpty() ? 0 : (int) (duration().toSeconds() / steps.size());
    return new Traffic(
        workload, perSecond, operations, List.of(), stepSeconds, zipfian, rows, 1, steps);
  }
}
