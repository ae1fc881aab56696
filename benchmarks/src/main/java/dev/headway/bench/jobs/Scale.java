package dev.headway.bench.jobs;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

/**
 * How large a job is.
 *
 * @param sizeMib what it reads, or for a generator what it writes
 * @param tasks how many of its tasks run at once
 */
public record Scale(int sizeMib, int tasks) {
  /** A tebibyte. */
  public static final int MOST_MIB = 1 << 20;

  /** More than one disk of a node would see. */
  public static final int MOST_TASKS = 64;

  /** Throws IllegalArgumentException for a figure out of range. */
  public Scale {
    checkArgument(
        sizeMib >= 1 && sizeMib <= MOST_MIB,
        "--size " + sizeMib + ": give 1 to " + MOST_MIB + " MiB");
    checkArgument(
        tasks >= 1 && tasks <= MOST_TASKS, "--tasks " + tasks + ": give 1 to " + MOST_TASKS);
  }

  /** The size. */
  public long bytes() {
    return (long) sizeMib << 20;
  }
}
