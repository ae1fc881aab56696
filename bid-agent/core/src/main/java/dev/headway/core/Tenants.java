package dev.headway.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Deficit round robin over a disk's tenants, with floors and caps: whose batch is next.
 *
 * <p>A round gives each tenant a quantum in proportion to its weight. A batch may be far larger,
 * and its tenant then skips rounds until the deficit is paid. Rather than step through those, each
 * tenant keeps the number of the round in which it is clear again, and the lowest goes next.
 */
final class Tenants<C extends Chunk> {
  static final int MOST_IDLE = 1024;
  static final long IDLE_MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Beyond one turn, this much disk time may be taken ahead of the round, or saved up. */
  private static final long CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Service under a floor or by promotion is not held against a tenant past this many credits. */
  private static final int MOST_DEFICIT = 4;

  /** A cap holds over about this long: waiting out others' batches loses a tenant nothing. */
  private static final long CAP_SLACK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Floors that add up to more are scaled down, so that tenants without one still move. */
  private static final double MOST_FLOORS = 0.9;

  private final Map<TenantId, Tenant<C>> known = new HashMap<>();
  private final List<Tenant<C>> active = new ArrayList<>();
  private final Set<Tenant<C>> idle = new LinkedHashSet<>();
  private final Pools<C> pools = new Pools<>();
  private final Meter meter;
  private Shares shares;
  private long turnBytes;

  /** The current round. It never goes back. */
  private double round;

  /** All disk time that has been charged: the clock by which floors accrue. */
  private long chargedNanos;

  private double activeWeight;
  private double floorScale = 1;
  private double smallPrice = 1;

  Tenants(Shares shares, long turnBytes, Meter meter) {
    this.shares = shares;
    this.turnBytes = turnBytes;
    this.meter = meter;
    pools.follow(shares.ranks);
  }

  void configure(Shares newShares, long newTurnBytes, long nowNanos) {
    boolean onlyRanksChange =
        newShares.shareOf == shares.shareOf && newShares.ranks.ladder() == shares.ranks.ladder();
    shares = newShares;
    turnBytes = newTurnBytes;
    pools.follow(shares.ranks);
    if (onlyRanksChange) {
      return;
    }
    for (Tenant<C> tenant : known.values()) {
      Share share = shares.shareOf.apply(tenant.id);
      if (share.cap != tenant.share.cap) {
        tenant.cappedUntilNanos = nowNanos;
      }
      tenant.share = share;
      tenant.reweigh(share.weight, round);
    }
  }

  /** Finds or makes a tenant, and keeps it active until a matching {@link #release}. */
  Tenant<C> hold(TenantId id, long nowNanos) {
    Tenant<C> tenant = known.get(id);
    if (tenant == null) {
      tenant = new Tenant<>(id, shares.shareOf.apply(id));
      tenant.round = round;
      tenant.cappedUntilNanos = nowNanos;
      known.put(id, tenant);
    }
    if (tenant.holds++ == 0) {
      idle.remove(tenant);
      active.add(tenant);
      tenant.floorAccruedToNanos = chargedNanos;
    }
    return tenant;
  }

  /** A tenant that is being held. */
  Tenant<C> held(TenantId id) {
    Tenant<C> tenant = known.get(id);
    if (tenant == null) {
      throw new IllegalStateException("a tenant was forgotten while it had work");
    }
    return tenant;
  }

  void release(Tenant<C> tenant, long nowNanos) {
    if (--tenant.holds == 0) {
      accrueFloor(tenant, creditNanos());
      active.remove(tenant);
      tenant.idleSinceNanos = nowNanos;
      idle.add(tenant);
      forgetIdle(nowNanos);
    }
  }

  void forgetIdle(long nowNanos) {
    for (Iterator<Tenant<C>> oldest = idle.iterator(); oldest.hasNext(); ) {
      Tenant<C> tenant = oldest.next();
      if (idle.size() <= MOST_IDLE && nowNanos - tenant.idleSinceNanos < IDLE_MEMORY_NANOS) {
        return;
      }
      oldest.remove();
      known.remove(tenant.id);
    }
  }

  /** The tenant whose batch is next: one under its floor, or else the earliest in the rounds. */
  @Nullable Tenant<C> next(long nowNanos) {
    if (pools.isOn()) {
      pools.divide(active, round, nowNanos);
    }
    long creditNanos = creditNanos();
    Tenant<C> earliest = null;
    Tenant<C> mostOwed = null;
    double earliestActive = Double.MAX_VALUE;
    double weight = 0;
    double floors = 0;
    int streaming = 0;
    for (int i = 0; i < active.size(); i++) {
      Tenant<C> tenant = active.get(i);
      if (tenant.isCapped(nowNanos)) {
        continue;
      }
      // What a job may save up shrinks with its rank.
      double savedRounds = creditNanos / Math.max(tenant.weight, tenant.share.weight);
      tenant.round = Math.max(tenant.round, round - savedRounds);
      weight += tenant.weight;
      streaming += tenant.marked.isEmpty() ? 0 : 1;
      earliestActive = tenant.round < earliestActive ? tenant.round : earliestActive;
      if (!tenant.wantsBatch()) {
        continue;
      }
      if (earliest == null || tenant.round < earliest.round) {
        earliest = tenant;
      }
      if (tenant.share.floor > 0) {
        floors += tenant.share.floor;
        accrueFloor(tenant, creditNanos);
        if (tenant.floorOwedNanos > (mostOwed == null ? 0 : mostOwed.floorOwedNanos)) {
          mostOwed = tenant;
        }
      }
    }
    if (weight > 0) {
      round = Math.max(round, earliest == null ? earliestActive : earliest.round);
    }
    activeWeight = weight;
    floorScale = floors > MOST_FLOORS ? MOST_FLOORS / floors : 1;
    smallPrice = Math.min(1, Math.max(1.0, active.size() - streaming) / Math.max(1, streaming));
    return mostOwed == null ? earliest : mostOwed;
  }

