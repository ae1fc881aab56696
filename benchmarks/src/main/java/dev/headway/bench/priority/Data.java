package dev.headway.bench.priority;

import dev.headway.bench.load.Dataset;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The scenario's table and files, and the bulk load that runs on them. */
public final class Data {
  static final int READERS = 6;
  static final int WRITERS = 2;

  private static final List<PatternFile> INPUTS =
      PatternFile.numbered("/bulk/input", 2 * READERS, 128L << 20);

  static final Dataset SET = new Dataset(24, List.of(INPUTS));

  /** Only the files. */
  public static final Dataset FILES = new Dataset(0, List.of(INPUTS));

  private Data() {}

  /** The bulk load. */
  public static List<Stream> streams() {
    List<Stream> streams = new ArrayList<>();
    for (int reader = 0; reader < READERS; reader++) {
      streams.add(Stream.reader(List.of(INPUTS.get(reader), INPUTS.get(reader + READERS))));
    }
    streams.addAll(Collections.nCopies(WRITERS, Stream.writer()));
    return streams;
  }
}
