package dev.headway.policy;

import dev.headway.settings.ShareRule;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** One version of the settings and throttles that hold for a whole cluster. Immutable. */
public final class ClusterPolicy {
  /** Keys may be added without changing it. */
  public static final int FORMAT = 1;

  /** That of a cluster on which nothing has been set. */
  public static final ClusterPolicy NONE =
      new ClusterPolicy(0, 0, "", Instant.EPOCH, Collections.emptyMap(), Collections.emptyList());

  /** What fits the extended attributes of one folder, with Hadoop's usual limits. */
  public static final int MOST_CHARS = 400_000;

  public static final int MOST_THROTTLES = 100;

  private static final String SETTING = "set.";
  private static final String THROTTLE = "throttle.";

  public final long version;

  /** The version to which an undo goes back. */
  public final long basis;

  public final String changedBy;
  public final Instant changedAt;

  /** These win over the nodes' files. A blank value stands for the default. */
  public final SortedMap<String, String> settings;

  private final List<Throttle> throttles;

  private ClusterPolicy(
      long version,
      long basis,
      String changedBy,
      Instant changedAt,
      Map<String, String> settings,
      List<Throttle> throttles) {
    this.version = version;
    this.basis = basis;
    this.changedBy = changedBy;
    this.changedAt = changedAt.truncatedTo(ChronoUnit.SECONDS);
    this.settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
    this.throttles = new ArrayList<>(throttles);
  }

  /**
   * Reads what {@link #text} wrote. The message of a failure is to follow the name of its place.
   */
  public static ClusterPolicy parse(String text) {
    try {
      Map<String, String> pairs = Pairs.read(text);
      int format = Integer.parseInt(pairs.getOrDefault("format", ""));
      if (format == FORMAT) {
        return of(pairs);
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException("is damaged", e);
    }
    throw new IllegalArgumentException("has the format of a later release");
  }

  /**
   * The version after this one.
   *
   * @throws IllegalArgumentException if it would be too large
   */
  public ClusterPolicy next(
      Map<String, String> newSettings, List<Throttle> newThrottles, String user, Instant now) {
    if (newThrottles.size() > MOST_THROTTLES) {
      throw new IllegalArgumentException(
          "there can be "
              + MOST_THROTTLES
              + " throttles: lift some, or use one pattern for several");
    }
    ClusterPolicy next =
        new ClusterPolicy(version + 1, version, user, now, newSettings, newThrottles);
    if (next.text().length() > MOST_CHARS) {
      throw new IllegalArgumentException(
          "the policy can have " + MOST_CHARS + " characters: use one pattern for several names");
    }
    return next;
  }

  /** The version after this one, which says what an earlier one did. Its undo goes further back. */
  public ClusterPolicy backTo(ClusterPolicy earlier, String user, Instant now) {
    return new ClusterPolicy(
        version + 1, earlier.basis, user, now, earlier.settings, earlier.throttlesAt(now));
  }

  /** A new list of those that have not ended. */
  public List<Throttle> throttlesAt(Instant now) {
    List<Throttle> running = new ArrayList<>(throttles);
    running.removeIf(throttle -> !throttle.until.isAfter(now));
    return running;
  }

  public String text() {
    Map<String, String> pairs = new TreeMap<>();
    pairs.put("format", String.valueOf(FORMAT));
    pairs.put("version", String.valueOf(version));
    pairs.put("basis", String.valueOf(basis));
    pairs.put("by", changedBy);
    pairs.put("at", changedAt.toString());
    settings.forEach((key, value) -> pairs.put(SETTING + key, value));
    throttles.forEach(each -> pairs.put(THROTTLE + each.rule, each.until.toString()));
    return Pairs.write(pairs);
  }

  private static ClusterPolicy of(Map<String, String> pairs) {
    List<Throttle> throttles = new ArrayList<>();
    Pairs.under(THROTTLE, pairs)
        .forEach(
            (rules, until) ->
                ShareRule.parseAll(rules)
                    .forEach(rule -> throttles.add(new Throttle(rule, Instant.parse(until)))));
    return new ClusterPolicy(
        Long.parseLong(pairs.getOrDefault("version", "")),
        Long.parseLong(pairs.getOrDefault("basis", "")),
        pairs.getOrDefault("by", ""),
        Instant.parse(pairs.getOrDefault("at", "")),
        Pairs.under(SETTING, pairs),
        throttles);
  }
}
