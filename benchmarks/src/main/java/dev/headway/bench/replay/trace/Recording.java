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
  private static final int MOST_NOTES = 10;

  /** What is known of the events of one stage. */
  static final class Tally {
    final Devices devices = new Devices();
    long requests;
    long bytes;
    long others;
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
  private String format = "";
  private @Nullable BigDecimal originNanos;
  private Stage stage = Stage.COMPLETED;
  private Tally tally = new Tally();

  Recording(Spool reads, Spool writes, @Nullable String onlyDevice) {
    this.reads = reads;
    this.writes = writes;
    this.onlyDevice = onlyDevice;
  }

  /** Says what the next events were read as. */
  void format(String name) {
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
    if (notes.size() < MOST_NOTES) {
      notes.add(note);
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
    throw new UnreadableException("it holds no read or write: record the disk while it is busy");
  }

  /** What a user should know of how the trace was read. */
  List<String> notes() {
    List<String> all = new ArrayList<>(notes);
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
          "a request has at most 1 GiB, not " + event.lengthBytes() + " bytes");
    }
    if (event.offsetBytes() > Devices.MOST_BYTES - event.lengthBytes()) {
      throw new UnreadableException("the request ends past 256 TiB, the most for a device");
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
          "its time is over " + MOST_DAYS + " days from the first request's, so check the unit");
    }
    return since.longValue();
  }
}
