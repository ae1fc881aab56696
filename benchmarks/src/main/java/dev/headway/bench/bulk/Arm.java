package dev.headway.bench.bulk;

import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

/**
 * One configuration of the scenario.
 *
 * @param readaheadKib what the device is set to, if not left as it is
 * @param smallReads whether small readers run beside the streams
 */
record Arm(
    String name,
    boolean agent,
    int readers,
    int writers,
    OptionalInt readaheadKib,
    boolean smallReads) {

  static final String FOLDER = "/bulk/input";

  /** What the readers read: a file each. */
  static final List<PatternFile> INPUTS = PatternFile.numbered(FOLDER, 12, 128L << 20);

  static final String STOCK = "stock";

  private static final OptionalInt AS_IT_IS = OptionalInt.empty();

  static final Arm ONE_STREAM = new Arm("one-stream", false, 1, 0, OptionalInt.of(4096), false);
  static final Arm HEADWAY = new Arm("headway", true, 12, 4, AS_IT_IS, false);

  /** The better of these is reported as {@code stock}. */
  static final List<Arm> STOCKS =
      List.of(
          new Arm("stock-128k", false, 12, 4, OptionalInt.of(128), false),
          new Arm("stock-4m", false, 12, 4, OptionalInt.of(4096), false));

  /** In the order of the report. */
  static final List<Arm> ALL =
      List.of(
          ONE_STREAM,
          STOCKS.get(0),
          STOCKS.get(1),
          HEADWAY,
          new Arm("stock-beside-2", false, 2, 0, AS_IT_IS, true),
          new Arm("headway-beside-2", true, 2, 0, AS_IT_IS, true),
          new Arm("stock-beside-16", false, 12, 4, AS_IT_IS, true),
          new Arm("headway-beside-16", true, 12, 4, AS_IT_IS, true));

  /** The names of all arms, and of {@code stock}, in the order of the report. */
  static List<String> names() {
    List<String> names = new ArrayList<>(ALL.stream().map(Arm::name).toList());
    names.add(names.indexOf(HEADWAY.name), STOCK);
    return names;
  }

  /** The named arms. With no names: all, or under --quick those with no small readers. */
  static List<Arm> select(List<String> names, boolean quick) {
    if (names.isEmpty()) {
      return ALL.stream().filter(arm -> !quick || !arm.smallReads).toList();
    }
    List<String> wanted = BenchOptions.knownArms(names, names());
    return ALL.stream()
        .filter(
            arm -> wanted.contains(arm.name) || (wanted.contains(STOCK) && STOCKS.contains(arm)))
        .toList();
  }

  /** What takes its place on a device whose readahead cannot be set. */
  Arm withReadaheadAsItIs() {
    return new Arm(
        STOCKS.contains(this) ? STOCK : name, agent, readers, writers, AS_IT_IS, smallReads);
  }

  String meaning() {
    return (readers == 1 ? "One reader" : readers + " readers")
        + (writers == 0 ? "" : " and " + writers + " writers")
        + (smallReads ? ", beside untagged Gets, preads and seek-then-reads" : "")
        + (agent ? "; with Headway" : "; stock")
        + (readaheadKib.isPresent() ? ", readahead " + readaheadKib.getAsInt() + " KiB" : "");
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
    int seconds = smallReads ? 50 : readers == 1 ? 10 : 25;
    return Duration.ofSeconds(quick ? seconds : 3L * seconds);
  }
}
