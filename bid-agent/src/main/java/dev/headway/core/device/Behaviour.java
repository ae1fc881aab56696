package dev.headway.core.device;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Judges from rounds of scattered reads whether a device is worth scheduling. Not thread-safe.
 *
 * <p>With no evidence the device's name stands. Scheduling an SSD costs some speed, but passing a
 * hard disk through costs the promise, so that takes the most evidence: nearly every read fast, for
 * several rounds, over more cold data than a drive's cache holds. A slow read is no evidence if the
 * device's other work explains it. Each time that a device is taken back, it is kept twice as long.
 */
public final class Behaviour {
  /** What a device behaved like in one round. */
  public static final class Verdict {
    private final boolean seeks;
    private final long medianNanos;

    private Verdict(boolean seeks, long medianNanos) {
      this.seeks = seeks;
      this.medianNanos = medianNanos;
    }

    /** Whether scattered reads take milliseconds, as on a network volume too. */
    public boolean seeks() {
      return seeks;
    }

    public long medianNanos() {
      return medianNanos;
    }

    /** Its name in JSON, which is that of {@code headway.disk.kind}. */
    public String kind() {
      return seeks ? "hdd" : "ssd";
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%s, with scattered reads in %.2f ms",
          seeks ? "a hard disk" : "an SSD",
          medianNanos / 1e6);
    }
  }

  // A round, and how many of its reads make it fast or slow.
  private static final int ROUND_READS = 16;
  private static final int FAST_READS = 15;
  private static final int SLOW_READS = 10;
  private static final int SLOW_READS_TO_RESTORE_NAME = 4;

  // No spindle turns to a random sector this soon, and no idle SSD takes this long.
  private static final long FAST_NANOS = 500_000;
  private static final long SLOW_NANOS = 2_000_000;

  // Other work explains a wait at these rates, which no spindle reaches.
  private static final long BUSY_BYTES_PER_SECOND = 300_000_000;
  private static final long BUSY_REQUEST_NANOS = 200_000;

  // What it takes to change a device's treatment.
  private static final int ROUNDS_TO_SCHEDULE = 2;
  private static final int ROUNDS_TO_PASS = 3;
  private static final long COLD_BYTES_TO_PASS = 1L << 30;
  private static final long FIRST_HOLD_NANOS = MINUTES.toNanos(10);
  private static final long LONGEST_HOLD_NANOS = DAYS.toNanos(1);

  // Between rounds. They cost a hard disk seeks, and an SSD next to nothing.
  private static final long FIRST_REST_NANOS = SECONDS.toNanos(5);
  private static final long PASSED_REST_NANOS = MINUTES.toNanos(1);
  private static final long SCHEDULED_REST_NANOS = MINUTES.toNanos(5);

  private final boolean saysRotational;
  private final List<ScatteredRead> round = new ArrayList<>();

  /** The files that the present run of rounds with news has read, with their cold bytes. */
  private final Map<String, Long> coldBytes = new HashMap<>();

  private Optional<Verdict> verdict = Optional.empty();
  private int newsRounds;
  private boolean newsIsSlow;
  private long undecidedRestNanos = FIRST_REST_NANOS;
  private long holdNanos = FIRST_HOLD_NANOS;
  private long heldUntilNanos;
  private long dueNanos;

  public Behaviour(boolean saysRotational, long nowNanos) {
    this.saysRotational = saysRotational;
    this.heldUntilNanos = nowNanos;
    this.dueNanos = nowNanos;
  }

  /** Whether the device is to be scheduled. */
  public boolean seeks() {
    return verdict.map(Verdict::seeks).orElse(saysRotational);
  }

  /** Empty while only the name is known. */
  public Optional<Verdict> verdict() {
    return verdict;
  }

  /** Whether it wants another read now. */
  public boolean isDue(long nowNanos) {
    return nowNanos - dueNanos >= 0;
  }

  public void add(ScatteredRead read, long nowNanos) {
    round.add(read);
    if (round.size() == ROUND_READS) {
      endRound(nowNanos);
      round.clear();
    }
  }

  private void endRound(long nowNanos) {
    Optional<Verdict> found = judgeRound();
    boolean slow = found.isPresent() && found.get().seeks;
    if (found.isPresent() && isNews(slow)) {
      if (slow != newsIsSlow) {
        forgetNews();
        newsIsSlow = slow;
      }
      round.forEach(read -> coldBytes.merge(read.file, read.coldBytes, Math::max));
      if (++newsRounds < (slow ? ROUNDS_TO_SCHEDULE : ROUNDS_TO_PASS)) {
        return;
      }
      if (slow) {
        verdict = found;
        heldUntilNanos = nowNanos + holdNanos;
        holdNanos = Math.min(2 * holdNanos, LONGEST_HOLD_NANOS);
      } else if (mayPass(nowNanos)) {
        verdict = found;
      }
    } else if (found.isPresent()) {
      verdict = found;
    }
    forgetNews();
    rest(nowNanos);
  }

  /** Fast reads may come from a cache, so one round of them does not even confirm a name. */
  private boolean isNews(boolean slow) {
    return slow != seeks() || (!slow && !verdict.isPresent());
  }

  private void forgetNews() {
    newsRounds = 0;
    coldBytes.clear();
  }

  private boolean mayPass(long nowNanos) {
    long bytes = 0;
    for (long fileBytes : coldBytes.values()) {
      bytes += fileBytes;
    }
    return nowNanos - heldUntilNanos >= 0 && bytes >= COLD_BYTES_TO_PASS;
  }

  private void rest(long nowNanos) {
    long restNanos = seeks() ? SCHEDULED_REST_NANOS : PASSED_REST_NANOS;
    if (!verdict.isPresent()) {
      restNanos = Math.min(restNanos, undecidedRestNanos);
      undecidedRestNanos = 2 * restNanos;
    }
    dueNanos = nowNanos + restNanos;
  }

  private Optional<Verdict> judgeRound() {
    long[] nanos = new long[ROUND_READS];
    int slowReads = 0;
    int fastReads = 0;
    for (int i = 0; i < ROUND_READS; i++) {
      nanos[i] = round.get(i).nanos;
      slowReads += isSlow(round.get(i)) ? 1 : 0;
      fastReads += isFast(round.get(i)) ? 1 : 0;
    }
    Arrays.sort(nanos);
    int enough = saysRotational && !seeks() ? SLOW_READS_TO_RESTORE_NAME : SLOW_READS;
    boolean slow = slowReads >= enough;
    return slow || fastReads >= FAST_READS
        ? Optional.of(new Verdict(slow, nanos[ROUND_READS / 2]))
        : Optional.empty();
  }

  /** On busy cores only the kernel's count shows it: its milliseconds have not moved. */
  private static boolean isFast(ScatteredRead read) {
    return read.nanos < FAST_NANOS || read.meanwhile.readNanos == 0;
  }

  private boolean isSlow(ScatteredRead read) {
    ScatteredRead.Meanwhile device = read.meanwhile;
    boolean provenSolid = !saysRotational && verdict.isPresent() && !seeks();
    if (provenSolid && !device.alone) {
      return false;
    }
    // To overrule a name, the other requests must each have taken a seek's time too.
    long requestNanos = saysRotational ? BUSY_REQUEST_NANOS : SLOW_NANOS;
    double explainedNanos =
        1e9 * device.bytes / BUSY_BYTES_PER_SECOND + (double) requestNanos * device.otherRequests;
    // The kernel's count leaves out a cgroup's throttle, and this thread's wait for a core.
    return Math.min(read.nanos, device.readNanos) - explainedNanos >= SLOW_NANOS;
  }
}