  /** Whether a tenant that wants a batch has had less than its floor. */
  boolean anyUnderFloor(long nowNanos) {
    for (Tenant<C> tenant : active) {
      if (tenant.wantsBatch() && !tenant.isCapped(nowNanos) && isUnderFloor(tenant)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a tenant that is being held has had less than its floor. */
  boolean isUnderFloor(TenantId id) {
    return isUnderFloor(held(id));
  }

  private boolean isUnderFloor(Tenant<C> tenant) {
    if (tenant.share.floor == 0) {
      return false;
    }
    accrueFloor(tenant, creditNanos());
    return tenant.floorOwedNanos > 0;
  }

  /** The stream that has a tenant's next turn. */
  @Nullable Stream<C> nextStream(Tenant<C> tenant) {
    if (pools.isOn()) {
      pools.chooseTurn(tenant);
    }
    return tenant.firstMarked();
  }

  /** Whether a tenant may use the disk now, ahead of its place in the rounds. */
  boolean hasCredit(Tenant<C> tenant, long nowNanos) {
    if (tenant.isCapped(nowNanos + CAP_SLACK_NANOS)) {
      return false;
    }
    if (deficitNanos(tenant) > creditNanos()) {
      // Only batches move the round on, and there may have been none for long.
      next(nowNanos);
    }
    return deficitNanos(tenant) <= creditNanos();
  }

  /** The part of the disk that a tenant can expect, beside those that wanted the last batch. */
  double fraction(Tenant<C> tenant, long nowNanos) {
    if (pools.isOn() && tenant.id.isJob()) {
      // A turn that began while a shorter job paused must end soon after that one is back.
      pools.divide(active, round, nowNanos);
    }
    Share share = tenant.share;
    double byWeight = tenant.weight / Math.max(activeWeight, tenant.weight);
    return Math.min(share.cap, Math.max(share.floor * floorScale, byWeight));
  }

  /**
   * What a tenant's small reads and syncs cost it, as a factor. Those that nobody has given a share
   * together weigh as much as all streaming tenants, so that a few jobs cannot crowd them out.
   */
  double smallPrice(Tenant<C> tenant) {
    return tenant.share == Share.DEFAULT ? smallPrice : 1;
  }

  /** Books work that no share governs. */
  void record(Tenant<C> tenant, long nanos, long bytes) {
    tenant.diskNanos += nanos;
    tenant.bytes += bytes;
  }

  /** Books work against a share. The price acts on its weight only. */
  void charge(Tenant<C> tenant, long nanos, long bytes, double price, long nowNanos) {
    record(tenant, nanos, bytes);
    chargedNanos += nanos;
    Share share = tenant.share;
    long creditNanos = creditNanos();
    double cost = price * (shares.chargesBytes ? meter.transferNanos(bytes) : nanos);
    double deficitNanos = Math.max(deficitNanos(tenant), -creditNanos) + cost;
    tenant.round = round + Math.min(deficitNanos, MOST_DEFICIT * creditNanos) / tenant.weight;
    if (share.floor > 0) {
      tenant.floorOwedNanos -= nanos;
      accrueFloor(tenant, creditNanos);
    }
    if (share.cap < 1) {
      long savedNanos = Math.min(CAP_SLACK_NANOS, nowNanos - tenant.cappedUntilNanos);
      tenant.cappedUntilNanos = nowNanos - savedNanos + (long) (nanos / share.cap);
    }
  }

  List<Usage> usage() {
    List<Usage> usage = new ArrayList<>(known.size());
    for (Tenant<C> tenant : known.values()) {
      usage.add(new Usage(tenant.id, tenant.share, tenant.bytes, tenant.diskNanos));
    }
    return usage;
  }

  private double deficitNanos(Tenant<C> tenant) {
    return (tenant.round - round) * tenant.weight;
  }

  private long creditNanos() {
    return meter.transferNanos(turnBytes) + CREDIT_NANOS;
  }

  private void accrueFloor(Tenant<C> tenant, long mostNanos) {
    double earned = tenant.share.floor * floorScale * (chargedNanos - tenant.floorAccruedToNanos);
    tenant.floorAccruedToNanos = chargedNanos;
    tenant.floorOwedNanos =
        Math.max(-mostNanos, Math.min(mostNanos, tenant.floorOwedNanos + earned));
  }
}
