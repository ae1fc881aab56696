package dev.headway.settings;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.core.share.Ladder;
import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import dev.headway.core.stream.RecentlyUsed;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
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

  /** The tenant that a RegionServer names while it splits a log or opens a region. */
  public static final String RECOVERY = "hbase-recovery";

  /** More than a node's schedulers remember. The one that was asked about longest ago gives way. */
  static final int MOST_TENANTS = 8192;

  private final List<ShareRule> throttles;
  private final boolean givesPriorities;
  private volatile RuleUse use;

  @GuardedBy("this")
  private final Map<Key, Ruling> matched = new RecentlyUsed<>(MOST_TENANTS);

  public RuledShares(List<ShareRule> rules) {
    this(rules, Collections.emptyList());
  }

  /** Each throttle is a further cap, on all that it fits together. */
  public RuledShares(List<ShareRule> rules, List<ShareRule> throttles) {
    this.use = new RuleUse(rules);
    this.throttles = throttles;
    this.givesPriorities = rules.stream().anyMatch(rule -> rule.priority().isPresent());
  }

  /** Whether this is the name of one of Headway's own tenants, which no client may have. */
  public static boolean isReserved(String name) {
    return name.equals(SYSTEM.name())
        || name.equals(BALANCER.name())
        || name.equals(OUTSIDE.name());
  }

  /** Whether this names the cluster's own work, which no wildcard fits. */
  public static boolean isClusters(String name) {
    return isReserved(name) || name.equals(RECOVERY);
  }

  public boolean isEmpty() {
    return use.rules.isEmpty() && throttles.isEmpty();
  }

  public List<ShareRule> throttles() {
    return throttles;
  }

  public RuleUse use() {
    return use;
  }

  /** How a disk is divided by these rules. */
  public Shares shares(boolean chargesBytes) {
    Shares shares =
        new Shares(tenant -> rulingOn(tenant).own, chargesBytes).dividedBy(this::innerOf);
    // Each of these costs every request a look-up.
    if (use.rules.stream().anyMatch(rule -> rule.isForQueues() || rule.isTogether())) {
      shares = shares.within(tenant -> rulingOn(tenant).groups);
    }
    return throttles.isEmpty() ? shares : shares.limitedBy(tenant -> rulingOn(tenant).limits);
  }

  /** A tenant's {@linkplain Ruling#summary share}. No lock is held while rules are tried. */
  public Share of(TenantId tenant) {
    return rulingOn(tenant).summary;
  }

  /** The level of the inner tenant for whom it acts; null if there is none. */
  public @Nullable Level innerOf(TenantId tenant) {
    return rulingOn(tenant).inner;
  }

  /**
   * The priority that a rule gives a request. Call it for each, so that a rule whose tenants read
   * only cached data is still seen to match. The tenant is worked out only if it has to be.
   */
  public Optional<Priority> priorityOf(Supplier<TenantId> tenant) {
    return givesPriorities || use.anyUnmatched()
        ? rulingOn(tenant.get()).priority()
        : Optional.empty();
  }

  /** The tenants whose shares cost no matching. */
  public synchronized List<TenantId> known() {
    return matched.keySet().stream().map(key -> key.tenant).collect(Collectors.toList());
  }

  /** The throttles that fit any of those. */
  public synchronized Set<ShareRule> throttlesInUse() {
    return matched.values().stream()
        .flatMap(ruling -> ruling.throttles.stream())
        .collect(Collectors.toSet());
  }

  /** Matches the tenants that the rules in force know, so that none is matched under a lock. */
  public void prepareFor(RuledShares former) {
    if (use.rules.toString().equals(former.use.rules.toString())) {
      use = former.use;
    }
    former.known().forEach(this::of);
    // That can take seconds, in which the rules in force have met new tenants.
    former.known().forEach(this::of);
  }

  /** The ladder that a value of {@code headway.jobs.ranking} stands for. */
  public static Ladder ladderOf(Ranking ranking) {
    return ranking == Ranking.OFF ? Ladder.EQUAL : Ladder.valueOf(ranking.name());
  }

  /** All that the rules and the throttles say for a tenant. */
  public Ruling rulingOn(TenantId tenant) {
    Ruling known = recall(tenant);
    RuleUse witness = use;
    return known != null
        ? known
        : remember(tenant, new Ruling(tenant, witness.rules, throttles, witness));
  }

  private synchronized @Nullable Ruling recall(TenantId tenant) {
    return matched.get(new Key(tenant));
  }

  private synchronized Ruling remember(TenantId tenant, Ruling ruling) {
    matched.put(new Key(tenant), ruling);
    return ruling;
  }

  /** All that a rule can go by. A job may be seen before its user or its queue is known. */
  private static final class Key {
    private final TenantId tenant;

    Key(TenantId tenant) {
      this.tenant = tenant;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Key)) {
        return false;
      }
      TenantId others = ((Key) other).tenant;
      return others.equals(tenant)
          && others.user().equals(tenant.user())
          && others.job().equals(tenant.job())
          && others.queue().equals(tenant.queue());
    }

    @Override
    public int hashCode() {
      return 31 * (31 * tenant.hashCode() + tenant.user().hashCode()) + tenant.job().hashCode();
    }
  }
}
