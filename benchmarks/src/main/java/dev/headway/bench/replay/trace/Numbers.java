package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Pattern;

/** The numbers and times of a trace in text. */
final class Numbers {
  static final long SECTOR_BYTES = 512;
  static final long SECOND_NANOS = 1_000_000_000;

  /** The bounds on digits keep a hostile exponent from costing time or memory. */
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");

  private static final BigDecimal COARSEST_TICK_NANOS = BigDecimal.valueOf(1000 * SECOND_NANOS);
  private static final String ROUNDED =
      " has lost digits, as in a spreadsheet: use the original file";

  private Numbers() {}

  static boolean isNumber(String text) {
    return DECIMAL.matcher(text).matches();
  }

  /** A whole number of units, in bytes. */
  static long bytes(String what, String text, long unitBytes) {
    if (!isNumber(text)) {
      throw new UnreadableException(what + " " + quote(text) + " is not a number");
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() < 0) {
      throw new UnreadableException(what + " " + quote(text) + ROUNDED);
    }
    if (number.signum() < 0) {
      throw new UnreadableException(what + " " + quote(text) + " is negative");
    }
    try {
      return Math.multiplyExact(number.longValueExact(), unitBytes);
    } catch (ArithmeticException e) {
      throw new UnreadableException(what + " " + quote(text) + " has a fraction or is too large");
    }
  }

  /** A number of units with a decimal point or comma, or an ISO 8601 time, in nanoseconds. */
  static BigDecimal nanos(String text, long unitNanos) {
    String decimal = text.replace(',', '.');
    if (!isNumber(decimal)) {
      return isoNanos(text);
    }
    BigDecimal number = new BigDecimal(decimal);
    BigDecimal unit = BigDecimal.valueOf(unitNanos);
    if (number.scale() < 0 && number.ulp().multiply(unit).compareTo(COARSEST_TICK_NANOS) >= 0) {
      throw new UnreadableException("the time " + quote(text) + ROUNDED);
    }
    return number.multiply(unit);
  }

  private static BigDecimal isoNanos(String text) {
    try {
      TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
      Instant instant =
          time.isSupported(ChronoField.INSTANT_SECONDS)
              ? Instant.from(time)
              : LocalDateTime.from(time).toInstant(ZoneOffset.UTC);
      return BigDecimal.valueOf(instant.getEpochSecond(), -9)
          .add(BigDecimal.valueOf(instant.getNano()));
    } catch (DateTimeParseException e) {
      throw new UnreadableException(
          "the time " + quote(text) + " is neither a number nor like 2025-01-31T23:59:00.25");
    }
  }
}
