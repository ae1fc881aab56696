package dev.headway.settings;

import java.util.Locale;

/** Whether YARN jobs are ranked, and what a rank is worth. */
public enum Ranking {
  OFF,
  /** Ranks are worked out and shown, and give no job more than another. */
  EQUAL,
  PAPER,
  STEEP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
