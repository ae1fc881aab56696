package dev.headway.datanode.admin;

import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Setting.Trait;
import dev.headway.core.device.InFlightBudget;
import dev.headway.core.dispatch.Limits;
import dev.headway.core.dispatch.Objectives;
import dev.headway.core.share.Shares;
import dev.headway.datanode.books.Requester;
import dev.headway.settings.Charge;
import dev.headway.settings.Mode;
import dev.headway.settings.Ranking;
import dev.headway.settings.RuledObjectives;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One reading of the settings that a running DataNode can change. Immutable. */
public final class Tuning {
  public static final List<Setting<?>> LIVE = Settings.with(Trait.DATANODE, Trait.LIVE);

  public final Mode mode;
  public final Limits limits;
  public final Shares shares;
  public final RuledShares rules;
  public final Ranking ranking;
  public final Duration clientTimeout;
  public final Claims claims;
  public final long slowNanos;
  public final boolean judgesDisks;

  /** This differs between a turn that is set and the same one by default. */
  final boolean stretchesTurns;

  /** Each key's value in effect, as it was typed or as the profile or the default gives it. */
  public final Map<String, String> texts = new LinkedHashMap<>();

  /** Throws IllegalArgumentException if any setting is wrong, and then has changed nothing. */
  public Tuning(Setting.Source given, List<ShareRule> throttles, Duration clientTimeout) {
    Setting.Source settings = Settings.PROFILE.in(given).under(given);
    mode = Settings.MODE.in(settings);
    long quietChunkBytes = Long.highestOneBit(Settings.QUIET_CHUNK_BYTES.in(settings));
    long chunkBytes =
        Math.min(quietChunkBytes, Long.highestOneBit(Settings.CHUNK_BYTES.in(settings)));
    InFlightBudget.Goal goal =
        new InFlightBudget.Goal(
            Settings.PROFILE.in(given).budget().toNanos(), chunkBytes, quietChunkBytes);
    double floorShare = Settings.FLOOR.in(settings) / 100.0;
    Limits set = new Limits(Settings.TURN_BYTES.in(settings), floorShare, goal, clientTimeout);
    Objectives objectives =
        RuledObjectives.of(Settings.OBJECTIVE.in(settings), Settings.SHARES.in(settings));
    stretchesTurns = !Settings.TURN_BYTES.isGivenIn(given);
    limits = (stretchesTurns ? set.stretched() : set).aimingAt(objectives);
    rules = new RuledShares(Settings.SHARES.in(settings), throttles);
    shares = rules.shares(Settings.SHARES_CHARGE.in(settings) == Charge.BYTES);
    ranking = Settings.JOBS_RANKING.in(settings);
    this.clientTimeout = clientTimeout;
    claims = new Claims(settings);
    slowNanos = Settings.SLOW_READ.in(settings).toNanos();
    judgesDisks = Settings.SLOW_DISKS.in(settings);
    LIVE.forEach(setting -> texts.put(setting.key(), setting.textIn(settings)));
  }

  /**
   * How long its rank may hold up a job's sync; 0 while jobs are not ranked. A pipeline's nodes may
   * sync one after another, and the client waits for them all.
   */
  public long jobSyncNanos(int replicas) {
    long longestNanos = TimeUnit.MINUTES.toNanos(1);
    long mostNanos =
        clientTimeout.isZero() ? longestNanos : Math.min(clientTimeout.toNanos(), longestNanos);
    return ranking == Ranking.OFF ? 0 : mostNanos / (replicas + 1);
  }

  /** A request with the priority that a rule gives it, unless its client has chosen one. */
  public Requester prioritised(Requester asking) {
    Priority ruled = rules.priorityOf(asking::tenant).orElse(Priority.NORMAL);
    Tag tag = asking.tag();
    boolean isOpen = tag.priority() == Priority.NORMAL && tag.kind() == Tag.Kind.DATA;
    // Nobody waits for a spill as for a Get.
    boolean applies = ruled == Priority.LOW || (ruled == Priority.HIGH && !asking.isLocal());
    return isOpen && applies ? asking.with(tag.withPriority(ruled)) : asking;
  }

  public static boolean isLive(String key) {
    return LIVE.stream().anyMatch(setting -> setting.key().equals(key));
  }
}
