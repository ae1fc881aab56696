package dev.headway.client.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads values as people type them. Letter case and surrounding spaces never matter. Each method
 * throws {@link IllegalArgumentException} with the value and what is allowed.
 */
public final class Values {
  private static final String NUMBER = "(\\d{1,15}(?:\\.\\d{1,9})?)\\h*";
  private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([kmgt])(?:i?b)?|b)?");
  private static final Pattern TIME = Pattern.compile(NUMBER + "(us|ms|s|m)");
  private static final Pattern PERCENT = Pattern.compile("(\\d{1,3})\\h*%?");
  private static final Pattern COUNT = Pattern.compile("\\d{1,9}");
  private static final int MOST_QUOTED_CHARS = 64;

  private Values() {}

  /** One of an enum's constants, by name; {@code what} names the thing in the error. */
  public static <E extends Enum<E>> E choice(Class<E> type, String what, String text) {
    String wanted = plain(text).replace('_', '-');
    E[] constants = type.getEnumConstants();
    for (E constant : constants) {
      if (nameOf(constant).equals(wanted)) {
        return constant;
      }
    }
    String valid = Arrays.stream(constants).map(Values::nameOf).collect(Collectors.joining(", "));
    throw new IllegalArgumentException(
        "unknown " + what + " " + quote(text) + ": use one of " + valid);
  }

  /** True or false, also written as on and off. */
  public static boolean flag(String text) {
    String value = plain(text);
    if (value.equals("true") || value.equals("on")) {
      return true;
    }
    if (value.equals("false") || value.equals("off")) {
      return false;
    }
    throw refusal(text, "true or false");
  }

  /** A size such as {@code 16m}, {@code 16 MB} or {@code 16MiB}: powers of 1024, as in Hadoop. */
  public static long bytes(String text, String least, String most) {
    long bytes = bytes(text);
    if (bytes < bytes(least) || bytes > bytes(most)) {
      throw refusal(text, "a size from " + least + " to " + most);
    }
    return bytes;
  }

  private static long bytes(String text) {
    Matcher size = SIZE.matcher(plain(text));
    if (!size.matches()) {
      return -1;
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    return scaled(size.group(1), 1L << (10 * power));
  }

  /** A time such as {@code 500ms} or {@code 1.5 s}. A bare number is ambiguous, and is refused. */
  public static Duration time(String text, String least, String most) {
    long nanos = nanos(text);
    if (nanos < nanos(least) || nanos > nanos(most)) {
      throw refusal(text, "a time from " + least + " to " + most + ", with a unit (us, ms, s, m)");
    }
    return Duration.ofNanos(nanos);
  }

  private static long nanos(String text) {
    Matcher time = TIME.matcher(plain(text));
    return time.matches() ? scaled(time.group(1), unit(time.group(2)).toNanos(1)) : -1;
  }

  private static TimeUnit unit(String suffix) {
    switch (suffix) {
      case "us":
        return TimeUnit.MICROSECONDS;
      case "ms":
        return TimeUnit.MILLISECONDS;
      case "s":
        return TimeUnit.SECONDS;
      default:
        return TimeUnit.MINUTES;
    }
  }

  /** A whole percentage, with or without its sign. */
  public static int percent(String text, int least, int most) {
    Matcher percent = PERCENT.matcher(plain(text));
    int value = percent.matches() ? Integer.parseInt(percent.group(1)) : -1;
    if (value < least || value > most) {
      throw refusal(text, "a whole percentage from " + least + "% to " + most + "%");
    }
    return value;
  }

  /** A whole number that is not negative. */
  public static int count(String text, int least, int most) {
    int value = COUNT.matcher(plain(text)).matches() ? Integer.parseInt(plain(text)) : -1;
    if (value < least || value > most) {
      throw refusal(text, "a whole number from " + least + " to " + most);
    }
    return value;
  }

  /** Users' text made safe for a message or a log line: quoted, short, and on one line. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < Math.min(text.length(), MOST_QUOTED_CHARS); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        quoted.append(String.format("\\u%04x", (int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append(text.length() > MOST_QUOTED_CHARS ? "...\"" : "\"").toString();
  }

  /** Drops spaces from both ends, also the no-break spaces that come with pasted text. */
  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  private static String nameOf(Enum<?> constant) {
    return plain(constant.name()).replace('_', '-');
  }

  private static String plain(String text) {
    return strip(text).toLowerCase(Locale.ROOT);
  }

  private static long scaled(String number, long factor) {
    BigDecimal product = new BigDecimal(number).multiply(BigDecimal.valueOf(factor));
    return product.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  private static IllegalArgumentException refusal(String text, String allowed) {
    return new IllegalArgumentException("cannot use " + quote(text) + ": give " + allowed);
  }
}
