package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Takes the events that readers find, checks them, and keeps the ones to replay. */
final class Recording {
  private static final long MOST_REQUEST_BYTES = 1 << 30;
  private static final BigDecimal MOST_NANOS = BigDecimal.valueOf(Duration.ofDays(3650).toNanos());
  private static final int MOST_TITLES = 10;

  /** What is known of the events of one stage. */
  private static final class Tally {
    final Devices devices = new Devices();
    final LongSummaryStatistics times = new LongSummaryStatistics();
    long bytes;
    long others;
    long underASector;
    long offTheSectors;
    long lowestBytes = Long.MAX_VALUE;
    boolean namesProcesses;
  }

  /** Those that the user has named. */
  final Units units;

  private final Spool spool;
  private final @Nullable String onlyDevice;
  private final Devices passedOver = new Devices();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Map<String, Unit> assumed = new HashMap<>();
  private int titles;
  private long withoutOperation;
  private long firstWithoutOperation;
  private String format = "";
  private @Nullable BigDecimal originNanos;
  private Stage stage = Stage.C;
  private Tally tally = new Tally();

  Recording(Spool spool, @Nullable String onlyDevice, Units units) {
    this.spool = spool;
    this.onlyDevice = onlyDevice;
    this.units = units;
  }

  /** Says what the next events were read as. Only a table's units can be chosen. */
  void format(String name, boolean table) {
    if (!table && !units.equals(Units.UNNAMED)) {
      throw new UnreadableException(
          "it is %s, whose units are fixed: leave out --time-unit, --offset-unit and --size-unit",
          name);
    }
    if (!format.isEmpty() && !format.equals(name)) {
      throw new UnreadableException(
          "it is %s, but the file before it is %s: replay them apart", name, format);
    }
    format = name;
  }

  /** Notes a column's unit, which then holds for all files. The reason may be empty. */
  Unit assume(String column, Unit unit, String reason) {
    Unit before = assumed.putIfAbsent(column, unit);
    if (before == null) {
      note(
          "%ss have no unit, and were read as %s%s. To choose, give --%s-unit.",
          StringUtils.capitalize(column),
          unit,
          reason.isEmpty() ? "" : ", since " + reason,
          column);
    } else if (before != unit) {
      throw new UnreadableException(
          "it looks like %s, and the file before it like %s: give --%s-unit", unit, before, column);
    }
    return unit;
  }

  void note(String pattern, Object... values) {
    notes.add(String.format(Locale.ROOT, pattern, values));
  }

  /** Notes the first few lines that were taken for titles. */
  void title(Lines.Line line) {
    if (titles++ < MOST_TITLES) {
      note("Line %d was taken for a title: %s", line.number(), quote(line.text()));
    }
  }

  /** Counts a row that is a request but for its operation. */
  void noOperation(long line) {
    if (withoutOperation++ == 0) {
      firstWithoutOperation = line;
    }
  }

  /** Counts a flush, a discard or a command to the drive. */
  void leaveOut(Stage at, String device) {
    if (wants(at, device)) {
      tally.others++;
    }
  }

  /**
   * Takes a read or write. The device and the process are empty if the trace names none.
   *
   * @param time in nanoseconds from any origin; Windows' origin is too long ago for a long
   */
  void add(
      Stage at,
      String device,
      String process,
      Operation operation,
      BigDecimal time,
      long offsetBytes,
      long lengthBytes) {
    if (!wants(at, device)) {
      return;
    }
    if (lengthBytes > MOST_REQUEST_BYTES) {
      throw new UnreadableException(
          "a request has at most 1 GiB, not %d bytes: check --size-unit", lengthBytes);
    }
    long address = tally.devices.address(device, offsetBytes, lengthBytes);
    long nanos = sinceOrigin(time.setScale(0, RoundingMode.HALF_EVEN));
    long id = MurmurHash3.hash128x64((process.isEmpty() ? device : process).getBytes(UTF_8))[0];
    spool.add(new Arrival(nanos, id, operation, address, (int) lengthBytes));
    tally.times.accept(nanos);
    tally.bytes += lengthBytes;
    if (lengthBytes < Unit.SECTORS.factor) {
      tally.underASector++;
    } else if (lengthBytes % Unit.SECTORS.factor == 0 && offsetBytes % Unit.SECTORS.factor != 0) {
      tally.offTheSectors++;
    }
    tally.lowestBytes = Math.min(tally.lowestBytes, offsetBytes);
    tally.namesProcesses |= !process.isEmpty();
  }

  /** Whether such an event counts. The first of an earlier stage replaces all before it. */
  private boolean wants(Stage at, String device) {
    if (onlyDevice != null && !onlyDevice.equals(device)) {
      passedOver.mention(device);
      return false;
    }
    if (at.compareTo(stage) < 0) {
      stage = at;
      tally = new Tally();
      spool.clear();
    }
    return at == stage;
  }

  private long sinceOrigin(BigDecimal nanos) {
    originNanos = originNanos == null ? nanos : originNanos;
    BigDecimal since = nanos.subtract(originNanos);
    if (since.abs().compareTo(MOST_NANOS) > 0) {
      throw new UnreadableException(
          "its time is over 3650 days from the first request's, so check --time-unit");
    }
    return since.longValue();
  }

  /** The trace in the files that were read for the given names. It must have a request. */
  Trace finish(List<Path> given, List<Path> files) {
    if (tally.times.getCount() == 0) {
      throw new UnreadableException("%s: %s", StringUtils.join(given, ", "), whyEmpty());
    }
    spool.flush();
    noteDoubts();
    long firstNanos = tally.times.getMin();
    long endBytes = tally.devices.layEndToEnd();
    return new Trace(
        files,
        format,
        List.copyOf(notes),
        tally.times.getCount(),
        tally.others,
        tally.bytes,
        tally.times.getMax() - firstNanos,
        tally.lowestBytes,
        endBytes,
        spool,
        arrival -> tally.devices.placed(arrival, firstNanos));
  }

  private String whyEmpty() {
    if (onlyDevice != null && passedOver.count() > 0) {
      return "it has no request for --device %s, but for %s"
          .formatted(quote(onlyDevice), passedOver.names());
    }
    return withoutOperation > 0
        ? "the operation is blank in every row: fill in R or W"
        : "it holds no read or write: record the disk while it is busy";
  }

  private void noteDoubts() {
    if (withoutOperation == 1) {
      note("1 row with no operation was left out, at line %d.", firstWithoutOperation);
    } else if (withoutOperation > 1) {
      note(
          "%d rows with no operation were left out, the first at line %d.",
          withoutOperation, firstWithoutOperation);
    }
    if (tally.underASector > 0 && units.size() == null) {
      note(
          "Requests smaller than a sector: %d. If the sizes are not in bytes, give --size-unit.",
          tally.underASector);
    }
    if (tally.offTheSectors > 0 && units.offset() == null) {
      note(
          "Requests of whole sectors that start inside one: %d. If the offsets are not in bytes,"
              + " give --offset-unit.",
          tally.offTheSectors);
    }
    if (stage != Stage.Q) {
      note(
          "The trace has no Q events, so its %s events were replayed. The traced kernel had merged"
              + " or ordered those already.",
          stage);
    }
    if (tally.devices.count() > 1) {
      note(
          "The trace's %d devices were laid end to end on one drive. To replay one, give --device"
              + " with one of %s.",
          tally.devices.count(), tally.devices.names());
    }
    if (!tally.namesProcesses) {
      note("The trace names no processes, so each device counts as one.");
    }
  }
}
