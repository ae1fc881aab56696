package dev.headway.settings;

import dev.headway.client.Priority;
import dev.headway.core.share.Level;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the rules and the throttles say for one tenant. It does not change once it is made. */
public final class Ruling {
  /** Hears of each rule that fits. */
  public interface Witness {
    /** {@code winner} is the rule itself if it applies, or else the earlier one that does. */
    void fitted(ShareRule rule, ShareRule winner);
  }

  /** So that repair never starves, unless a rule says otherwise. */
  private static final int SYSTEM_FLOOR_PERCENT = 10;

  /** Until it ends, tables serve nobody. With repair's floor, this is all that floors may take. */
  private static final int RECOVERY_FLOOR_PERCENT = 80;

  private static final double PERCENT = 100;

  /** The rule that gives it a share. */
  public final Optional<ShareRule> rule;

  /** The same for the inner tenant for whom it acts. */
  public final Optional<ShareRule> innerRule;

  public final Optional<ShareRule> priorityRule;

  /** The queues that it lies in, the outermost first. None while no rule gives a queue a share. */
  public final Map<String, Optional<ShareRule>> queues = new LinkedHashMap<>();

  public final List<ShareRule> throttles = new ArrayList<>();

  /** Its rule's weight and floor, with the tightest of all the caps that hold for it. */
  public final Share summary;

  // Its place in a disk's tree.
  final List<Level> groups = new ArrayList<>();
  final Share own;
  final @Nullable Level inner;
  final List<Level> limits = new ArrayList<>();

  /** Tries every rule, which can take milliseconds. */
  public Ruling(
      TenantId tenant, List<ShareRule> rules, List<ShareRule> allThrottles, Witness witness) {
    List<String> paths = pathsTo(tenant.queue());
    Predicate<ShareRule> fitsAQueue = each -> paths.stream().anyMatch(each::fitsQueue);
    TenantId actsFor = tenant.inner();
    Predicate<ShareRule> fitsInside = each -> actsFor != null && each.fits(actsFor);

    rule = first(rules, each -> each.givesShare() && each.fits(tenant), witness);
    // A rule that fits the whole tenant, such as a wildcard, has had its effect there.
    innerRule =
        first(
            rules,
            each -> each.givesShare() && fitsInside.test(each) && !each.fits(tenant),
            witness);
    priorityRule =
        first(
            rules,
            each -> each.priority().isPresent() && (each.fits(tenant) || fitsAQueue.test(each)),
            witness);
    if (rules.stream().anyMatch(each -> each.isForQueues() && each.givesShare())) {
      for (String path : paths) {
        enter(path, first(rules, each -> each.givesShare() && each.fitsQueue(path), witness));
      }
    }
    Share share = shareOf(tenant);
    Optional<ShareRule> together = rule.filter(ShareRule::isTogether);
    together.ifPresent(each -> groups.add(Level.group(each.groupOf(tenant), share)));
    own = together.isPresent() ? Share.DEFAULT : share;
    inner =
        actsFor != null && innerRule.isPresent()
            ? levelInside(innerRule.get(), actsFor)
            : Shares.unruled(tenant);
    for (ShareRule each : allThrottles) {
      boolean fitsJob = !tenant.job().isEmpty() && each.matches(tenant.job());
      if (each.fits(tenant) || fitsJob || fitsAQueue.test(each) || fitsInside.test(each)) {
        throttles.add(each);
        limits.add(Level.limit(each.pattern(), each.share(0)));
      }
    }
    summary = under(under(share, groups), limits);
  }

  public Optional<Priority> priority() {
    return priorityRule.flatMap(ShareRule::priority);
  }

  /** The root has all jobs, and so is a level only if a rule gives it a share. */
  private void enter(String path, Optional<ShareRule> found) {
    if (found.isPresent() || !path.equals(ShareRule.ROOT_QUEUE)) {
      queues.put(path, found);
      Share share = found.map(each -> each.share(0)).orElse(Share.DEFAULT);
      groups.add(Level.group(ShareRule.QUEUE_PREFIX + path, share));
    }
  }

  private Share shareOf(TenantId tenant) {
    int floor =
        tenant.equals(RuledShares.SYSTEM)
            ? SYSTEM_FLOOR_PERCENT
            : tenant.name().equals(RuledShares.RECOVERY) ? RECOVERY_FLOOR_PERCENT : 0;
    if (rule.isPresent()) {
      return rule.get().share(floor);
    }
    return floor == 0 ? Share.DEFAULT : new Share(1, floor / PERCENT, 1);
  }

  /**
   * A floor is left out, since anyone may name an inner tenant, and it takes from those outside.
   */
  private static Level levelInside(ShareRule found, TenantId inner) {
    // A user's rule is for all that she does, in whichever tables.
    String name =
        found.matches(inner.name()) ? inner.name() : RuledShares.USER_PREFIX + inner.user();
    return Level.inner(found.isTogether() ? found.groupOf(inner) : name, found.shareWith(0));
  }

  private static Share under(Share share, List<Level> levels) {
    return levels.stream().map(Level::share).reduce(share, Share::under);
  }

  private static Optional<ShareRule> first(
      List<ShareRule> rules, Predicate<ShareRule> fits, Witness witness) {
    ShareRule winner = null;
    for (ShareRule each : rules) {
      if (fits.test(each)) {
        winner = winner == null ? each : winner;
        witness.fitted(each, winner);
      }
    }
    return Optional.ofNullable(winner);
  }

  /**
   * For {@code root.a.b}, or for {@code a.b}: {@code root}, {@code root.a} and {@code root.a.b}.
   */
  private static List<String> pathsTo(String queue) {
    List<String> paths = new ArrayList<>();
    if (!queue.isEmpty()) {
      String root = ShareRule.ROOT_QUEUE + ".";
      String full = (queue + ".").startsWith(root) ? queue + "." : root + queue + ".";
      for (int dot = full.indexOf('.'); dot >= 0; dot = full.indexOf('.', dot + 1)) {
        paths.add(full.substring(0, dot));
      }
    }
    return paths;
  }
}
