package dev.headway.settings;

import dev.headway.client.internal.Values;
import dev.headway.core.device.Objective;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;

/** One rule of {@code headway.shares}, such as {@code etl-* weight=3 floor=20% cap=50%}. */
public final class ShareRule {
  private static final int MOST_FLOOR_PERCENT = 90;
  private static final int WHOLE_PERCENT = 100;
  private static final double LEAST_WEIGHT = 0.01;
  private static final double MOST_WEIGHT = 1000;
  private static final Pattern WEIGHT = Pattern.compile("\\d{1,4}(\\.\\d{1,6})?");
  private static final String FORM = "write a rule as PATTERN weight=3 floor=20% cap=50%";

  private final String text;
  private final String pattern;
  private boolean givesObjective;
  private Optional<Objective> objective = Optional.empty();
  private double weight = 1;
  private OptionalInt floorPercent = OptionalInt.empty();
  private int capPercent = WHOLE_PERCENT;

  private ShareRule(String text) {
    this.text = text;
    String[] words = Rules.words(ObjectiveText.joined(text));
    if (words.length < 2 || words[0].indexOf('=') >= 0) {
      throw new IllegalArgumentException(FORM);
    }
    this.pattern = words[0].startsWith(Hosts.PREFIX) ? Hosts.pattern(words[0]) : words[0];
    Set<String> given = new HashSet<>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      String key = pair[0].toLowerCase(Locale.ROOT);
      if (pair.length < 2 || !given.add(key)) {
        throw new IllegalArgumentException(FORM + ", with each at most once");
      }
      set(key, pair[1]);
    }
    if (floorPercent.orElse(0) > capPercent) {
      throw new IllegalArgumentException("its floor is above its cap");
    }
  }

  /**
   * Reads rules that are separated by commas, semicolons or line breaks.
   *
   * @throws IllegalArgumentException naming the rule and what is allowed
   */
  public static List<ShareRule> parseAll(String text) {
    return Rules.parseAll(text, ShareRule::new);
  }

  /** Whether the pattern fits all of a name: {@code *} is any text, {@code ?} one character. */
  public boolean matches(String name) {
    return Glob.matches(pattern, name)
        || (pattern.startsWith(Hosts.PREFIX) && Glob.matches(pattern, Hosts.spelledOut(name)));
  }

  /** Whether the pattern is this very name, with no wildcard. */
  public boolean names(String name) {
    return pattern.equals(name);
  }

  public double weight() {
    return weight;
  }

  public OptionalInt floorPercent() {
    return floorPercent;
  }

  /** 100 if there is no cap. */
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

  /** The rule as it was typed. */
  @Override
  public String toString() {
    return text;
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
        capPercent = Values.percent(value, 1, WHOLE_PERCENT);
        break;
      default:
        throw new IllegalArgumentException(
            "unknown word " + Values.quote(key) + ": use weight, floor, cap or objective");
    }
  }
}
