package dev.headway.bench.replay.trace;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** What is wrong with a part of a trace. Each caller that knows more of the place adds it. */
final class UnreadableException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;
  private static final int MOST_QUOTED = 120;

  UnreadableException(String pattern, Object... values) {
    super(String.format(Locale.ROOT, pattern, values));
  }

  /** Such as "the size 'x' is not a number". */
  static UnreadableException fault(String what, String text, String cause) {
    return new UnreadableException("%s %s %s", what, quote(text), cause);
  }

  /** The same fault, with a place such as a line or a file in front. */
  UnreadableException at(String place) {
    return new UnreadableException("%s: %s", place, String.valueOf(getMessage()));
  }

  /** Text from a trace, made short and harmless to a terminal. */
  static String quote(String text) {
    return "'" + StringUtils.abbreviate(text, MOST_QUOTED).replaceAll("[\\p{C}&&[^\t]]", "?") + "'";
  }
}
