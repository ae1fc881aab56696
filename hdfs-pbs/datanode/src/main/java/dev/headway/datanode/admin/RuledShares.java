package dev.headway.datanode.admin;

import dev.headway.core.Ladder;
import dev.headway.core.Share;
import dev.headway.core.Shares;
import dev.headway.core.TenantId;
import dev.headway.datanode.books.Requester;
import dev.headway.settings.Charge;
import dev.headway.settings.Ranking;
import dev.headway.settings.Setting;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import java.util.List;

/** Turns the rules in the settings into tenants' shares. */
public final class RuledShares {
  /** So that repair never starves, unless a rule says otherwise. */
  private static final int SYSTEM_FLOOR_PERCENT = 10;

  private static final double PERCENT = 100;

  private RuledShares() {}

  /** Throws IllegalArgumentException if a setting is wrong. */
  static Shares in(Setting.Source settings) {
    List<ShareRule> rules = Settings.SHARES.in(settings);
    return new Shares(
        tenant -> shareOf(tenant, rules), Settings.SHARES_CHARGE.in(settings) == Charge.BYTES);
  }

  /** The ladder that a value of {@code headway.jobs.ranking} stands for. */
  public static Ladder ladderOf(Ranking ranking) {
    return ranking == Ranking.OFF ? Ladder.EQUAL : Ladder.valueOf(ranking.name());
  }

  /** The share that the first rule to fit gives a tenant. */
  public static Share shareOf(TenantId tenant, List<ShareRule> rules) {
    int floor = tenant.equals(TenantId.SYSTEM) ? SYSTEM_FLOOR_PERCENT : 0;
    for (ShareRule rule : rules) {
      if (fits(rule, tenant)) {
        int ruledFloor = rule.floorPercent().orElse(Math.min(floor, rule.capPercent()));
        return new Share(
            rule.weight(), ruledFloor / PERCENT, rule.capPercent() / PERCENT, rule.toString());
      }
    }
    return floor == 0 ? Share.DEFAULT : new Share(1, floor / PERCENT, 1);
  }

  private static boolean fits(ShareRule rule, TenantId tenant) {
    if (tenant.equals(TenantId.SYSTEM)) {
      // Whoever writes a wildcard has clients in mind, and not the repair of lost replicas.
      return rule.names(tenant.name());
    }
    return rule.matches(tenant.name())
        || (!tenant.user().isEmpty() && rule.matches(Requester.USER_PREFIX + tenant.user()));
  }
}
