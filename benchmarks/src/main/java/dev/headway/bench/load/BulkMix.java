package dev.headway.bench.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The usual bulk load, of six readers and two writers, and the data that goes with it. */
public final class BulkMix {
  public static final int READERS = 6;
  public static final int WRITERS = 2;

  private static final List<PatternFile> INPUTS =
      PatternFile.numbered("/bulk/input", 2 * READERS, 128L << 20);

  /** The files that the readers read, and a table for HBase beside them. */
  public static final Dataset TABLE_AND_FILES = new Dataset(24, List.of(INPUTS));

  /** Only the files. */
  public static final Dataset FILES = new Dataset(0, List.of(INPUTS));

  private BulkMix() {}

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
