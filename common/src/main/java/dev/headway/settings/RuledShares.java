package dev.headway.settings;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.share.Ladder;
import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.RecentlyUsed;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns one list of rules into tenants' shares. Trying a thousand patterns on a name can take
 * milliseconds, and a disk asks under its lock. So each tenant is matched once, and new rules are
 * {@linkplain #prepareFor prepared} before any disk gets them.
 */
public final class RuledShares {
  /** What a user's name has before it, in a rule and in the name of its tenant. */
  public static final String USER_PREFIX = "user:";

  /** Repair, and the DataNode's own scans and copies. */
  public static final TenantId SYSTEM = new TenantId("system", "");

  /** The cluster's balancer and the Mover. */
  public static final TenantId BALANCER = new TenantId("balancer", "");

  /** The I/O that goes round the scheduler. It is only shown, and has no share. */
  public static final TenantId OUTSIDE = new TenantId("outside", "");

  /** So that repair never starves, unless a rule says otherwise. */
  private static final int SYSTEM_FLOOR_PERCENT = 10;

  /** The tenant that a RegionServer names while it splits a log or opens a region. */
  public static final String RECOVERY = "hbase-recovery";

  /** Until it ends, tables serve nobody. With repair's floor, this is all that floors may take. */
  private static final int RECOVERY_FLOOR_PERCENT = 80;

  private static final double PERCENT = 100;

  /** More than a node's schedulers remember. The one that was asked about longest ago gives way. */
  static final int MOST_TENANTS = 8192;

  private final List<ShareRule> rules;

  @GuardedBy("this")
  private final Map<Key, Match> matched = new RecentlyUsed<>(MOST_TENANTS);

  public RuledShares(List<ShareRule> rules) {
    this.rules = rules;
  }

  /** Whether this is the name of one of Headway's own tenants, which no client may have. */
  public static boolean isReserved(String name) {
    return name.equals(SYSTEM.name())
        || name.equals(BALANCER.name())
        || name.equals(OUTSIDE.name());
  }

  public boolean isEmpty() {
    return rules.isEmpty();
  }

  /** The share that the first rule to fit gives a tenant. No lock is held while rules are tried. */
  public Share of(TenantId tenant) {
    return matchOf(tenant).share;
  }

  /** The same for the inner tenant for whom it acts; null if there is none. */
  public @Nullable Level innerOf(TenantId tenant) {
    return matchOf(tenant).inner;
  }

  /** The tenants whose shares cost no matching. */
  public synchronized List<TenantId> known() {
    return matched.keySet().stream().map(key -> key.tenant).collect(Collectors.toList());
  }

  /** Matches the tenants that the rules in force know, so that none is matched under a lock. */
  public void prepareFor(RuledShares former) {
    former.known().forEach(this::of);
    // That can take seconds, in which the rules in force have met new tenants.
    former.known().forEach(this::of);
  }

  /** The ladder that a value of {@code headway.jobs.ranking} stands for. */
  public static Ladder ladderOf(Ranking ranking) {
    return ranking == Ranking.OFF ? Ladder.EQUAL : Ladder.valueOf(ranking.name());
  }

  private Match matchOf(TenantId tenant) {
    Match known = recall(tenant);
    return known != null ? known : remember(tenant, new Match(match(tenant), matchInner(tenant)));
  }

  private synchronized @Nullable Match recall(TenantId tenant) {
    return matched.get(new Key(tenant));
  }

  private synchronized Match remember(TenantId tenant, Match match) {
    matched.put(new Key(tenant), match);
    return match;
  }

  private Share match(TenantId tenant) {
    int floor =
        tenant.equals(SYSTEM)
            ? SYSTEM_FLOOR_PERCENT
            : tenant.name().equals(RECOVERY) ? RECOVERY_FLOOR_PERCENT : 0;
    for (ShareRule rule : rules) {
      if (fits(rule, tenant)) {
        int ruledFloor = rule.floorPercent().orElse(Math.min(floor, rule.capPercent()));
        return new Share(
            rule.weight(), ruledFloor / PERCENT, rule.capPercent() / PERCENT, rule.toString());
      }
    }
    return floor == 0 ? Share.DEFAULT : new Share(1, floor / PERCENT, 1);
  }

  /**
   * A rule that fits the whole tenant, such as a wildcard, has had its effect there. A floor is
   * left out, since anyone may name an inner tenant, and a floor takes from those outside.
   */
  private @Nullable Level matchInner(TenantId tenant) {
    TenantId inner = tenant.inner();
    if (inner == null) {
      return null;
    }
    for (ShareRule rule : rules) {
      if (fits(rule, inner) && !fits(rule, tenant)) {
        // A user's rule is for all that she does, in whichever tables.
        String name = rule.matches(inner.name()) ? inner.name() : USER_PREFIX + inner.user();
        return Level.inner(name, new Share(rule.weight(), 0, rule.capPercent() / PERCENT));
      }
    }
    return Shares.unruled(tenant);
  }

  private static boolean fits(ShareRule rule, TenantId tenant) {
    if (isReserved(tenant.name()) || tenant.name().equals(RECOVERY)) {
      // Whoever writes a wildcard has clients in mind, and not the cluster's own work.
      return rule.names(tenant.name());
    }
    return rule.matches(tenant.name())
        || (!tenant.user().isEmpty() && rule.matches(USER_PREFIX + tenant.user()));
  }

  /** A job may be seen before its user is known, and must not keep the share that it got then. */
  private static final class Key {
    private final TenantId tenant;
    private final String jobUser;

    Key(TenantId tenant) {
      this.tenant = tenant;
      this.jobUser = tenant.isJob() ? tenant.user() : "";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key
          && ((Key) other).tenant.equals(tenant)
          && ((Key) other).jobUser.equals(jobUser);
    }

    @Override
    public int hashCode() {
      return tenant.hashCode();
    }
  }

  private static final class Match {
    final Share share;
    final @Nullable Level inner;

    Match(Share share, @Nullable Level inner) {
      this.share = share;
      this.inner = inner;
    }
  }
}
