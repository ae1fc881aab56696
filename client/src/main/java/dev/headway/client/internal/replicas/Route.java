package dev.headway.client.internal.replicas;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One read's way to a replica that serves it. Replicas are named by their disks, and come in
 * Hadoop's order. Not thread-safe.
 *
 * <p>The usual replica is asked first even while its disk is slow, with an {@link Offer} to go
 * elsewhere. Only its DataNode knows whether the data is cached, and whether the disk has
 * recovered, and it answers at once. A read leaves each replica at most once, so it ends at one
 * that has to serve it.
 */
public final class Route {
  /** Another replica is clearly sooner if this one takes so many times as long. */
  private static final int CLEARLY = 2;

  private final KnownDisks disks;
  private final List<String> left = new ArrayList<>();

  public Route(KnownDisks disks) {
    this.disks = disks;
  }

  /** Makes it the route of a new read. */
  public void restart() {
    left.clear();
  }

  /** Whether {@link #next} is sure to be the first replica. */
  public boolean isUsual() {
    return left.isEmpty() && disks.areAllWell();
  }

  /** The place in the list of the replica to ask. There must be one. */
  public int next(List<String> replicas) {
    int best = 0;
    long bestNanos = Long.MAX_VALUE;
    for (int i = 0; i < replicas.size(); i++) {
      long nanos = disks.readNanos(replicas.get(i));
      if (left.isEmpty()) {
        // All that will answer are equal. So reads gather on one, and the others go on streaming.
        nanos = nanos == KnownDisks.SILENT_NANOS ? nanos : 0;
      }
      // Of two equals, one that has not been asked is the better.
      long rank = 2 * nanos + (left.contains(replicas.get(i)) ? 1 : 0);
      if (rank < bestNanos) {
        best = i;
        bestNanos = rank;
      }
    }
    disks.trying(replicas.get(best));
    return best;
  }

  /** Begins a request to one of the replicas. */
  public Visit ask(String disk, List<String> replicas) {
    long soonestNanos = Long.MAX_VALUE;
    for (String other : replicas) {
      long nanos = other.equals(disk) ? Long.MAX_VALUE : disks.readNanos(other);
      if (nanos < KnownDisks.SILENT_NANOS || !left.contains(other)) {
        soonestNanos = Math.min(soonestNanos, nanos);
      }
    }
    boolean stays = soonestNanos == Long.MAX_VALUE || left.contains(disk);
    long millis = CLEARLY * TimeUnit.NANOSECONDS.toMillis(soonestNanos);
    return new Visit(disk, stays ? Offer.STAY : Offer.toLeaveAbove(millis));
  }

  /** One request to one replica. */
  public final class Visit {
    private final String disk;
    private final Offer offer;
    private final boolean impatient;
    private final long askedNanos = disks.nanoTime();
    private boolean declined;

    private Visit(String disk, Offer offer) {
      this.disk = disk;
      this.offer = offer;
      this.impatient = offer.mayLeave() && !disks.isUntold(disk);
    }

    public Offer offer() {
      return offer;
    }

    /**
     * Whether a silence means that the read is swallowed. A DataNode that schedules the disk sends
     * a byte now and then while the disk is only busy, and any other does not.
     */
    public boolean isImpatient() {
      return impatient;
    }

    /** Takes the state in the reply, which is null if it has none. */
    public void answered(@Nullable DiskState state) {
      disks.heard(disk, state);
      declined = state != null && state.isDeclined();
    }

    public boolean isDeclined() {
      return declined;
    }

    /** Notes a silence. Unlike the rest, any thread may call it. */
    public void swallowed() {
      disks.swallowed(disk, askedNanos);
    }

    /** Notes that the read goes on to another replica. */
    public void leave() {
      left.add(disk);
    }

    /** Notes that a small read has all its bytes. */
    public void served() {
      if (!left.isEmpty()) {
        disks.took(disk, disks.nanoTime() - askedNanos);
      }
    }
  }
}
