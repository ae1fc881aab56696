package dev.headway.core.device;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * The disk time that may be in flight. The size of a chunk and the depth of the drive's queue both
 * follow from it.
 *
 * <p>Work has a rank, 0 being the most urgent. Its budget is the goal while more urgent work has
 * been seen lately, and a multiple of that otherwise: holding back would protect nobody. For the
 * same reason it grows by the delay that other programs cause anyway.
 */
public final class InFlightBudget {
  /** How long urgent work is remembered. The first request after that finds a wide budget. */
  public static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final int UNPROTECTED_GOALS = 16;

  /** One being served and one behind it, so that the disk never waits for the host. */
  private static final int LEAST_DEPTH = 2;

  /** A SATA drive's queue. */
  private static final int MOST_DEPTH = 32;

  /**
   * What a short request counts for. Its seek is left out, as the drive may serve an urgent read
   * ahead of it, which it never does ahead of a request that needs no seek.
   */
  private static final long LEAST_REQUEST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private static final long OVERRUN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final CostModel TYPICAL = new CostModel(DiskCosts.TYPICAL);
  private static final long LEAST_CHUNK_BYTES = 64 << 10;
  private static final long MOST_CHUNK_BYTES = 4 << 20;

  /** What the operator has set. */
  public static final class Goal {
    final long nanos;
    final long mostChunkBytes;
    final long mostQuietChunkBytes;

    /**
     * Describes a goal.
     *
     * @param nanos the disk time that an urgent read should find ahead of it at most
     * @param mostChunkBytes an upper limit on a chunk, while there is urgent work to protect
     * @param mostQuietChunkBytes the same while there is none
     */
    public Goal(long nanos, long mostChunkBytes, long mostQuietChunkBytes) {
      this.nanos = nanos;
      this.mostChunkBytes = mostChunkBytes;
      this.mostQuietChunkBytes = mostQuietChunkBytes;
    }
  }

  private final CostModel costs;
  private final OutsideDelay outside = new OutsideDelay();
  private final FillSearch fill;
  private final WriteCache cache;

  // By rank. A rank's figures include those of the more urgent ones.
  private final long[] protectedUntilNanos;
  private final long[] inFlightNanos;
  private final int[] depth;
  private Goal goal;

  /** The least that any urgent work has lately been able to afford, and until when that counts. */
  private long affordedNanos;

  private long affordedUntilNanos;

  public InFlightBudget(Goal goal, CostModel costs, int ranks, long nowNanos) {
    this.goal = goal;
    this.costs = costs;
    this.fill = new FillSearch(costs::forgetWrites);
    this.cache = new WriteCache(costs);
    this.protectedUntilNanos = new long[ranks];
    this.inFlightNanos = new long[ranks];
    this.depth = new int[ranks];
    this.affordedUntilNanos = nowNanos;
    Arrays.fill(protectedUntilNanos, nowNanos);
  }

  public void aimAt(Goal newGoal) {
    goal = newGoal;
  }

  /** Notes work of this rank whose latency matters. */
  public void protect(int rank, long nowNanos) {
    Arrays.fill(protectedUntilNanos, rank + 1, protectedUntilNanos.length, nowNanos + MEMORY_NANOS);
  }

  /** Notes that protected work can afford to find this much ahead of it; 0 if it has not said. */
  public void afford(long nanos, long nowNanos) {
    if (nanos <= affordedNanos || affordedUntilNanos - nowNanos <= 0) {
      affordedNanos = nanos;
      affordedUntilNanos = nowNanos + MEMORY_NANOS;
    }
  }

  /** What a read that went now might find ahead of it, from work of this rank and from outside. */
  public long aheadNanos(int rank, long nowNanos) {
    return Math.max(
            inFlightNanos[rank], LEAST_DEPTH * costs.transferNanos(chunkBytes(rank, nowNanos)))
        + outside.nanos();
  }

  /** Whether work of this rank is in anybody's way. */
  public boolean isTight(int rank, long nowNanos) {
    return protectedUntilNanos[rank] - nowNanos > 0;
  }

  /** Whether a stream of this rank may be left to put on the disk whatever it likes. */
  public boolean isUnlimited(int rank, long nowNanos) {
    return !isTight(rank, nowNanos) && goal.mostQuietChunkBytes >= 1 << 20;
  }

  /** The budget of work of this rank. */
  public long nanos(int rank, long nowNanos) {
    long wideNanos = UNPROTECTED_GOALS * goal.nanos;
    long allowedNanos = affordedUntilNanos - nowNanos > 0 ? affordedNanos : 0;
    long tightNanos = Math.max(goal.nanos, Math.min(allowedNanos, wideNanos));
    return (isTight(rank, nowNanos) ? tightNanos : wideNanos) + outside.nanos();
  }

  /** Whether other programs delay urgent work so much that holding ours back protects nobody. */
  public boolean isOverrun() {
    return outside.nanos() >= OVERRUN_NANOS;
  }

