package dev.headway.bench.replay.trace;

import org.apache.commons.lang3.StringUtils;

/** What is wrong with a part of a trace. Each caller that knows more of the place adds it. */
final class UnreadableException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;
  private static final int MOST_QUOTED = 120;

  UnreadableException(String message) {
    super(message);
  }

  /** The same fault, with a place such as a line or a file in front. */
  UnreadableException at(String place) {
    return new UnreadableException(place + ": " + getMessage());
  }

  /** Text from a trace, made short and harmless to a terminal. */
  static String quote(String text) {
    return "'" + StringUtils.abbreviate(text, MOST_QUOTED).replaceAll("[\\p{C}&&[^\t]]", "?") + "'";
  }
}
