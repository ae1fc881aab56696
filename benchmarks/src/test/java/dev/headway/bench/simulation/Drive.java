package dev.headway.bench.simulation;

import dev.headway.bench.DriveKind;
import java.util.SplittableRandom;

/** A kind of drive, with its speed, seek time and cache size multiplied. */
record Drive(DriveKind kind, double speed, double seek, double cache) {
  static Drive usual(DriveKind kind) {
    return new Drive(kind, 1, 1, 1);
  }

  /** Each figure lies between half and twice the usual one. */
  static Drive seeded(DriveKind kind, long seed) {
    double[] factors =
        new SplittableRandom(seed).doubles(3, -1, 1).map(power -> Math.pow(2, power)).toArray();
    return new Drive(kind, factors[0], factors[1], factors[2]);
  }

  @Override
  public String toString() {
    return "%s with speed %.2f, seek %.2f, cache %.2f".formatted(kind, speed, seek, cache);
  }
}
