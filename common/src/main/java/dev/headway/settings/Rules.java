package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** What the settings that hold rules have in common: how they are divided, and their limits. */
final class Rules {
  private static final int MOST_RULES = 1000;
  private static final int MOST_RULE_CHARS = 256;

  private Rules() {}

  /** Reads rules that are separated by commas, semicolons or line breaks. */
  static <R> List<R> parseAll(String text, Function<String, R> parser) {
    List<R> rules = new ArrayList<>();
    for (String piece : text.split("[,;\\v]", -1)) {
      String rule = Values.strip(piece);
      if (rule.isEmpty()) {
        continue;
      }
      if (rules.size() == MOST_RULES) {
        throw new IllegalArgumentException(
            "there are over " + MOST_RULES + " rules: cover several names with one pattern");
      }
      try {
        rules.add(parser.apply(rule));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "in the rule " + Values.quote(rule) + ": " + e.getMessage(), e);
      }
    }
    return Collections.unmodifiableList(rules);
  }

  /** A rule's words. Spaces around an equals sign, or before a unit, do not divide them. */
  static String[] words(String rule) {
    if (rule.length() > MOST_RULE_CHARS) {
      throw new IllegalArgumentException("a rule has at most " + MOST_RULE_CHARS + " characters");
    }
    return rule.replaceAll("\\h*=\\h*", "=")
        .replaceAll("\\h+%", "%")
        .replaceAll("(?i)(?<=\\d)\\h+(?=(?:us|ms|s|m|[kmg]i?b/s)(?:\\h|$))", "")
        .split("\\h+", -1);
  }
}
