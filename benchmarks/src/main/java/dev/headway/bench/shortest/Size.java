package dev.headway.bench.shortest;

import java.util.Locale;

/** The three jobs, in the order of their submission. */
enum Size {
  LONG(3),
  MIDDLE(2),
  SHORT(1);

  static final int ALL_UNITS = 6;

  private final int units;

  Size(int units) {
    this.units = units;
  }

  long bytes(long unitBytes) {
    return units * unitBytes;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
