package dev.headway.datanode.jobs;

import dev.headway.jobs.Identity;
import dev.headway.jobs.Register;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * A DataNode's calls to the register, from one thread. Clients choose the ids, so the calls must
 * not grow with their number. Jobs are asked for one by one until a few in a period have been
 * missing, and from then on only if that period's one listing has them.
 */
final class RegisterReader {
  static final int MOST_MISSES = 8;

  /** Where no NodeManager vouches, only one period in so many has a call. */
  static final int QUIET_PERIODS = 10;

  private final Register register;
  private final long periodNanos;
  private final LongSupplier clock;
  private final Clock calendar;

  private volatile boolean kept;
  private volatile boolean folderMissing;
  private long periodEndsNanos;
  private boolean failed;
  private int misses;
  private Optional<Set<String>> listing = Optional.empty();

  RegisterReader(Register register, Duration period, LongSupplier clock, Clock calendar) {
    this.register = register;
    this.periodNanos = period.toNanos();
    this.clock = clock;
    this.calendar = calendar;
    this.periodEndsNanos = clock.getAsLong();
  }

  /** Whether NodeManagers vouched for jobs when that could last be seen. For any thread. */
  boolean isKept() {
    return kept;
  }

  /** Whether the folder was missing when a job was last claimed. For any thread. */
  boolean lacksFolder() {
    return folderMissing;
  }

  /** Whether a call has failed in this period, so that no more are to be made. */
  boolean isResting() {
    return failed && clock.getAsLong() - periodEndsNanos < 0;
  }

  /** Empty if nobody vouches for the job. */
  Optional<Identity> find(String job) throws IOException {
    try {
      if (clock.getAsLong() - periodEndsNanos >= 0) {
        beginPeriod();
      }
      return kept && mayBeThere(job) ? counted(register.find(job)) : Optional.empty();
    } catch (IOException | RuntimeException e) {
      failed = true;
      endPeriodAfter(kept ? 1 : QUIET_PERIODS);
      throw e;
    }
  }

  private void beginPeriod() throws IOException {
    failed = false;
    misses = 0;
    listing = Optional.empty();
    kept = register.isKept(calendar.millis());
    folderMissing = !kept && !register.hasFolder();
    endPeriodAfter(kept ? 1 : QUIET_PERIODS);
  }

  private void endPeriodAfter(int periods) {
    periodEndsNanos = clock.getAsLong() + periods * periodNanos;
  }

  private boolean mayBeThere(String job) throws IOException {
    if (misses < MOST_MISSES) {
      return true;
    }
    if (!listing.isPresent()) {
      listing = Optional.of(register.jobs());
    }
    return listing.get().contains(job);
  }

  private Optional<Identity> counted(Optional<Identity> found) {
    misses += found.isPresent() ? 0 : 1;
    return found;
  }
}
