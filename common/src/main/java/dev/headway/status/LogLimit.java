package dev.headway.status;

import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Lets one kind of log line through ten times at once, and from then on every six seconds. */
public final class LogLimit {
  static final int BURST = 10;
  static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(6);

  /** When the lines so far would have ended, had they come one gap apart. */
  private long paidUntilNanos;

  private long skipped;

  public LogLimit(long nowNanos) {
    paidUntilNanos = nowNanos;
  }

  /** Empty if this line must be left out. Otherwise its ending, which counts those that were. */
  public synchronized Optional<String> admit(long nowNanos) {
    long owedNanos = Math.max(0, paidUntilNanos - nowNanos);
    if (owedNanos > (BURST - 1) * GAP_NANOS) {
      skipped++;
      return Optional.empty();
    }
    paidUntilNanos = nowNanos + owedNanos + GAP_NANOS;
    String ending = skipped == 0 ? "" : " " + skipped + " more since the last were not logged.";
    skipped = 0;
    return Optional.of(ending);
  }
}
