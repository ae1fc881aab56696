package dev.headway.bench.shares;

import dev.headway.bench.load.Stream;
import java.util.Locale;

/** The workloads of the paper on adaptive deficit round robin, by its letters. */
enum Workload {
  R(Stream.Kind.RANDOM),
  L(Stream.Kind.LOCAL),
  S(Stream.Kind.SEQUENTIAL);

  private final Stream.Kind kind;

  Workload(Stream.Kind kind) {
    this.kind = kind;
  }

  Stream.Kind kind() {
    return kind;
  }

  /** The arm in which one copy of it has a stock disk to itself. */
  String aloneArm() {
    return "alone-" + name().toLowerCase(Locale.ROOT);
  }
}
