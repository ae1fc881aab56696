package dev.headway.bench.replay;

import dev.headway.bench.DriveKind;
import dev.headway.bench.replay.policy.Policies;
import dev.headway.bench.replay.trace.Units;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to replay, and how.
 *
 * @param device the only device of the trace to keep, or null for all
 * @param queueRequests how many reads the queue holds, and how many writes
 * @param capacityGib the drive's size, or null for the benchmarks' or as much more as is needed
 */
public record ReplayOptions(
    List<Path> traces,
    List<Policies> policies,
    @Nullable String device,
    Units units,
    int queueRequests,
    DriveKind drive,
    @Nullable Integer capacityGib,
    Path out) {

  /** The BID paper's, and Linux's of its time. */
  public static final int QUEUE_REQUESTS = 128;

  private static final int MOST_QUEUE_REQUESTS = 65_536;

  /** Refuses what cannot be run. */
  public ReplayOptions {
    if (queueRequests < 1 || queueRequests > MOST_QUEUE_REQUESTS) {
      throw new IllegalArgumentException(
          "--queue is from 1 to " + MOST_QUEUE_REQUESTS + ", not " + queueRequests);
    }
    if (capacityGib != null && capacityGib < 1) {
      throw new IllegalArgumentException("--capacity is at least 1 GiB, not " + capacityGib);
    }
  }
}
