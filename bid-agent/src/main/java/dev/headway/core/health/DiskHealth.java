package dev.headway.core.health;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges one disk, a look at a time. Not thread-safe.
 *
 * <p>A sample is slow if it took four times what its seeks and bytes usually take, with those of
 * other programs. So a busy disk is not a slow one. A verdict needs most of the last samples, and
 * one flush or one bad sector makes none. Other programs' requests may or may not have needed
 * seeks. The doubt goes against a change: they are taken to have while the disk is well, and not to
 * have while it is slow.
 */
public final class DiskHealth {
  /** The time between looks, in which all other times here are counted. */
  public static final Duration LOOK = Duration.ofMillis(250);

  private static final double SLOW = 4;
  private static final double RECOVERED = 2.5;
  private static final int SAMPLES = 8;
  private static final int SLOW_SAMPLES = 5;

  /** All of them, as even a slow disk is quick where its head happens to be. */
  private static final int RECOVERED_SAMPLES = 8;

  private static final int STALLED_LOOKS = 2;
  private static final int FROZEN_LOOKS = 12;
  private static final int THAWING_LOOKS = 8;
  private static final int PROBE_LOOKS = 4;

  /** A disk with no block to read can show nothing, and must not stay out of use for ever. */
  private static final int FORGIVEN_LOOKS = 1200;

  /** Half a seek: a request that needs a whole one is then still far from slow. */
  private static final double OTHER_REQUEST_NANOS = 6e6;

  /** A sample teaches the usual costs if others' work is at most this part of it. */
  private static final double MOST_OTHERS = 0.5;

  private static final int SMALL_READ_BYTES = 64 << 10;

  /** Its transfer takes about as long as its seek, so it shows whichever is slow. */
  private static final int LONG_READ_BYTES = 2 << 20;

  private final UsualCosts usual = new UsualCosts();

  /** The slowness of the latest samples. */
  private final double[] recent = new double[SAMPLES];

  private long samples;

  /** A bit for each of the latest samples, which is set if it speaks for the other verdict. */
  private int votes;

  private boolean slow;
  private int looksSinceSample;
  private int looksSinceSlow;
  private int thawingLooks;
  private double usualReadNanos;
  private boolean knowsBytes;

  /**
   * Takes what a {@link WorkMeter} has found.
   *
   * @param node all of the node's disks, with or without this one
   */
  public Condition look(@Nullable Sample sample, int stillLooks, List<DiskHealth> node) {
    looksSinceSample++;
    looksSinceSlow++;
    if (sample != null) {
      judge(sample, siblingsIn(node));
    }
    if (Integer.bitCount(votes) >= (slow ? RECOVERED_SAMPLES : SLOW_SAMPLES)
        || (slow && looksSinceSlow > FORGIVEN_LOOKS)) {
      slow = !slow;
      votes = 0;
    }
    thawingLooks = stillLooks >= FROZEN_LOOKS ? THAWING_LOOKS : Math.max(0, thawingLooks - 1);
    double slowness = medianSlowness();
    return new Condition(
        slow,
        stillLooks >= STALLED_LOOKS,
        thawingLooks > 0,
        slowness,
        Math.max((long) (slowness * usualReadNanos), stillLooks * LOOK.toNanos()));
  }

  /**
   * Whether it needs a read of its own, since work keeps away from a slow disk. Once one has gone
   * well, the next is due at once.
   */
  public boolean wantsProbe() {
    return slow && ((votes & 1) != 0 || looksSinceSample >= PROBE_LOOKS);
  }

  /** How long that read should be. A long one tells nothing where no usual speed is known. */
  public int probeBytes() {
    return knowsBytes ? LONG_READ_BYTES : SMALL_READ_BYTES;
  }

  private List<UsualCosts> siblingsIn(List<DiskHealth> node) {
    List<UsualCosts> siblings = new ArrayList<>();
    for (DiskHealth disk : node) {
      if (!disk.equals(this)) {
        siblings.add(disk.usual);
      }
    }
    return siblings;
  }

  private void judge(Sample sample, List<UsualCosts> siblings) {
    double seekNanos = usual.seekNanos(siblings);
    double byteNanos = usual.byteNanos(siblings);
    knowsBytes = usual.knowsBytes(siblings);
    usualReadNanos = seekNanos + SMALL_READ_BYTES * byteNanos;
    double ownNanos = sample.seeks * seekNanos + sample.bytes * byteNanos;
    double mostOthersNanos =
        sample.otherBytes * byteNanos + sample.otherRequests * OTHER_REQUEST_NANOS;
    // Each of our own reads may have had a second request, for its checksums or its inode.
    double leastOthersNanos =
        sample.otherBytes * byteNanos
            + Math.min(sample.otherRequests, sample.seeks) * OTHER_REQUEST_NANOS;
    double slowness = sample.nanos / (ownNanos + (slow ? leastOthersNanos : mostOthersNanos));
    boolean isSlow = sample.nanos >= SLOW * (ownNanos + mostOthersNanos);
    boolean dissents = slow ? slowness < RECOVERED : isSlow;
    votes = (votes << 1 | (dissents ? 1 : 0)) & ((1 << SAMPLES) - 1);
    recent[(int) (samples++ % SAMPLES)] = slowness;
    looksSinceSample = 0;
    looksSinceSlow = isSlow ? 0 : looksSinceSlow;
    if (!slow && mostOthersNanos <= MOST_OTHERS * (ownNanos + mostOthersNanos)) {
      usual.learn(sample.seeks, sample.bytes, sample.nanos - mostOthersNanos, isSlow);
    }
  }

  private double medianSlowness() {
    double[] sorted = Arrays.copyOf(recent, (int) Math.min(samples, SAMPLES));
    Arrays.sort(sorted);
    return sorted.length == 0 ? 0 : sorted[sorted.length / 2];
  }
}
