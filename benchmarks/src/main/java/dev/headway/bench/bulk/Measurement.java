package dev.headway.bench.bulk;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.bulk.SmallReaders.Outcome;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.StreamLog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param trace empty if the disk could not be traced
 */
record Measurement(
    BulkArm arm, Window window, List<Command> trace, StreamLog streams, List<Outcome> small) {
  /** What is staged at one end of the window is read by its client outside it. */
  private static final double MOST = 0.8;

  Measurement {
    trace = DiskTrace.between(trace, window.startNanos(), window.endNanos());
  }

  void describe(Findings found) {
    describeStreams(found);
    if (!trace.isEmpty()) {
      DiskTrace.describe(trace, window.nanos(), found.figures());
    } else if (!window.model().values().isEmpty()) {
      found.put("seeks", window.model().get("seeks"));
    }
    small.forEach(kind -> found.put(kind.key(), describe(kind, found)));
    found.put("errors", small.stream().mapToInt(kind -> kind.samples().errors()).sum());
    found.add(window);
    found.require(
        !arm.agent() || window.agent().getOrZero("TurnReadBytes") > 0,
        "the bulk load took no turns");
  }

  private void describeStreams(Findings found) {
    long smallBytes = small.stream().mapToLong(kind -> kind.footprint().readBytes(trace)).sum();
    window.describeBulk(found.figures(), smallBytes);
    StreamLog readers = streams.of(stream -> stream < arm.readers());
    StreamLog writers = streams.of(stream -> stream >= arm.readers());
    double got = speed(readers);
    double read = (window.device().get("read_bytes") - smallBytes) / 1e6 / window.seconds();
    found.require(
        read >= MOST * got,
        "the disk gave " + number(read, 0) + " of the readers' " + number(got, 0) + " MB/s");
    found.put("client_read_mb_s", got);
    found.put("client_write_mb_s", speed(writers));
    found.put(
        "slowest_stream_mb_s",
        IntStream.range(0, arm.readers() + arm.writers())
            .mapToDouble(one -> speed(streams.of(stream -> stream == one)))
            .min()
            .orElseThrow());
    long start = window.startNanos();
    found.put("longest_wait_s", streams.longestWaitSeconds(start, window.endNanos()));
    found.put("longest_read_wait_s", readers.longestWaitSeconds(start, window.endNanos()));
    if (arm.writers() > 0) {
      found.put("longest_write_wait_s", writers.longestWaitSeconds(start, window.endNanos()));
    }
    found.put("longest_warm_up_wait_s", streams.longestWaitSeconds(Long.MIN_VALUE, start));
  }

  private Map<String, Object> describe(Outcome kind, Findings found) {
    int count = kind.samples().latenciesMs().size();
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("count", count);
    figures.put("errors", kind.samples().errors());
    found.require(
        count >= kind.planned(),
        "only " + count + " of " + kind.planned() + " " + kind.key() + " were done");
    if (count > 0) {
      kind.samples().describe(figures);
    }
    if (count > 0 && !trace.isEmpty()) {
      double commands = (double) kind.footprint().reads(trace).size() / count;
      double bytes = (double) kind.footprint().readBytes(trace) / count;
      figures.put("disk_commands_per_read", commands);
      figures.put("disk_kib_per_read", bytes / 1024);
      found.require(
          commands >= MOST && bytes >= MOST * kind.readBytes(),
          "the page cache served many of the " + kind.key());
    }
    return figures;
  }

  private double speed(StreamLog log) {
    return log.megabytesPerSecond(window.startNanos(), window.endNanos());
  }
}
