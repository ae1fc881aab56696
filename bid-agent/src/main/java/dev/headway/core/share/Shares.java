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
  private final boolean chargesBytes;

  /**
   * Describes a division.
   *
   * @param shareOf is asked for each request, so it must be quick for a tenant that it has seen
   * @param chargesBytes whether weights divide bytes in place of disk time
   */
  public Shares(Function<TenantId, Share> shareOf, boolean chargesBytes) {
    this(shareOf, tenant -> Collections.emptyList(), chargesBytes);
  }

  private Shares(
      Function<TenantId, Share> shareOf,
      Function<TenantId, List<Level>> groupsOf,
      boolean chargesBytes) {
    this.shareOf = shareOf;
    this.groupsOf = groupsOf;
    this.chargesBytes = chargesBytes;
  }

  /** The same, with each tenant inside some groups, the outermost first. */
  public Shares within(Function<TenantId, List<Level>> groups) {
    return new Shares(shareOf, groups, chargesBytes);
  }

  /** A tenant's share, before any ranking. */
  public Share of(TenantId tenant) {
    return shareOf.apply(tenant);
  }

  public boolean chargesBytes() {
    return chargesBytes;
  }

  /**
   * The way from the root to one of a tenant's queues.
   *
   * @param lane what sets this kind of work apart from streams, if anything. Tenants that nobody
   *     has given a share are in one lane together, so that many streaming jobs cannot crowd them
   *     out. Any other tenant has a lane inside its own share, which therefore holds exactly.
   */
  public List<Level> pathOf(TenantId tenant, @Nullable Level lane, Level queue) {
    Share share = of(tenant);
    List<Level> path = new ArrayList<>(groupsOf.apply(tenant));
    boolean sharedLane = share == Share.DEFAULT;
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
    if (lane != null && !sharedLane) {
      path.add(lane);
    }
    path.add(queue);
    return path;
  }
}
