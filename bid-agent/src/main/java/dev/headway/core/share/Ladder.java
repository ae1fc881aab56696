package dev.headway.core.share;

/** How jobs that are in order divide what they have together. */
public enum Ladder {
  /** The same for each. */
  EQUAL,
  /** Matteussi et al.: 90/10 for two jobs, and 70/20/10 for three. More split the last tenth. */
  PAPER,
  /**
   * Nearly strict order: the second has a 32nd of the first's part, and the rest a 32nd of that.
   */
  STEEP;

  private static final double STEP = 32;

  /** The part of the job with this rank, counted from 0. The parts of all ranks add up to 1. */
  public double fraction(int rank, int jobs) {
    if (rank < 0 || rank >= jobs) {
      throw new IllegalArgumentException("there is no rank " + rank + " among " + jobs + " jobs");
    }
    if (this == EQUAL || jobs == 1) {
      return 1.0 / jobs;
    }
    if (jobs == 2) {
      double second = this == PAPER ? 0.1 : 1 / (STEP + 1);
      return rank == 0 ? 1 - second : second;
    }
    double second = this == PAPER ? 0.2 : STEP / (STEP * STEP + STEP + 1);
    double rest = this == PAPER ? 0.1 : second / STEP;
    return rank == 0 ? 1 - second - rest : rank == 1 ? second : rest / (jobs - 2);
  }
}
