package dev.headway.bench.bulk;

import static dev.headway.bench.report.Table.number;

import dev.headway.bench.bulk.SmallReaders.Outcome;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.Window;
import dev.headway.bench.load.StreamLog;
import dev.headway.bench.report.ArmResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What was seen during one arm, and the figures and doubts that follow from it.
 *
 * @param trace none if the disk could not be traced
 */
record Measurement(
    Arm arm,
    int readaheadKib,
    long startNanos,
    Window window,
    Optional<List<Command>> trace,
    StreamLog streams,
    List<Outcome> small) {

  /** What is staged at one end of the window is read by its client outside it. */
  private static final double MOST = 0.8;

  ArmResult result(List<String> earlierNotes) {
    Map<String, Object> figures = new LinkedHashMap<>();
    List<String> unmet = new ArrayList<>();
    describeStreams(figures, unmet);
    if (trace.isPresent()) {
      DiskTrace.describe(commands(), window.nanos(), figures);
    } else if (!window.model().values().isEmpty()) {
      figures.put("seeks", window.model().get("seeks"));
    }
    for (Outcome kind : small) {
      figures.put(kind.key(), describe(kind, unmet));
    }
    figures.put("errors", small.stream().mapToInt(kind -> kind.samples().errors()).sum());
    figures.put("readahead_kib", readaheadKib);
    window.describe(figures);
    if (arm.agent()) {
      window.agentTrouble().ifPresent(unmet::add);
      if (window.agent().getOrZero("TurnReadBytes") == 0) {
        unmet.add("the bulk load took no turns");
      }
    }
    List<String> notes = new ArrayList<>(earlierNotes);
    notes.addAll(window.noise());
    return ArmResult.checked(arm.name(), arm.meaning(), figures, unmet, notes);
  }

  private void describeStreams(Map<String, Object> figures, List<String> unmet) {
    long smallBytes =
        small.stream().mapToLong(kind -> kind.footprint().readBytes(commands())).sum();
    double read = (window.device().get("read_bytes") - smallBytes) / 1e6 / window.seconds();
    double written = window.device().get("written_bytes") / 1e6 / window.seconds();
    figures.put("bulk_mb_s", read + written);
    figures.put("bulk_read_mb_s", read);
    figures.put("bulk_write_mb_s", written);

    StreamLog readers = streams.of(stream -> stream < arm.readers());
    StreamLog writers = streams.of(stream -> stream >= arm.readers());
    figures.put("client_read_mb_s", speed(readers));
    figures.put("client_write_mb_s", speed(writers));
    figures.put(
        "slowest_stream_mb_s",
        IntStream.range(0, arm.readers() + arm.writers())
            .mapToDouble(one -> speed(streams.of(stream -> stream == one)))
            .min()
            .orElseThrow());
    if (read < MOST * speed(readers)) {
      unmet.add(
          "the disk gave "
              + number(read, 0)
              + " of the readers' "
              + number(speed(readers), 0)
              + " MB/s");
    }

    figures.put("longest_wait_s", streams.longestWaitSeconds(startNanos, endNanos()));
    figures.put("longest_read_wait_s", readers.longestWaitSeconds(startNanos, endNanos()));
    if (arm.writers() > 0) {
      figures.put("longest_write_wait_s", writers.longestWaitSeconds(startNanos, endNanos()));
    }
    figures.put("longest_warm_up_wait_s", streams.longestWaitSeconds(Long.MIN_VALUE, startNanos));
  }

  private Map<String, Object> describe(Outcome kind, List<String> unmet) {
    int count = kind.samples().latenciesMs().size();
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("count", count);
    figures.put("errors", kind.samples().errors());
    if (count < kind.planned()) {
      unmet.add("only " + count + " of " + kind.planned() + " " + kind.key() + " were done");
    }
    if (count == 0) {
      return figures;
    }
    kind.samples().describe(figures);
    if (trace.isPresent()) {
      double commands = (double) kind.footprint().reads(commands()).size() / count;
      double bytes = (double) kind.footprint().readBytes(commands()) / count;
      figures.put("disk_commands_per_read", commands);
      figures.put("disk_kib_per_read", bytes / 1024);
      if (commands < MOST || bytes < MOST * kind.readBytes()) {
        unmet.add("the page cache served many of the " + kind.key());
      }
    }
    return figures;
  }

  private List<Command> commands() {
    return DiskTrace.between(trace.orElse(List.of()), startNanos, endNanos());
  }

  private double speed(StreamLog log) {
    return log.megabytesPerSecond(startNanos, endNanos());
  }

  private long endNanos() {
    return startNanos + window.nanos();
  }
}
