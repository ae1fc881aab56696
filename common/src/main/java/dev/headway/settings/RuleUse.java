package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which of one list of rules have applied to anybody, and what stands in the others' way. */
public final class RuleUse implements Ruling.Witness {
  final List<ShareRule> rules;
  private final Set<ShareRule> unmatched = ConcurrentHashMap.newKeySet();
  private final Map<ShareRule, ShareRule> hiddenBy = new ConcurrentHashMap<>();
  private volatile OptionalLong sinceNanos = OptionalLong.empty();

  RuleUse(List<ShareRule> rules) {
    this.rules = rules;
    unmatched.addAll(rules);
  }

  /** Says that the rules are in force. Only the first call counts. */
  public void begin(long nowNanos) {
    if (!sinceNanos.isPresent()) {
      sinceNanos = OptionalLong.of(nowNanos);
    }
  }

  @Override
  public void fitted(ShareRule rule, ShareRule winner) {
    if (rule == winner) {
      unmatched.remove(rule);
    } else {
      hiddenBy.put(rule, winner);
    }
  }

  boolean anyUnmatched() {
    return !unmatched.isEmpty();
  }

  public List<ShareRule> rules() {
    return rules;
  }

  /** For how long they have been in force. */
  public long ageNanos(long nowNanos) {
    return nowNanos - sinceNanos.orElse(nowNanos);
  }

  public boolean hasMatched(ShareRule rule) {
    return !unmatched.contains(rule);
  }

  /** An earlier rule that has won where this one fitted too. */
  public Optional<ShareRule> hiddenBy(ShareRule rule) {
    return Optional.ofNullable(hiddenBy.get(rule));
  }

  /**
   * Why a rule cannot match as things are, with the fix.
   *
   * @param hasTokens whether block tokens tell the DataNode who its users are
   */
  public Optional<String> whyNever(ShareRule rule, boolean hasTokens) {
    boolean shareIsTaken = !rule.givesShare();
    boolean priorityIsTaken = !rule.priority().isPresent();
    for (ShareRule earlier : rules.subList(0, rules.indexOf(rule))) {
      boolean isTwin = earlier.pattern().equals(rule.pattern());
      shareIsTaken |= isTwin && earlier.givesShare();
      priorityIsTaken |= isTwin && earlier.priority().isPresent();
      if (shareIsTaken && priorityIsTaken) {
        return Optional.of(
            "never applies, as "
                + Values.quote(earlier.toString())
                + " comes first: merge the two");
      }
    }
    if (rule.pattern().equals(RuledShares.OUTSIDE.name())) {
      return Optional.of(
          "never applies, as that I/O goes round the scheduler: start its programs with headway"
              + " run --tenant NAME, and name that");
    }
    if (rule.isForUsers() && !hasTokens) {
      return Optional.of(
          "can fit only YARN's jobs and HBase's users, as nothing else has a user without block"
              + " tokens: set dfs.block.access.token.enable to true on all nodes");
    }
    return Optional.empty();
  }
}
