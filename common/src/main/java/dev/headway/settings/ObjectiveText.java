package dev.headway.settings;

import dev.headway.client.internal.Values;
import dev.headway.core.device.Objective;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a latency objective, as in {@code p99 50ms}. */
final class ObjectiveText {
  private static final Pattern FORM =
      Pattern.compile("p([5-9]\\d(?:\\.\\d{1,2})?)(?:\\h*:\\h*|\\h+)(\\S.*)");

  /** In a rule, a space ends a word. */
  private static final Pattern IN_RULE =
      Pattern.compile("(?i)(\\hobjective\\h{0,9}=\\h{0,9}p[\\d.]{1,9})\\h+(?=\\d)");

  private ObjectiveText() {}

  /** Empty for {@code none}. */
  static Optional<Objective> parse(String text) {
    String plain = Values.strip(text).toLowerCase(Locale.ROOT);
    if (plain.equals("none")) {
      return Optional.empty();
    }
    Matcher form = FORM.matcher(plain);
    if (!form.matches()) {
      throw new IllegalArgumentException(
          ("cannot use " + Values.quote(text))
              + ": give a percentile from p50 to p99.99 and a time, such as p99 50ms, or none");
    }
    long nanos = Values.time(form.group(2), "1ms", "10s").toNanos();
    return Optional.of(new Objective(Double.parseDouble(form.group(1)), nanos));
  }

  /** A rule in which the objective is one word. */
  static String joined(String rule) {
    return IN_RULE.matcher(rule).replaceAll("$1:");
  }
}
