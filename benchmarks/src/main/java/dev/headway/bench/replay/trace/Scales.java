package dev.headway.bench.replay.trace;

import static java.util.Objects.requireNonNullElseGet;

import dev.headway.bench.replay.trace.Units.Amount;
import dev.headway.bench.replay.trace.Units.Time;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The units in which a table is read. One that neither an option nor the header names is worked out
 * from the first requests, and each such step leaves a note.
 */
record Scales(Time time, Amount offset, Amount size) {
  /** Unix times from 2001 to 2096, and Windows times from 2001 to 2101, in seconds. */
  private static final double[] UNIX_SECONDS = {1e9, 4e9};

  private static final double[] WINDOWS_SECONDS = {1.262e10, 1.578e10};

  /** Nobody traces a disk whose requests lie this far apart on average. */
  private static final double IDLE_SECONDS = 60;

  private static final double DISKSIM_IDLE_MS = 10_000;
  private static final double DAY_MS = 86_400_000;

  /** 32 MiB, the most that an ATA command moves. */
  private static final double MOST_SECTORS = 65_536;

  /** The numbers in the first reads and writes. */
  record Sample(List<BigDecimal> times, List<BigDecimal> offsets, List<BigDecimal> sizes) {}

  static Scales of(Units named, Sample sample, boolean diskSim, Assumptions assumed) {
    Time time =
        requireNonNullElseGet(
            named.time(),
            () -> diskSim ? diskSimTime(sample.times(), assumed) : time(sample.times(), assumed));
    Amount size = requireNonNullElseGet(named.size(), () -> size(named, sample.sizes(), assumed));
    Amount offset =
        requireNonNullElseGet(named.offset(), () -> offset(named, size, sample, assumed));
    return new Scales(time, offset, size);
  }

  private static Time time(List<BigDecimal> times, Assumptions assumed) {
    if (times.isEmpty()) {
      // They are dates, which need no unit.
      return Time.SECONDS;
    }
    double first = times.get(0).doubleValue();
    Time unit =
        Stream.of(Time.values())
            .filter(each -> isDate(first, each))
            .findFirst()
            .orElse(Time.SECONDS);
    double gapSeconds = meanGap(times) * unit.nanos / Numbers.SECOND_NANOS;
    if (gapSeconds > IDLE_SECONDS && areWhole(times)) {
      throw new UnreadableException(
          String.format(
              Locale.ROOT,
              "the times have no unit, and as %s the requests would lie %.0f s apart: give"
                  + " --time-unit s, ms, us, 100ns or ns, or name the column like time_us",
              unit.label,
              gapSeconds));
    }
    return assumed.time(unit, isDate(first, unit) ? "that makes the first a date" : "");
  }

  /** DiskSim counts milliseconds. MQSim and SSDsim write whole nanoseconds in the same layout. */
  private static Time diskSimTime(List<BigDecimal> times, Assumptions assumed) {
    double first = times.isEmpty() ? 0 : times.get(0).doubleValue();
    boolean startsLate = first >= DAY_MS && !isDate(first, Time.MILLISECONDS);
    return areWhole(times) && (startsLate || meanGap(times) >= DISKSIM_IDLE_MS)
        ? assumed.time(Time.NANOSECONDS, "they are whole, and too large for DiskSim's ms")
        : assumed.time(Time.MILLISECONDS, "DiskSim's are");
  }

  private static Amount size(Units named, List<BigDecimal> sizes, Assumptions assumed) {
    boolean besideSectors = named.offset() == Amount.SECTORS;
    boolean sectors =
        (besideSectors ? !areSectorMultiples(sizes) : range(sizes).getMin() < Numbers.SECTOR_BYTES)
            && range(sizes).getMax() <= MOST_SECTORS;
    return sectors
        ? assumed.size(Amount.SECTORS, "no disk takes requests of so many bytes")
        : assumed.size(Amount.BYTES, "");
  }

  private static Amount offset(Units named, Amount size, Sample sample, Assumptions assumed) {
    if (named.size() == null && size == Amount.SECTORS) {
      return assumed.offset(Amount.SECTORS, "the sizes are");
    }
    boolean ofADisk = size != Amount.BYTES || areSectorMultiples(sample.sizes());
    return ofADisk && !areSectorMultiples(sample.offsets())
        ? assumed.offset(Amount.SECTORS, "no request to a disk starts at such a byte")
        : assumed.offset(Amount.BYTES, "");
  }

  private static boolean isDate(double time, Time unit) {
    double[] dates = unit == Time.TICKS ? WINDOWS_SECONDS : UNIX_SECONDS;
    double seconds = time * unit.nanos / Numbers.SECOND_NANOS;
    return seconds >= dates[0] && seconds < dates[1];
  }

  private static double meanGap(List<BigDecimal> times) {
    DoubleSummaryStatistics range = range(times);
    return times.size() < 2 ? 0 : (range.getMax() - range.getMin()) / (times.size() - 1);
  }

  private static DoubleSummaryStatistics range(List<BigDecimal> numbers) {
    return numbers.stream().mapToDouble(BigDecimal::doubleValue).summaryStatistics();
  }

  private static boolean areWhole(List<BigDecimal> numbers) {
    return numbers.stream().allMatch(number -> number.scale() <= 0);
  }

  private static boolean areSectorMultiples(List<BigDecimal> numbers) {
    return numbers.stream().allMatch(number -> number.longValue() % Numbers.SECTOR_BYTES == 0);
  }
}
