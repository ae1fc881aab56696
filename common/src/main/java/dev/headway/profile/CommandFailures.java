package dev.headway.profile;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * One disk's failed raw commands, which decide whether any of its volumes may send another.
 *
 * <p>libata ({@code ata_eh_speed_down_verdict}) turns a drive's NCQ off at the fourth time-out or
 * unexplained error in ten minutes, and slows its link at the fourth time-out or bus error. Just
 * after a change of transfer mode, the second in five minutes is enough. Ordinary I/O counts too.
 * So one failure is all that we risk: the path then rests until libata has forgotten it.
 */
public final class CommandFailures {
  /** libata's ten minutes, and one for the reset that follows a time-out. */
  public static final long REST_NANOS = TimeUnit.MINUTES.toNanos(11);

  /**
   * Commands that are at the drive together time out as one error. Any that waited for one of its
   * 32 tags would be sent after the reset, and could make the next.
   */
  public static final int MOST_AT_ONCE = 16;

  /** A time-out stalls the whole disk, so one that keeps having them gets a long rest. */
  private static final int MOST_RESTS_A_DAY = 3;

  private static final long DAY_NANOS = TimeUnit.DAYS.toNanos(1);

  private final LongSupplier clock;

  /** The last failure of each of the last few rests, oldest first. */
  @GuardedBy("this")
  private final Deque<Long> failedAtNanos = new ArrayDeque<>();

  @GuardedBy("this")
  private int atDrive;

  /** After a rest, reads go one at a time until one has succeeded. */
  @GuardedBy("this")
  private boolean inDoubt;

  public CommandFailures(LongSupplier clock) {
    this.clock = clock;
  }

  /** Why no command may be sent for now, if that is so. */
  public synchronized Optional<String> rest() {
    long nowNanos = clock.getAsLong();
    if (failedAtNanos.size() == MOST_RESTS_A_DAY
        && nowNanos - failedAtNanos.getFirst() < DAY_NANOS) {
      return Optional.of("the disk has failed raw commands three times within a day");
    }
    return hasJustFailed(nowNanos)
        ? Optional.of("the disk has failed a raw command in the last 11 minutes")
        : Optional.empty();
  }

  /** Whether a read may send its commands. If so, {@link #end} is due. */
  public synchronized boolean begin() {
    if (atDrive >= (inDoubt ? 1 : MOST_AT_ONCE) || rest().isPresent()) {
      return false;
    }
    atDrive++;
    return true;
  }

  public synchronized void end() {
    atDrive--;
  }

  public synchronized void succeeded() {
    inDoubt = inDoubt && rest().isPresent();
  }

  public synchronized void failed() {
    long nowNanos = clock.getAsLong();
    if (hasJustFailed(nowNanos)) {
      failedAtNanos.removeLast();
    } else if (failedAtNanos.size() == MOST_RESTS_A_DAY) {
      failedAtNanos.removeFirst();
    }
    failedAtNanos.addLast(nowNanos);
    inDoubt = true;
  }

  @GuardedBy("this")
  private boolean hasJustFailed(long nowNanos) {
    return !failedAtNanos.isEmpty() && nowNanos - failedAtNanos.getLast() < REST_NANOS;
  }
}
