package dev.headway.bench.hybrid;

import dev.headway.bench.load.PatternFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The fixed work. From the study of Facebook Messages by Harter and others (FAST 2014) come the
 * share of small files, 90% under 15 MB, and that writes outweigh reads. docs/benchmarks.md says
 * which parts are our own choice.
 *
 * @param rounds the large files of each bulk writer; everything else grows with it
 */
record Mix(int rounds) {
  static final Mix FULL = new Mix(4);
  static final Mix QUICK = new Mix(2);

  static final String INPUTS = "/hybrid/input";
  static final int BULK_WRITERS = 4;
  static final int LOGS = 2;
  static final int PUTTERS = 2;
  static final int RECORD_BYTES = 4096;
  static final int RECORDS_A_FILE = 20;
  static final int PUT_BYTES = 1024;

  private static final long LARGE_BYTES = 128L << 20;
  private static final int READERS = 2;
  private static final int SMALL_FOR_EACH_LARGE = 9;

  /** Each job of small files has the sizes between two of these. */
  private static final long[] SIZE_BOUNDS = {4 << 10, 64 << 10, 1 << 20, 15_000_000};

  /** One for each bulk reader. */
  List<PatternFile> inputs() {
    return PatternFile.numbered(INPUTS, READERS, rounds * LARGE_BYTES / 2);
  }

  List<PatternFile> largeFiles(int writer) {
    return PatternFile.numbered("/hybrid/large/" + writer, rounds, LARGE_BYTES);
  }

  /** The files of each job, with seeded sizes that are uniform in their logarithm. */
  List<List<PatternFile>> smallJobs() {
    int jobs = SIZE_BOUNDS.length - 1;
    Random random = new Random(1);
    List<List<PatternFile>> all = new ArrayList<>();
    for (int job = 0; job < jobs; job++) {
      String folder = "/hybrid/small/" + job + "/";
      long least = SIZE_BOUNDS[job];
      double ratio = (double) SIZE_BOUNDS[job + 1] / least;
      all.add(
          IntStream.range(0, SMALL_FOR_EACH_LARGE * BULK_WRITERS * rounds / jobs)
              .mapToObj(
                  i ->
                      new PatternFile(
                          folder + i, (long) (least * Math.pow(ratio, random.nextDouble()))))
              .toList());
    }
    return all;
  }

  /** Of each log, and as many puts by each putter. */
  int records() {
    return 2 * RECORDS_A_FILE * rounds;
  }

  /** A small writer spreads its work over this long, or longer if the disk holds it up. */
  Duration span() {
    return Duration.ofSeconds(4L * rounds);
  }
}
