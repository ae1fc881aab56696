package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;

import org.jspecify.annotations.Nullable;

/** The units of a table's columns. Each is null while nobody has named it. */
public record Units(@Nullable Time time, @Nullable Amount offset, @Nullable Amount size) {
  /** None is named. */
  public static final Units UNNAMED = new Units(null, null, null);

  /** A unit of time. */
  public enum Time {
    SECONDS("s", Numbers.SECOND_NANOS, "s|secs?|seconds"),
    MILLISECONDS("ms", 1_000_000, "ms|msecs?|millis(?:econds)?"),
    MICROSECONDS("us", 1000, "us|usecs?|micros(?:econds)?"),
    /** Windows' unit. */
    TICKS("100ns", 100, "100ns"),
    NANOSECONDS("ns", 1, "ns|nsecs?|nanos(?:econds)?");

    final String label;
    final long nanos;
    final String spellings;

    Time(String label, long nanos, String spellings) {
      this.label = label;
      this.nanos = nanos;
      this.spellings = spellings;
    }

    /** The unit that an option or a header names. */
    public static Time named(String name) {
      for (Time unit : values()) {
        if (Role.plain(name).matches(unit.spellings)) {
          return unit;
        }
      }
      throw new IllegalArgumentException(quote(name) + " is not s, ms, us, 100ns or ns");
    }
  }

  /** A unit of offsets and sizes. */
  public enum Amount {
    BYTES("bytes", 1, "b|bytes"),
    SECTORS("sectors", Numbers.SECTOR_BYTES, "sectors?|blocks"),
    KIB("kib", 1024, "kib|kb"),
    PAGES("4kib", 4096, "4kib|4kb|4k");

    final String label;
    final long bytes;
    final String spellings;

    Amount(String label, long bytes, String spellings) {
      this.label = label;
      this.bytes = bytes;
      this.spellings = spellings;
    }

    /** The unit that an option or a header names. */
    public static Amount named(String name) {
      for (Amount unit : values()) {
        if (Role.plain(name).matches(unit.spellings)) {
          return unit;
        }
      }
      throw new IllegalArgumentException(quote(name) + " is not bytes, sectors, kib or 4kib");
    }
  }

  /** These, and the others' where these are not named. */
  Units or(Units others) {
    return new Units(
        time == null ? others.time : time,
        offset == null ? others.offset : offset,
        size == null ? others.size : size);
  }
}
