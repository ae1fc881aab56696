package dev.headway.core.stream;

import dev.headway.core.share.TenantId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a disk's reads belong together. Reads that lie near each other are worth keeping
 * the head for, and a client that goes on just where it ended is worth reading ahead for.
 *
 * <p>The adaptive DRR paper compares a request with the last one only. A tenant here has many
 * threads and files, so a request may continue any of its recent runs. Scattered reads from the
 * page cache begin no run, and so cannot push others out.
 */
public final class Locality {
  static final int MOST_RUNS = 64;
  static final int MOST_TENANTS = 1024;

  /** About a track. The paper's 128 KiB is less than the disorder among one reader's threads. */
  private static final long NEAR_BYTES = 1 << 20;

  /**
   * A run that so many newer ones have followed has no neighbours, or random reads would find them.
   */
  private static final int NEAR_RUNS = 32;

  /** HBase's reads overlap by a block header, and scans skip a little. */
  private static final long SEQUENTIAL_SLACK_BYTES = 8 << 10;

  private static final long SEQUENTIAL_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Different blocks lie this many bits apart. */
  private static final int BLOCK_BITS = 36;

  private static final class Runs {
    private final List<Run> all = new ArrayList<>();
    private long begun;
  }

  private final Map<TenantId, Runs> byTenant = new RecentlyUsed<>(MOST_TENANTS);

  /** A place in a block, in a numbering in which near on the disk is near. */
  public static long address(long blockId, long offset) {
    return (blockId << BLOCK_BITS) + offset;
  }

  /** Adds a read that goes to the disk to the run that it is near, or else to a new one. */
  public Run place(TenantId tenant, long address, long bytes, long nowNanos) {
    Runs runs = byTenant.computeIfAbsent(tenant, id -> new Runs());
    Run run = near(runs, address, bytes);
    if (run == null) {
      run = begin(runs, nowNanos);
    }
    run.address = address;
    run.use = runs.begun;
    run.extend();
    return run;
  }

  /** Whether a read would lie in a local run, and so be likely to have more after it. */
  public boolean isInRun(TenantId tenant, long address, long bytes) {
    Runs runs = byTenant.get(tenant);
    Run run = runs == null ? null : near(runs, address, bytes);
    return run != null && run.isLocal();
  }

  /** How much this client has read in sequence up to here; 0 if it has not. */
  public long sequentialBytes(TenantId tenant, String client, long address, long nowNanos) {
    Runs runs = byTenant.get(tenant);
    Run run = runs == null ? null : continued(runs, client, address, nowNanos);
    return run == null ? 0 : run.sequentialBytes;
  }

  /**
   * Notes the range that a client has been sent.
   *
   * @param knownBytes how much it is known to have read in sequence before, from {@link
   *     #sequentialBytes} or from another block
   * @param fromDisk whether any of it came from the disk
   */
  public void sent(
      TenantId tenant,
      String client,
      long address,
      long bytes,
      long knownBytes,
      boolean fromDisk,
      long nowNanos) {
    Runs runs =
        fromDisk ? byTenant.computeIfAbsent(tenant, id -> new Runs()) : byTenant.get(tenant);
    Run run = runs == null ? null : continued(runs, client, address, nowNanos);
    long sequentialBytes = bytes + Math.max(knownBytes, run == null ? 0 : run.sequentialBytes);
    if (runs != null && run == null && fromDisk) {
      run = near(runs, address, bytes);
      if (run == null || liveBytes(run, nowNanos) > sequentialBytes) {
        run = begin(runs, nowNanos);
      }
    }
    if (run != null) {
      run.sequentialBytes = sequentialBytes;
      run.endAddress = address + bytes;
      run.endedNanos = nowNanos;
      run.client = client.hashCode();
    }
  }

  private static @Nullable Run near(Runs runs, long address, long bytes) {
    for (Run run : runs.all) {
      if (Math.abs(address - run.address) <= NEAR_BYTES + bytes
          && run.requests() > 0
          && runs.begun - run.use < NEAR_RUNS) {
        return run;
      }
    }
    return null;
  }

  private static @Nullable Run continued(Runs runs, String client, long address, long nowNanos) {
    for (Run run : runs.all) {
      if (Math.abs(address - run.endAddress) <= SEQUENTIAL_SLACK_BYTES
          && run.client == client.hashCode()
          && liveBytes(run, nowNanos) > 0) {
        return run;
      }
    }
    return null;
  }

  /** Of the runs that are no longer anybody's neighbour, the shortest makes room. */
  private static Run begin(Runs runs, long nowNanos) {
    Run run = new Run();
    run.use = ++runs.begun;
    if (runs.all.size() < MOST_RUNS) {
      runs.all.add(run);
      return run;
    }
    int chosen = 0;
    for (int i = 1; i < MOST_RUNS; i++) {
      Run one = runs.all.get(i);
      Run other = runs.all.get(chosen);
      long longerBy = worth(runs, one, nowNanos) - worth(runs, other, nowNanos);
      chosen = longerBy < 0 || (longerBy == 0 && one.use < other.use) ? i : chosen;
    }
    runs.all.set(chosen, run);
    return run;
  }

  private static long worth(Runs runs, Run run, long nowNanos) {
    return runs.begun - run.use < NEAR_RUNS ? Long.MAX_VALUE : liveBytes(run, nowNanos);
  }

  private static long liveBytes(Run run, long nowNanos) {
    return nowNanos - run.endedNanos < SEQUENTIAL_MEMORY_NANOS ? run.sequentialBytes : 0;
  }
}
