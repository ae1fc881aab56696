package dev.headway.bench.replay.trace;

import static dev.headway.bench.replay.trace.UnreadableException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** Takes the events that readers find, checks them, and keeps the ones to replay. */
final class Recording {
  static final long MOST_REQUEST_BYTES = 1 << 30;
  private static final int MOST_DAYS = 3650;
  private static final BigDecimal MOST_NANOS =
      BigDecimal.valueOf(Duration.ofDays(MOST_DAYS).toNanos());
  private static final int MOST_TITLES = 10;

  /** The note for a trace whose tool says that it could not keep up. */
  static final String LOSS = "The tracer reports lost events, so some requests are missing.";

  /** What is known of the events of one stage. */
  static final class Tally {
    final Devices devices = new Devices();
    long requests;
    long bytes;
    long others;
    long underASector;
    long offTheSectors;
    long lowestBytes = Long.MAX_VALUE;
    long firstNanos = Long.MAX_VALUE;
    long lastNanos = Long.MIN_VALUE;
    boolean namesProcesses;
  }

  private final Spool reads;
  private final Spool writes;
  private final @Nullable String onlyDevice;
  private final Devices passedOver = new Devices();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Units units;
  private final Assumptions assumptions = new Assumptions(notes::add);
  private int titles;
  private long withoutOperation;
  private long firstWithoutOperation;
  private String format = "";
  private @Nullable BigDecimal originNanos;
  private Stage stage = Stage.COMPLETED;
  private Tally tally = new Tally();

  Recording(Spool reads, Spool writes, @Nullable String onlyDevice, Units units) {
    this.reads = reads;
    this.writes = writes;
    this.onlyDevice = onlyDevice;
    this.units = units;
  }

  /** Those that the user has named. */
  Units units() {
    return units;
  }

  Assumptions assumptions() {
    return assumptions;
  }

  /** Says what the next events were read as. Only a table's units can be chosen. */
  void format(String name, boolean table) {
    if (!table && !units.equals(Units.UNNAMED)) {
      throw new UnreadableException(
          "it is "
              + name
              + ", whose units are fixed: leave out --time-unit, --offset-unit and --size-unit");
    }
    if (!format.isEmpty() && !format.equals(name)) {
      throw new UnreadableException(
          "it is " + name + ", but the file before it is " + format + ": replay them apart");
    }
    format = name;
  }

  String format() {
    return format;
  }

  void note(String note) {
    notes.add(note);
  }

  /** Notes the first few lines that were taken for titles. */
  void title(String note) {
    if (titles++ < MOST_TITLES) {
      notes.add(note);
    }
  }

  /** Counts a row that is a request but for its operation. */
  void noOperation(long line) {
    if (withoutOperation++ == 0) {
      firstWithoutOperation = line;
    }
  }

  void add(Event event) throws IOException {
    if (onlyDevice != null && !onlyDevice.equals(event.device())) {
      passedOver.mention(event.device());
      return;
    }
    if (event.stage().compareTo(stage) > 0) {
      return;
    }
    if (event.stage() != stage) {
      stage = event.stage();
      tally = new Tally();
      reads.clear();
      writes.clear();
    }
    if (event.operation() == Operation.OTHER || event.lengthBytes() == 0) {
      tally.others++;
    } else {
      keep(event);
    }
  }

  /** The totals of a trace that has been read to its end, and has something to replay. */
  Tally finish() throws IOException {
    if (tally.requests > 0) {
      reads.flush();
      writes.flush();
      return tally;
    }
    if (onlyDevice != null && passedOver.count() > 0) {
      throw new UnreadableException(
          "it has no request for --device "
              + quote(onlyDevice)
              + ", but for "
              + passedOver.names());
    }
    if (withoutOperation > 0) {
      throw new UnreadableException("the operation is blank in every row: fill in R or W");
    }
    throw new UnreadableException("it holds no read or write: record the disk while it is busy");
  }

  /** What a user should know of how the trace was read. */
  List<String> notes() {
    List<String> all = new ArrayList<>(notes);
    if (withoutOperation > 0) {
      all.add(
          (withoutOperation == 1
                  ? "1 row with no operation was left out, at line "
                  : withoutOperation + " rows with no operation were left out, the first at line ")
              + firstWithoutOperation
              + ".");
    }
    if (tally.underASector > 0 && units.size() == null) {
      all.add(
          "Requests smaller than a sector: "
              + tally.underASector
              + ". If the sizes are not in bytes, give --size-unit.");
    }
    if (tally.offTheSectors > 0 && units.offset() == null) {
      all.add(
          "Requests of whole sectors that start inside one: "
              + tally.offTheSectors
              + ". If the offsets are not in bytes, give --offset-unit.");
    }
    if (stage != Stage.QUEUED) {
      all.add(
          "The trace has no Q events, so its "
              + stage.letter
              + " events were replayed. The traced kernel had merged or ordered those already.");
    }
    if (tally.devices.count() > 1) {
      all.add(
          "The trace's "
              + tally.devices.count()
              + " devices were laid end to end on one drive. To replay one, give --device with one of "
              + tally.devices.names()
              + ".");
    }
    if (!tally.namesProcesses) {
      all.add("The trace names no processes, so each device counts as one.");
    }
    return all;
  }

  private void keep(Event event) throws IOException {
    if (event.lengthBytes() > MOST_REQUEST_BYTES) {
      throw new UnreadableException(
          "a request has at most 1 GiB, not " + event.lengthBytes() + " bytes: check --size-unit");
    }
    if (event.offsetBytes() > Devices.MOST_BYTES - event.lengthBytes()) {
      throw new UnreadableException(
          "the request ends past 256 TiB, the most for a device: check --offset-unit");
    }
    long nanos = sinceOrigin(event.timeNanos());
    short device = tally.devices.reach(event.device(), event.offsetBytes() + event.lengthBytes());
    String process = event.process().isEmpty() ? event.device() : event.process();
    (event.operation() == Operation.READ ? reads : writes)
        .add(
            new Spool.Entry(
                nanos,
                MurmurHash3.hash128x64(process.getBytes(UTF_8))[0],
                event.offsetBytes(),
                (int) event.lengthBytes(),
                device,
                event.operation()));
    tally.requests++;
    tally.bytes += event.lengthBytes();
    if (event.lengthBytes() < Numbers.SECTOR_BYTES) {
      tally.underASector++;
    } else if (event.lengthBytes() % Numbers.SECTOR_BYTES == 0
        && event.offsetBytes() % Numbers.SECTOR_BYTES != 0) {
      tally.offTheSectors++;
    }
    tally.lowestBytes = Math.min(tally.lowestBytes, event.offsetBytes());
    tally.firstNanos = Math.min(tally.firstNanos, nanos);
    tally.lastNanos = Math.max(tally.lastNanos, nanos);
    tally.namesProcesses |= !event.process().isEmpty();
  }

  private long sinceOrigin(BigDecimal timeNanos) {
    BigDecimal rounded = timeNanos.setScale(0, RoundingMode.HALF_EVEN);
    if (originNanos == null) {
      originNanos = rounded;
    }
    BigDecimal since = rounded.subtract(originNanos);
    if (since.abs().compareTo(MOST_NANOS) > 0) {
      throw new UnreadableException(
          "its time is over " + MOST_DAYS + " days from the first request's, so check --time-unit");
    }
    return since.longValue();
  }
}
