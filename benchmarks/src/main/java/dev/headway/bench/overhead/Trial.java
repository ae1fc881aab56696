package dev.headway.bench.overhead;

import dev.headway.bench.load.PatternFile;
import java.util.List;

/**
 * Work for one client, with nothing beside it. It comes in short slices, so that the arms can
 * alternate faster than the machine's speed drifts.
 *
 * @param slices in each round
 * @param speed its figure in result.json
 * @param cpu the figure for the DataNode's CPU time
 */
record Trial(String title, Place place, Kind kind, int slices, String speed, String cpu) {
  static final int PREAD_BYTES = 64 << 10;
  static final int PREADS_IN_SLICE = 50;

  /** Under a block: a sync reaches only the one that is open. */
  private static final long MOST_WRITTEN_BYTES = 127L << 20;

  /** Where the data is. Each place has a folder in HDFS, and a slice works on one file. */
  enum Place {
    CACHE("/cached", 8, 32),
    SSD("/ssd", 8, 16),
    HARD_DISK("/disk", 1, 256);

    final String folder;
    private final int files;
    private final long fileBytes;

    Place(String folder, int files, long fileMib) {
      this.folder = folder;
      this.files = files;
      this.fileBytes = fileMib << 20;
    }

    List<PatternFile> inputs() {
      return PatternFile.numbered(folder, files, fileBytes);
    }
  }

  /** What the client does. */
  enum Kind {
    STREAM,
    PREADS,
    WRITE
  }

  static final Trial CACHED_PREADS =
      new Trial(
          "cached preads",
          Place.CACHE,
          Kind.PREADS,
          40,
          "cached_mean_ms",
          "cached_pread_cpu_s_per_gb");

  static final List<Trial> ALL =
      List.of(
          new Trial("a cached stream", Place.CACHE, Kind.STREAM, 32, "cached_mb_s", "cpu_s_per_gb"),
          CACHED_PREADS,
          new Trial(
              "a stream from the SSD", Place.SSD, Kind.STREAM, 40, "ssd_mb_s", "ssd_cpu_s_per_gb"),
          new Trial(
              "preads from the SSD",
              Place.SSD,
              Kind.PREADS,
              24,
              "ssd_mean_ms",
              "ssd_pread_cpu_s_per_gb"),
          new Trial(
              "a writer to the SSD",
              Place.SSD,
              Kind.WRITE,
              10,
              "ssd_write_mb_s",
              "ssd_write_cpu_s_per_gb"),
          new Trial(
              "one stream from the hard disk",
              Place.HARD_DISK,
              Kind.STREAM,
              1,
              "one_stream_mb_s",
              "one_stream_cpu_s_per_gb"),
          new Trial(
              "one writer to the hard disk",
              Place.HARD_DISK,
              Kind.WRITE,
              1,
              "one_writer_mb_s",
              "one_writer_cpu_s_per_gb"));

  PatternFile input(int slice) {
    return place.inputs().get(slice % place.files);
  }

  long sliceBytes() {
    return switch (kind) {
      case STREAM -> place.fileBytes;
      case PREADS -> (long) PREADS_IN_SLICE * PREAD_BYTES;
      case WRITE -> Math.min(place.fileBytes, MOST_WRITTEN_BYTES);
    };
  }

  long roundBytes() {
    return slices * sliceBytes();
  }

  /** Its figure, had a round taken this long: the mean of a pread in ms, or else MB/s. */
  double speedAt(double seconds) {
    return kind == Kind.PREADS
        ? 1e3 * seconds / (slices * PREADS_IN_SLICE)
        : roundBytes() / 1e6 / seconds;
  }

  /** How fast one figure is, as a multiple of another. */
  double speedRatio(double figure, double other) {
    return kind == Kind.PREADS ? other / figure : figure / other;
  }
}
