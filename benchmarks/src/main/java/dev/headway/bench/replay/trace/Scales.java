package dev.headway.bench.replay.trace;

import static java.util.Objects.requireNonNullElseGet;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * The units in which a table is read. One that neither an option nor the header names is worked out
 * from the first requests, and each such step leaves a note.
 */
record Scales(Unit time, Unit offset, Unit size) {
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

  static Scales of(Units named, Sample sample, boolean diskSim, Recording recording) {
    Unit time =
        requireNonNullElseGet(
            named.time(),
            () ->
                diskSim ? diskSimTime(sample.times(), recording) : time(sample.times(), recording));
    Unit size = requireNonNullElseGet(named.size(), () -> size(named, sample.sizes(), recording));
    Unit offset =
        requireNonNullElseGet(named.offset(), () -> offset(named, size, sample, recording));
    return new Scales(time, offset, size);
  }

  private static Unit time(List<BigDecimal> times, Recording recording) {
    if (times.isEmpty()) {
      // They are dates, which need no unit.
      return Unit.SECONDS;
    }
    double first = times.get(0).doubleValue();
    Unit unit =
        Unit.TIMES.stream().filter(each -> isDate(first, each)).findFirst().orElse(Unit.SECONDS);
    double gapSeconds = meanGap(times) * unit.factor / Unit.SECONDS.factor;
    if (gapSeconds > IDLE_SECONDS && areWhole(times)) {
      throw new UnreadableException(
          "the times have no unit, and as %s the requests would lie %.0f s apart: give"
              + " --time-unit %s, or name the column like time_us",
          unit, gapSeconds, Unit.list(Unit.TIMES));
    }
    return recording.assume("time", unit, isDate(first, unit) ? "that makes the first a date" : "");
  }

  /** DiskSim counts milliseconds. MQSim and SSDsim write whole nanoseconds in the same layout. */
  private static Unit diskSimTime(List<BigDecimal> times, Recording recording) {
    double first = times.isEmpty() ? 0 : times.get(0).doubleValue();
    boolean startsLate = first >= DAY_MS && !isDate(first, Unit.MILLISECONDS);
    return areWhole(times) && (startsLate || meanGap(times) >= DISKSIM_IDLE_MS)
        ? recording.assume(
            "time", Unit.NANOSECONDS, "they are whole, and too large for DiskSim's ms")
        : recording.assume("time", Unit.MILLISECONDS, "DiskSim's are");
  }

  private static Unit size(Units named, List<BigDecimal> sizes, Recording recording) {
    boolean besideSectors = named.offset() == Unit.SECTORS;
    boolean sectors =
        (besideSectors ? !areSectorMultiples(sizes) : range(sizes).getMin() < Unit.SECTORS.factor)
            && range(sizes).getMax() <= MOST_SECTORS;
    return sectors
        ? recording.assume("size", Unit.SECTORS, "no disk takes requests of so many bytes")
        : recording.assume("size", Unit.BYTES, "");
  }

  private static Unit offset(Units named, Unit size, Sample sample, Recording recording) {
    if (named.size() == null && size == Unit.SECTORS) {
      return recording.assume("offset", Unit.SECTORS, "the sizes are");
    }
    boolean ofADisk = size != Unit.BYTES || areSectorMultiples(sample.sizes());
    return ofADisk && !areSectorMultiples(sample.offsets())
        ? recording.assume("offset", Unit.SECTORS, "no request to a disk starts at such a byte")
        : recording.assume("offset", Unit.BYTES, "");
  }

  private static boolean isDate(double time, Unit unit) {
    double[] dates = unit == Unit.TICKS ? WINDOWS_SECONDS : UNIX_SECONDS;
    double seconds = time * unit.factor / Unit.SECONDS.factor;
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
    return numbers.stream().allMatch(number -> number.longValue() % Unit.SECTORS.factor == 0);
  }
}
