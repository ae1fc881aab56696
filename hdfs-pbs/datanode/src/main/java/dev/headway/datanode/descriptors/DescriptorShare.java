package dev.headway.datanode.descriptors;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.datanode.books.Counters;
import dev.headway.disk.NoDescriptorException;
import dev.headway.status.Counter;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The descriptors that Headway may hold in a DataNode, so that Hadoop's own opens never fail for
 * them. The room is what the rest of the process leaves free, less a reserve. Leases are given out
 * up to a quarter of the room, and are recalled once they are more than a third of it.
 *
 * <p>Counting the process's descriptors can be slow, so a thread does it. Between two counts only
 * so many requests may begin as could not fill a quarter of what was free. If the thread is late,
 * the last of them counts.
 */
public final class DescriptorShare {
  /** The process's descriptors. */
  interface Table {
    long limit();

    long open();
  }

  /** What a lease is for. Those that come first are recalled first. */
  public enum Use {
    /** Work for which nobody waits, such as a closed block's dirty pages. */
    SPARE,
    ORDINARY,
    HIGH_READ,
    /** Its holder has disk work to do before it can close. So these get half of the share. */
    SLOW_TO_RETURN;

    public static Use ofRead(Priority priority) {
      return priority == Priority.HIGH ? HIGH_READ : ORDINARY;
    }
  }

  /** Four times what a request opens at most: two files, two sockets, and their selectors. */
  private static final int FREE_PER_REQUEST = 64;

  private static final int LEAST_RESERVE = 32;
  private static final long COUNT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Counts that no request has asked for take at most this part of a core. */
  private static final int PAUSE_PER_COUNT = 200;

  private final Table table;
  private final Counters counters;
  private final LongSupplier clock;
  private final Thread thread = new Thread(this::watch, "headway-descriptors");
  private final Object counting = new Object();
  private final AtomicLong requestsLeft = new AtomicLong();
  private volatile long wakeAtRequestsLeft;
  private volatile boolean stopped;

  /** The leases that have not been recalled, oldest first. */
  @GuardedBy("this")
  private final Map<Use, Set<Lease>> leases = new EnumMap<>(Use.class);

  @GuardedBy("this")
  private long room;

  /** Includes slow leases that have been recalled, but are not back yet. Changed under the lock. */
  private volatile long held;

  @GuardedBy("this")
  private long slowNotRecalled;

  @GuardedBy("this")
  private boolean warned;

  public DescriptorShare(Table table, Counters counters, LongSupplier clock) {
    this.table = table;
    this.counters = counters;
    this.clock = clock;
  }

  public void start() {
    recount();
    thread.setDaemon(true);
    thread.start();
  }

  public void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  /** Notes that Hadoop opens a block for a request, on whatever volume. */
  public void noteRequest() {
    long left = requestsLeft.decrementAndGet();
    // With nothing to give back, as when all reads are cached, the count can wait for a lease.
    if (held > 0) {
      if (left == wakeAtRequestsLeft) {
        LockSupport.unpark(thread);
      }
      countIfDue();
    }
  }

  private void countIfDue() {
    if (requestsLeft.get() <= 0) {
      List<Lease> recalled = new ArrayList<>();
      synchronized (counting) {
        if (requestsLeft.get() <= 0) {
          count(recalled);
        }
      }
      tell(recalled);
    }
  }

  /** Counts the process's descriptors, and recalls what is now over the share. */
  public void recount() {
    List<Lease> recalled = new ArrayList<>();
    synchronized (counting) {
      count(recalled);
    }
    tell(recalled);
  }

  /**
   * Leases descriptors, if need be from a lesser use. Call it with no lock held.
   *
   * @throws NoDescriptorException if the share is used up, which has been counted
   */
  public Lease take(Use use, int descriptors) throws NoDescriptorException {
    countIfDue();
    List<Lease> recalled = new ArrayList<>();
    Lease lease = grant(use, descriptors, recalled);
    tell(recalled);
    if (lease == null) {
      countShortage("took no descriptors");
      throw new NoDescriptorException();
    }
    return lease;
  }

  /** A lease that is {@link Use#SLOW_TO_RETURN}. {@code onRecall} must not block. */
  public Closeable takeSlow(int descriptors, Runnable onRecall) throws NoDescriptorException {
    Lease lease = take(Use.SLOW_TO_RETURN, descriptors);
    lease.onRecall(onRecall);
    return lease;
  }

  /** Whether over half of the share is in use. */
  public synchronized boolean isTight() {
    return held > room / 8;
  }

