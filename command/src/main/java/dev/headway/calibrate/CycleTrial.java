package dev.headway.calibrate;

import static dev.headway.core.journal.WriteCycle.WRITE_BYTES;

import dev.headway.core.journal.CycleSearch;
import dev.headway.core.journal.WriteCycle;
import dev.headway.disk.DirectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Times sequential writes into a drive's buffer, with the calls that the journal's logs use. */
final class CycleTrial {
  private static final long MOST_BYTES = 256L << 20;
  private static final int SEQUENCES = 5;

  private CycleTrial() {}

  /** The drive's write cycle, if it has one. The file has no name once it is open. */
  static Optional<WriteCycle> run(Path folder, long dataBytes, RandomGenerator random)
      throws IOException {
    int writes = (int) (Math.min(dataBytes, MOST_BYTES) / WRITE_BYTES);
    Path name = Files.createTempFile(folder, ".headway-calibrate-", "");
    try (DirectFile file = DirectFile.open(name, WRITE_BYTES)) {
      ScratchFile.reserve(name, (long) writes * WRITE_BYTES);
      Files.delete(name);
      byte[] bytes = new byte[WRITE_BYTES];
      random.nextBytes(bytes);
      file.buffer().put(bytes);
      // The first time through also changes metadata, which a log never does.
      sequence(file, writes);
      List<long[]> sequences = new ArrayList<>();
      while (sequences.size() < SEQUENCES) {
        sequences.add(sequence(file, writes));
      }
      return CycleSearch.in(sequences);
    } finally {
      Files.deleteIfExists(name);
    }
  }

  private static long[] sequence(DirectFile file, int writes) throws IOException {
    file.sync();
    long[] nanos = new long[writes];
    for (int i = 0; i < writes; i++) {
      long beganNanos = System.nanoTime();
      file.write((long) i * WRITE_BYTES, WRITE_BYTES);
      nanos[i] = System.nanoTime() - beganNanos;
    }
    return nanos;
  }
}