  /** Says that the delay so far was the disk's own, and no other program's. */
  public void forgetOutsideDelay() {
    outside.forget();
  }

  /** Half of the budget, or more if the device needs more to be kept busy. */
  public long chunkBytes(int rank, long nowNanos) {
    return fill.chunkBytes(leastChunkBytes(rank, nowNanos), mostChunkBytes(rank, nowNanos));
  }

  /**
   * A power of two, so that chunks fit large folios. A device that seems slow may only be far away,
   * so no chunk is shorter than half a typical disk's at the goal.
   */
  private long leastChunkBytes(int rank, long nowNanos) {
    long typicalBytes = TYPICAL.bytesIn(goal.nanos / LEAST_DEPTH) / 2;
    long bytes = Math.max(typicalBytes, costs.bytesIn(nanos(rank, nowNanos) / LEAST_DEPTH));
    return Math.max(LEAST_CHUNK_BYTES, Long.highestOneBit(bytes));
  }

  private long mostChunkBytes(int rank, long nowNanos) {
    long bytes = isTight(rank, nowNanos) ? goal.mostChunkBytes : goal.mostQuietChunkBytes;
    return Math.max(LEAST_CHUNK_BYTES, Math.min(MOST_CHUNK_BYTES, bytes));
  }

  /** How long until the drive's cache has room for a write. With a wide budget, it may fill. */
  public long untilWriteNanos(int rank, long nowNanos) {
    return isTight(rank, nowNanos) ? Math.max(0, cache.heldNanos() - nanos(rank, nowNanos)) : 0;
  }

  /** Counts a write's chunk as in the drive's cache. */
  public void write(long address, long bytes, boolean seeks) {
    cache.add(bytes, costs.zoneNanos(address, bytes), seeks);
  }

  /**
   * Notes that the chunks which end from now on are another stream's, and may lie in another zone.
   */
  public void changeStream() {
    fill.startOver();
  }

  /** Notes time in which the drive was free to empty its cache. */
  public void drain(long nanos) {
    cache.drain(nanos);
  }

  /** Whether the device acknowledges writes before it makes them. */
  public boolean cachesWrites() {
    return cache.isPresent();
  }

  /**
   * Learns the device from a chunk that has ended.
   *
   * @param nanos its disk time
   * @param responseNanos the time since it was sent
   */
  public void learn(
      int rank,
      boolean write,
      long bytes,
      boolean sought,
      long nanos,
      long responseNanos,
      long nowNanos) {
    if (responseNanos < bytes * CostModel.LEAST_NANOS_PER_BYTE) {
      return;
    }
    if (write && sought) {
      cache.learn(bytes, responseNanos);
    }
    boolean paced = write && cache.needsPacing() && isTight(rank, nowNanos);
    if (!sought && !paced && isTight(rank, nowNanos)) {
      fill.learn(bytes, nanos, leastChunkBytes(rank, nowNanos), mostChunkBytes(rank, nowNanos));
    }
    // A paced write times the cache, not the platter.
    if (!paced) {
      costs.learn(write, bytes, nanos, sought);
    } else if (cache.isPresent()) {
      costs.forgetWrites();
    }
  }

  /** What is known of the device, and what follows from it for work of this rank. */
  public Learnt learnt(int rank, long nowNanos) {
    long chunkBytes = chunkBytes(rank, nowNanos);
    return new Learnt(costs, cache, chunkBytes, LEAST_DEPTH * chunkBytes);
  }

  /** Whether a request of this size may start. */
  public boolean admits(int rank, long bytes, long nowNanos) {
    return fits(rank, inFlightNanos[rank] + costNanos(bytes), nanos(rank, nowNanos));
  }

  /**
   * Whether a chunk may start. Chunks keep a disk busy two at a time, unless others starve them.
   */
  public boolean admitsChunk(int rank) {
    return fits(rank, inFlightNanos[rank], outside.nanos());
  }

  private boolean fits(int rank, long nanos, long mostNanos) {
    return depth[rank] < LEAST_DEPTH || (depth[rank] < MOST_DEPTH && nanos <= mostNanos);
  }

  /** Counts a request as in flight, and returns what to give to {@link #giveBack}. */
  public long take(int rank, long bytes) {
    long nanos = costNanos(bytes);
    add(rank, nanos, 1);
    return nanos;
  }

  public void giveBack(int rank, long takenNanos) {
    add(rank, -takenNanos, -1);
  }

  /** Compares the disk time of a request that has ended with what the cost model gave for it. */
  public void observe(long measuredNanos, long predictedNanos) {
    cache.observe(measuredNanos - predictedNanos);
    outside.observe(measuredNanos, predictedNanos);
  }

  private long costNanos(long bytes) {
    return Math.max(LEAST_REQUEST_NANOS, costs.transferNanos(bytes));
  }

  private void add(int rank, long nanos, int requests) {
    for (int lower = rank; lower < depth.length; lower++) {
      inFlightNanos[lower] += nanos;
      depth[lower] += requests;
    }
  }
}
