package dev.headway.settings;

import dev.headway.client.Priority;
import dev.headway.client.internal.Values;
import dev.headway.core.device.Objective;
import dev.headway.core.share.Share;
import dev.headway.core.share.TenantId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One rule of {@code headway.shares}, such as {@code etl-* weight=3 floor=20% cap=50%}. */
public final class ShareRule {
  /** What the pattern of a queue of YARN's has before it. */
  public static final String QUEUE_PREFIX = "queue:";

  static final String ROOT_QUEUE = "root";

  private static final int MOST_FLOOR_PERCENT = 90;
  private static final int WHOLE_PERCENT = 100;
  private static final double LEAST_WEIGHT = 0.01;
  private static final double MOST_WEIGHT = 1000;
  private static final double LEAST_RATE = 1e6;
  private static final double MOST_RATE = 1e11;
  private static final Pattern WEIGHT = Pattern.compile("\\d{1,4}(\\.\\d{1,6})?");
  private static final Pattern RATE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,6})?)([kmg])(i?)b/s");
  private static final String TOGETHER = "together";
  private static final String FORM =
      "write a rule as PATTERN weight=3 floor=20% cap=50% priority=low together";

  private final String text;
  private final String pattern;
  private boolean givesObjective;
  private Optional<Objective> objective = Optional.empty();
  private final Set<String> given = new HashSet<>();
  private double weight = 1;
  private OptionalInt floorPercent = OptionalInt.empty();
  private int capPercent = WHOLE_PERCENT;
  private double capBytesPerSecond = Double.POSITIVE_INFINITY;
  private Optional<Priority> priority = Optional.empty();

  private ShareRule(String text) {
    this.text = text;
    String[] words = Rules.words(ObjectiveText.joined(text));
    if (words.length < 2 || words[0].indexOf('=') >= 0) {
      throw new IllegalArgumentException(FORM);
    }
    this.pattern = words[0].startsWith(Hosts.PREFIX) ? Hosts.pattern(words[0]) : words[0];
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      String key = pair[0].toLowerCase(Locale.ROOT);
      if ((pair.length < 2) != key.equals(TOGETHER) || !given.add(key)) {
        throw new IllegalArgumentException(FORM + ", with each at most once");
      }
      if (pair.length == 2) {
        set(key, pair[1]);
      }
    }
    checkWhole();
  }

  /**
   * Reads rules that are separated by commas, semicolons or line breaks.
   *
   * @throws IllegalArgumentException naming the rule and what is allowed
   */
  public static List<ShareRule> parseAll(String text) {
    return Rules.parseAll(text, ShareRule::new);
  }

  /**
   * The rule that has only this cap.
   *
   * @throws IllegalArgumentException with what is allowed
   */
  public static ShareRule capping(String pattern, String cap) {
    if (!pattern.matches("[^\\p{Z}\\p{C},;=]+")) {
      throw new IllegalArgumentException(
          ("cannot use " + Values.quote(pattern))
              + ": give one name or pattern, with ? in place of a space, comma or equals sign");
    }
    return new ShareRule(pattern + " cap=" + cap.replaceAll("[\\h\\v]", ""));
  }

  public String pattern() {
    return pattern;
  }

  /** Whether the pattern fits all of a name: {@code *} is any text, {@code ?} one character. */
  public boolean matches(String name) {
    return Glob.matches(pattern, name)
        || (pattern.startsWith(Hosts.PREFIX) && Glob.matches(pattern, Hosts.spelledOut(name)));
  }

  /** Whether the pattern fits a tenant's name, or its user's. */
  boolean fits(TenantId tenant) {
    if (RuledShares.isClusters(tenant.name())) {
      // Whoever writes a wildcard has clients in mind, and not the cluster's own work.
      return pattern.equals(tenant.name());
    }
    return matches(tenant.name()) || fitsUserOf(tenant);
  }

  /** Whether it fits a queue's path, or an end of it, by which YARN lets users name it too. */
  boolean fitsQueue(String path) {
    if (!isForQueues() || path.equals(ROOT_QUEUE)) {
      return pattern.equals(QUEUE_PREFIX + path);
    }
    int start = 0;
    while (!Glob.matches(pattern, QUEUE_PREFIX + path.substring(start))) {
      start = path.indexOf('.', start) + 1;
      if (start == 0) {
        return false;
      }
    }
    return true;
  }

  boolean isForQueues() {
    return pattern.startsWith(QUEUE_PREFIX);
  }

  boolean isForUsers() {
    return pattern.startsWith(RuledShares.USER_PREFIX);
  }

  /** False for a rule that only gives a priority. */
  public boolean givesShare() {
    return given.size() > (priority.isPresent() ? 1 : 0);
  }

  /** Whether the tenants that it fits have one share, and not one each. */
  public boolean isTogether() {
    return given.contains(TOGETHER);
  }

  /** Whose share it is that a tenant has together with others: its user's, or the pattern's. */
  public String groupOf(TenantId tenant) {
    if (!isForUsers()) {
      return pattern;
    }
    return fitsUserOf(tenant) ? RuledShares.USER_PREFIX + tenant.user() : tenant.name();
  }

  /** Its share, for a tenant that has this floor unless the rule gives one. */
  Share share(int usualFloorPercent) {
    return shareWith(floorPercent.orElse(Math.min(usualFloorPercent, capPercent)));
  }

  Share shareWith(int floor) {
    double whole = WHOLE_PERCENT;
    return new Share(weight, floor / whole, capPercent / whole, capBytesPerSecond, text);
  }

  public double weight() {
    return weight;
  }

  public OptionalInt floorPercent() {
    return floorPercent;
  }

  /** 100 if its time has no cap. */
  public int capPercent() {
    return capPercent;
  }

  boolean givesObjective() {
    return givesObjective;
  }

  /** Empty also for {@code objective=none}. */
  Optional<Objective> objective() {
    return objective;
  }

  public Optional<Priority> priority() {
    return priority;
  }

  /** The rule as it was typed. */
  @Override
  public String toString() {
    return text;
  }

  private boolean fitsUserOf(TenantId tenant) {
    return !tenant.user().isEmpty() && matches(RuledShares.USER_PREFIX + tenant.user());
  }

  private void checkWhole() {
    if (floorPercent.orElse(0) > capPercent) {
      throw new IllegalArgumentException("its floor is above its cap");
    }
    if (isForQueues() && isTogether()) {
      throw new IllegalArgumentException(
          "a queue's jobs always have one share: leave out together, or name the queue above");
    }
    if (isForQueues() && givesObjective) {
      throw new IllegalArgumentException(
          "a queue takes no objective: give it to a user or a tenant");
    }
    if (priority.isPresent() && RuledShares.isClusters(pattern)) {
      throw new IllegalArgumentException(
          "the cluster's own work takes no priority: give it a weight, a floor or a cap");
    }
  }

  private void set(String key, String value) {
    switch (key) {
      case "weight":
        weight = WEIGHT.matcher(value).matches() ? Double.parseDouble(value) : 0;
        if (weight < LEAST_WEIGHT || weight > MOST_WEIGHT) {
          throw new IllegalArgumentException(
              "cannot use " + Values.quote(value) + ": give a weight from 0.01 to 1000");
        }
        break;
      case "objective":
        objective = ObjectiveText.parse(value);
        givesObjective = true;
        break;
      case "floor":
        floorPercent = OptionalInt.of(Values.percent(value, 0, MOST_FLOOR_PERCENT));
        break;
      case "cap":
        if (value.matches("[\\d.]*%?")) {
          capPercent = Values.percent(value, 1, WHOLE_PERCENT);
        } else {
          capBytesPerSecond = rate(value);
        }
        break;
      case "priority":
        priority = Optional.of(Priority.parse(value));
        break;
      default:
        throw new IllegalArgumentException(
            "unknown word "
                + Values.quote(key)
                + ": use weight, floor, cap, priority, objective or together");
    }
  }

  /** Unlike a size, a rate is in the megabytes of a million bytes that {@code top} shows. */
  private static double rate(String value) {
    Matcher form = RATE.matcher(value.toLowerCase(Locale.ROOT));
    double rate =
        form.matches()
            ? Double.parseDouble(form.group(1))
                * Math.pow(form.group(3).isEmpty() ? 1000 : 1024, "kmg".indexOf(form.group(2)) + 1)
            : 0;
    if (rate < LEAST_RATE || rate > MOST_RATE) {
      throw new IllegalArgumentException(
          "cannot use " + Values.quote(value) + ": give from 1% to 100%, or from 1MB/s to 100GB/s");
    }
    return rate;
  }
}
