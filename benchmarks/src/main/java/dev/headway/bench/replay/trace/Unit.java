package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.fault;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A unit of time, offset or size, which reads a trace's numbers. */
public enum Unit {
  SECONDS("s", 1_000_000_000, "s|secs?|seconds"),
  MILLISECONDS("ms", 1_000_000, "ms|msecs?|millis(?:econds)?"),
  MICROSECONDS("us", 1000, "us|usecs?|micros(?:econds)?"),
  /** Windows' unit. */
  TICKS("100ns", 100, "100ns"),
  NANOSECONDS("ns", 1, "ns|nsecs?|nanos(?:econds)?"),
  BYTES("bytes", 1, "b|bytes"),
  SECTORS("sectors", 512, "sectors?|blocks"),
  KIB("kib", 1024, "kib|kb"),
  PAGES("4kib", 4096, "4kib|4kb|4k");

  static final Set<Unit> TIMES = EnumSet.range(SECONDS, NANOSECONDS);
  static final Set<Unit> AMOUNTS = EnumSet.range(BYTES, PAGES);

  /** The bounds on digits keep a hostile exponent from costing time or memory. */
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");

  private static final BigDecimal COARSEST_TICK_NANOS = new BigDecimal("1e12");
  private static final String ROUNDED =
      "has lost digits, as in a spreadsheet: use the original file";

  /** Its nanoseconds or bytes. */
  final long factor;

  private final String label;
  private final String spellings;

  Unit(String label, long factor, String spellings) {
    this.label = label;
    this.factor = factor;
    this.spellings = spellings;
  }

  /** The one of some units that an option or a header names, or null for no name. */
  static @Nullable Unit named(String source, @Nullable String name, Set<Unit> units) {
    if (name == null) {
      return null;
    }
    return units.stream()
        .filter(unit -> Role.plain(name).matches(unit.spellings))
        .findFirst()
        .orElseThrow(() -> fault(source + ":", name, "is not " + list(units)));
  }

  /** Such as "s, ms or us". */
  static String list(Set<Unit> units) {
    return StringUtils.join(units, ", ").replaceFirst(", (\\w+)$", " or $1");
  }

  /** A pattern whose group is any spelling of these, if there is one. */
  static String pattern(Set<Unit> units) {
    return units.stream().map(unit -> unit.spellings).collect(joining("|", "(", ")?"));
  }

  @Override
  public String toString() {
    return label;
  }

  static boolean isNumber(String text) {
    return DECIMAL.matcher(text).matches();
  }

  /** A whole number of units, in bytes. */
  long bytes(String what, String text) {
    if (!isNumber(text)) {
      throw fault(what, text, "is not a number");
    }
    BigDecimal number = new BigDecimal(text);
    if (number.scale() < 0) {
      throw fault(what, text, ROUNDED);
    }
    if (number.signum() < 0) {
      throw fault(what, text, "is negative");
    }
    try {
      return Math.multiplyExact(number.longValueExact(), factor);
    } catch (ArithmeticException e) {
      throw fault(what, text, "has a fraction or is too large");
    }
  }

  /** A number of units with a decimal point or comma, or an ISO 8601 time, in nanoseconds. */
  BigDecimal nanos(String text) {
    String decimal = text.replace(',', '.');
    if (!isNumber(decimal)) {
      return isoNanos(text);
    }
    BigDecimal number = new BigDecimal(decimal);
    BigDecimal unit = BigDecimal.valueOf(factor);
    if (number.scale() < 0 && number.ulp().multiply(unit).compareTo(COARSEST_TICK_NANOS) >= 0) {
      throw fault("the time", text, ROUNDED);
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
      throw fault("the time", text, "is neither a number nor like 2025-01-31T23:59:00.25");
    }
  }
}
