package dev.headway.settings;

import java.util.Locale;

/** How much Headway does in a DataNode. */
public enum Mode {
  /** It schedules and measures. */
  ON,
  /** It measures, and leaves every request to stock Hadoop. */
  OBSERVE,
  /** It only counts requests. */
  OFF;

  /** Whether this mode is nearer to {@code off} than the other. */
  public boolean doesLessThan(Mode other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
