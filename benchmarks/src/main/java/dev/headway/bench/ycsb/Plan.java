package dev.headway.bench.ycsb;

import java.time.Duration;
import java.util.List;

/** {@link Traffic} of one kind that ends by itself. It is the same in every run. */
public record Plan(Kind kind, int perSecond, int operations, int rows) {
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
    return new Traffic(workload, perSecond, operations, List.of(), 0, zipfian, rows, 1);
  }
}
