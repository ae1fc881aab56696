package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.JobSite;
import java.io.IOException;
import java.time.Duration;

/** A loaded cluster that arms run on: a local one, or the user's. */
interface Testbed {
  /** Where the job and YCSB run. */
  JobSite site();

  /** How many hard disks hold the table. */
  int disks();

  /** Gives the daemons an arm's settings. */
  void use(InterferenceArm arm) throws IOException;

  /** Empties the caches that it can reach. Returns false if JIT compilers are still busy. */
  default boolean settle() throws IOException {
    return true;
  }

  /** How long to wait between two readings of the meters. */
  default Duration tick() {
    return Duration.ofSeconds(1);
  }

  /** The totals that {@link Timeline} names, as of now. */
  Counters meters() throws IOException;

  /** Headway's counters, summed over the DataNodes; none if one has no working agent. */
  Counters agent() throws IOException;
}
