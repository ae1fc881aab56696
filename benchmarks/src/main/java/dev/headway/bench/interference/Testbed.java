package dev.headway.bench.interference;

import dev.headway.bench.Counters;
import dev.headway.bench.batch.JobSite;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;

/** A loaded cluster that arms run on: a local one, or the user's. */
interface Testbed {
  /** Where the job and YCSB run. */
  JobSite site();

  /** How many hard disks hold the table. */
  int disks();

  /** Gives the daemons an arm's settings. */
  void use(Arm arm) throws IOException;

  /**
   * Clears away what earlier runs left in the caches, as far as that can be done. Returns false if
   * JIT compilers are still busy.
   */
  boolean settle() throws IOException;

  /** Starts whatever has to go on for as long as a job runs, until the result is closed. */
  Closeable besideJob();

  /** How long to wait between two readings of the meters. */
  Duration tick();

  /** The totals that {@link Timeline} names, as of now. */
  Counters meters() throws IOException;

  /** Headway's counters, summed over the DataNodes; none if one has no working agent. */
  Counters agent() throws IOException;

  /** The modelled drive's counters, or none. */
  Counters model() throws IOException;
}
