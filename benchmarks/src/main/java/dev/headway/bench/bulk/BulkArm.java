package dev.headway.bench.bulk;

import dev.headway.bench.harness.Arm;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Some streams, and what runs beside them.
 *
 * @param readaheadKib what the device is set to, or {@link #AS_IT_IS}
 */
record BulkArm(
    String name, boolean agent, int readers, int writers, int readaheadKib, Beside beside)
    implements Arm {
  enum Beside {
    NOTHING("", Runs.ALWAYS),
    SMALL_READS(", beside untagged Gets, preads and seek-then-reads", Runs.UNLESS_QUICK),
    BUSY_CORES(", beside a busy loop for each core", Runs.IF_NAMED);

    private final String meaning;
    private final Runs runs;

    Beside(String meaning, Runs runs) {
      this.meaning = meaning;
      this.runs = runs;
    }
  }

  static final int AS_IT_IS = 0;
  static final String FOLDER = "/bulk/input";
  static final List<PatternFile> INPUTS = PatternFile.numbered(FOLDER, 12, 128L << 20);

  /** The faster of these is reported as {@code stock}. */
  static final List<String> STOCKS = List.of("stock-128k", "stock-4m");

  static final List<BulkArm> ALL =
      List.of(
          new BulkArm("one-stream", false, 1, 0, 4096, Beside.NOTHING),
          new BulkArm(STOCKS.get(0), false, 12, 4, 128, Beside.NOTHING),
          new BulkArm(STOCKS.get(1), false, 12, 4, 4096, Beside.NOTHING),
          new BulkArm("headway", true, 12, 4, AS_IT_IS, Beside.NOTHING),
          new BulkArm("stock-beside-2", false, 2, 0, AS_IT_IS, Beside.SMALL_READS),
          new BulkArm("headway-beside-2", true, 2, 0, AS_IT_IS, Beside.SMALL_READS),
          new BulkArm("stock-beside-16", false, 12, 4, AS_IT_IS, Beside.SMALL_READS),
          new BulkArm("headway-beside-16", true, 12, 4, AS_IT_IS, Beside.SMALL_READS),
          new BulkArm("stock-busy", false, 12, 4, AS_IT_IS, Beside.BUSY_CORES),
          new BulkArm("headway-busy", true, 12, 4, AS_IT_IS, Beside.BUSY_CORES));

  @Override
  public String meaning() {
    return (readers == 1 ? "One reader" : readers + " readers")
        + (writers == 0 ? "" : " and " + writers + " writers")
        + beside.meaning
        + (agent ? "; with Headway" : "; stock")
        + (readaheadKib == AS_IT_IS ? "" : ", readahead " + readaheadKib + " KiB");
  }

  @Override
  public Runs runs() {
    return beside.runs;
  }

  boolean smallReads() {
    return beside == Beside.SMALL_READS;
  }

  /** What takes its place on a device whose readahead cannot be set. */
  BulkArm withReadaheadAsItIs() {
    String plain = STOCKS.contains(name) ? "stock" : name;
    return new BulkArm(plain, agent, readers, writers, AS_IT_IS, beside);
  }

  /** The readers, then the writers. */
  List<Stream> streams() {
    if (readers == 1) {
      return List.of(new Stream(Stream.Kind.SEQUENTIAL, "", INPUTS));
    }
    List<Stream> streams = new ArrayList<>();
    for (int reader = 0; reader < readers; reader++) {
      streams.add(Stream.reader(List.of(INPUTS.get(reader * INPUTS.size() / readers))));
    }
    streams.addAll(Collections.nCopies(writers, Stream.writer()));
    return streams;
  }

  Duration duration(boolean quick) {
    int seconds = smallReads() ? 50 : readers == 1 ? 10 : 25;
    return Duration.ofSeconds(quick ? seconds : 3L * seconds);
  }
}
