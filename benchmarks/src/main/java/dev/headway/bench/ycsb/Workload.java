package dev.headway.bench.ycsb;

import java.util.EnumSet;
import java.util.SplittableRandom;

/** YCSB's core workloads, and one that only writes. */
public enum Workload {
  A(50, Action.READ, Action.UPDATE),
  B(95, Action.READ, Action.UPDATE),
  C(100, Action.READ, Action.READ),
  D(95, Action.READ, Action.INSERT),
  E(95, Action.SCAN, Action.INSERT),
  F(50, Action.READ, Action.READ_MODIFY_WRITE),
  PUTS(100, Action.UPDATE, Action.UPDATE);

  enum Action {
    READ,
    SCAN,
    UPDATE,
    INSERT,
    READ_MODIFY_WRITE
  }

  private final int firstPercent;
  private final Action first;
  private final Action second;

  Workload(int firstPercent, Action first, Action second) {
    this.firstPercent = firstPercent;
    this.first = first;
    this.second = second;
  }

  /** Throws IllegalArgumentException for anything but a letter from A to F. */
  public static Workload named(String name) {
    for (Workload workload : EnumSet.range(A, F)) {
      if (workload.name().equalsIgnoreCase(name.strip())) {
        return workload;
      }
    }
    throw new IllegalArgumentException("there is no workload '" + name + "': use one of A to F");
  }

  /** Whether it changes the table. */
  public boolean writes() {
    return this != C;
  }

  /** Whether its reads favour the rows that were inserted last. */
  public boolean readsLatest() {
    return this == D;
  }

  Action next(SplittableRandom random) {
    return random.nextInt(100) < firstPercent ? first : second;
  }
}