  private synchronized @Nullable Lease grant(Use use, int descriptors, List<Lease> recalled) {
    long most = room / 4;
    boolean slow = use == Use.SLOW_TO_RETURN;
    if (descriptors > most || (slow && slowNotRecalled + descriptors > most / 2)) {
      return null;
    }
    recallDownTo(most - descriptors, slow ? Use.ORDINARY : use, recalled);
    if (held + descriptors > most) {
      return null;
    }
    Lease lease = new Lease(use, descriptors);
    leasesFor(use).add(lease);
    held += descriptors;
    slowNotRecalled += slow ? descriptors : 0;
    return lease;
  }

  private void count(List<Lease> recalled) {
    long limit = table.limit();
    long free = limit - table.open();
    long requests;
    synchronized (this) {
      room = Math.max(0, free + held - Math.max(LEAST_RESERVE, limit / 8));
      while (slowNotRecalled > room / 6) {
        recallOldest(Use.SLOW_TO_RETURN, recalled);
      }
      recallDownTo(room / 3, Use.SLOW_TO_RETURN, recalled);
      // With no room, everything has been recalled, and a count could free no more.
      requests = room == 0 ? Long.MAX_VALUE : Math.max(1, free / FREE_PER_REQUEST);
    }
    wakeAtRequestsLeft = requests / 2;
    requestsLeft.set(requests);
  }

  /** Recalls only leases whose use comes before {@code spared}. */
  @GuardedBy("this")
  private void recallDownTo(long most, Use spared, List<Lease> recalled) {
    for (Use use : Use.values()) {
      while (held > most && use.compareTo(spared) < 0 && !leasesFor(use).isEmpty()) {
        recallOldest(use, recalled);
      }
    }
  }

  @GuardedBy("this")
  private void recallOldest(Use use, List<Lease> recalled) {
    Lease lease = leasesFor(use).iterator().next();
    recalled.add(lease);
    if (use == Use.SLOW_TO_RETURN) {
      unlist(lease);
    } else {
      release(lease);
    }
  }

  @GuardedBy("this")
  private void unlist(Lease lease) {
    if (leasesFor(lease.use).remove(lease) && lease.use == Use.SLOW_TO_RETURN) {
      slowNotRecalled -= lease.descriptors;
    }
  }

  private synchronized void release(Lease lease) {
    unlist(lease);
    held -= lease.descriptors;
    lease.descriptors = 0;
  }

  private synchronized void makeSpare(Lease lease) {
    if (leasesFor(lease.use).contains(lease)) {
      unlist(lease);
      lease.use = Use.SPARE;
      leasesFor(Use.SPARE).add(lease);
    }
  }

  @GuardedBy("this")
  private Set<Lease> leasesFor(Use use) {
    return leases.computeIfAbsent(use, any -> new LinkedHashSet<>());
  }

  /** Outside the locks, as closing a deleted file can wait for its disk. */
  private void tell(List<Lease> recalled) {
    for (Lease lease : recalled) {
      countShortage("gave descriptors back");
      lease.recalled = true;
      lease.onRecall.run();
    }
  }

  private void countShortage(String what) {
    counters.count(Counter.DESCRIPTOR_SHORTAGES, what + ": near the limit on open files");
    if (isFirstShortage()) {
      Counters.LOG.warn(
          "Headway leaves some work to stock Hadoop, as the DataNode is near its limit on open"
              + " files. Raise that limit (ulimit -n, or LimitNOFILE). Further cases are only"
              + " counted.");
    }
  }

  private synchronized boolean isFirstShortage() {
    boolean first = !warned;
    warned = true;
    return first;
  }

  private void watch() {
    long pauseNanos = COUNT_NANOS;
    // Hadoop may interrupt every thread of a group as it stops, and parking would then spin.
    while (!stopped && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(pauseNanos);
      long beganNanos = clock.getAsLong();
      try {
        recount();
      } catch (RuntimeException e) {
        counters.fault("could not count the descriptors", e);
      }
      long tookNanos = clock.getAsLong() - beganNanos;
      pauseNanos = Math.min(20 * COUNT_NANOS, Math.max(COUNT_NANOS, PAUSE_PER_COUNT * tookNanos));
    }
  }

  /** Leave to hold some descriptors. Close it after them. */
  public final class Lease implements Closeable {
    // Both are guarded by the share's lock.
    private Use use;
    private int descriptors;

    private volatile boolean recalled;
    private volatile Runnable onRecall = () -> {};

    private Lease(Use use, int descriptors) {
      this.use = use;
      this.descriptors = descriptors;
    }

    /** Says how the descriptors are given back. That may run at once, and more than once. */
    public void onRecall(Runnable giveBack) {
      onRecall = giveBack;
      if (recalled) {
        giveBack.run();
      }
    }

    public boolean isRecalled() {
      return recalled;
    }

    /** Says that nobody waits for its work any longer. */
    public void becomeSpare() {
      makeSpare(this);
    }

    @Override
    public void close() {
      release(this);
    }
  }
}
