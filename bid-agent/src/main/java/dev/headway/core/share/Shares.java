package dev.headway.core.share;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a disk is divided: where each tenant's work lies in the {@link ShareTree}. Immutable. */
public final class Shares {
  /** The same disk time for everyone. */
  public static final Shares EQUAL = new Shares(tenant -> Share.DEFAULT, false);

  private static final Level JOBS_OF_A_TENANT = Level.pool("");

  private final Function<TenantId, Share> shareOf;
  private final Function<TenantId, List<Level>> groupsOf;
  private final Function<TenantId, @Nullable Level> innerOf;
  private final Function<TenantId, List<Level>> limitsOf;
  private final boolean chargesBytes;

  /**
   * Describes a division.
   *
   * @param shareOf is asked for each request, so it must be quick for a tenant that it has seen
   * @param chargesBytes whether weights divide bytes in place of disk time
   */
  public Shares(Function<TenantId, Share> shareOf, boolean chargesBytes) {
    this(
        shareOf,
        tenant -> Collections.emptyList(),
        Shares::unruled,
        tenant -> Collections.emptyList(),
        chargesBytes);
  }

  private Shares(
      Function<TenantId, Share> shareOf,
      Function<TenantId, List<Level>> groupsOf,
      Function<TenantId, @Nullable Level> innerOf,
      Function<TenantId, List<Level>> limitsOf,
      boolean chargesBytes) {
    this.shareOf = shareOf;
    this.groupsOf = groupsOf;
    this.innerOf = innerOf;
    this.limitsOf = limitsOf;
    this.chargesBytes = chargesBytes;
  }

  /** The same, with each tenant inside some groups, the outermost first. */
  public Shares within(Function<TenantId, List<Level>> groups) {
    return new Shares(shareOf, groups, innerOf, limitsOf, chargesBytes);
  }

  /** The same, with the {@linkplain Level#inner level} of whoever a tenant acts for, if anyone. */
  public Shares dividedBy(Function<TenantId, @Nullable Level> inner) {
    return new Shares(shareOf, groupsOf, inner, limitsOf, chargesBytes);
  }

  /** The same, with some {@linkplain Level#limit limits} on each tenant's work. */
  public Shares limitedBy(Function<TenantId, List<Level>> limits) {
    return new Shares(shareOf, groupsOf, innerOf, limits, chargesBytes);
  }

  /** The level of an inner tenant that nobody has given a share; null if there is none. */
  public static @Nullable Level unruled(TenantId tenant) {
    TenantId inner = tenant.inner();
    return inner == null ? null : Level.inner(inner.name(), Share.DEFAULT);
  }

  /** A tenant's share, before any ranking. */
  public Share of(TenantId tenant) {
    return shareOf.apply(tenant);
  }

  /** The most of its time that a disk with this speed gives a tenant, by all the caps on it. */
  public double capOf(TenantId tenant, double diskBytesPerSecond) {
    double cap = of(tenant).capAt(diskBytesPerSecond);
    for (Level group : groupsOf.apply(tenant)) {
      cap = Math.min(cap, group.share.capAt(diskBytesPerSecond));
    }
    for (Level limit : limitsOf.apply(tenant)) {
      cap = Math.min(cap, limit.share.capAt(diskBytesPerSecond));
    }
    return cap;
  }

  public boolean chargesBytes() {
    return chargesBytes;
  }

  /**
   * The way from the root to one of a tenant's queues.
   *
   * @param lane what sets this kind of work apart from streams, if anything. Tenants that nobody
   *     has given a share are in one lane together, so that many streaming jobs cannot crowd them
   *     out. Any other tenant has a lane inside its own share, which therefore holds exactly. The
   *     same goes for the tenants inside one.
   */
  public List<Level> pathOf(TenantId tenant, @Nullable Level lane, Level queue) {
    Share share = of(tenant);
    List<Level> path = new ArrayList<>(groupsOf.apply(tenant));
    Level inner = tenant.inner() == null ? null : innerOf.apply(tenant);
    boolean ruledInside = inner != null && inner.share != Share.DEFAULT;
    boolean sharedLane = share == Share.DEFAULT && !ruledInside;
    if (lane != null && sharedLane) {
      path.add(lane);
    }
    if (tenant.isJob()) {
      path.add(Level.pool(share.pool()));
    }
    path.add(Level.of(tenant.name(), share));
    if (!tenant.isJob() && !tenant.job().isEmpty()) {
      path.add(JOBS_OF_A_TENANT);
      path.add(Level.of(tenant.job(), Share.DEFAULT));
    }
    if (inner != null && ruledInside) {
      path.add(inner);
    }
    if (lane != null && !sharedLane) {
      path.add(lane);
    }
    if (inner != null && !ruledInside) {
      path.add(inner);
    }
    path.addAll(limitsOf.apply(tenant));
    path.add(queue);
    return path;
  }
}
