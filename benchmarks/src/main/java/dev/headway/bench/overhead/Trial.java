package dev.headway.bench.overhead;

import dev.headway.bench.load.PatternFile;
import java.util.List;

/**
 * A fixed piece of work for one client, with nothing beside it.
 *
 * @param speed its figure in result.json
 * @param cpu the figure for the DataNode's CPU time
 */
record Trial(String title, Place place, Kind kind, String speed, String cpu) {
  static final int PREAD_BYTES = 64 << 10;
  static final long FILE_BYTES = 256L << 20;

  /** Under a block: a sync reaches only the one that is open. */
  static final long WRITTEN_BYTES = 127L << 20;

  /** Where the data is. Each place has a folder in HDFS, with one file to read. */
  enum Place {
    CACHE("/cached", 4, 2000),
    SSD("/ssd", 1, 1000),
    HARD_DISK("/disk", 1, 0);

    final String folder;
    final int passes;
    final int preads;

    Place(String folder, int passes, int preads) {
      this.folder = folder;
      this.passes = passes;
      this.preads = preads;
    }

    PatternFile input() {
      return new PatternFile(folder + "/input", FILE_BYTES);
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
          "cached preads", Place.CACHE, Kind.PREADS, "cached_mean_ms", "cached_pread_cpu_s_per_gb");

  static final List<Trial> ALL =
      List.of(
          new Trial("a cached stream", Place.CACHE, Kind.STREAM, "cached_mb_s", "cpu_s_per_gb"),
          CACHED_PREADS,
          new Trial(
              "a stream from the SSD", Place.SSD, Kind.STREAM, "ssd_mb_s", "ssd_cpu_s_per_gb"),
          new Trial(
              "preads from the SSD",
              Place.SSD,
              Kind.PREADS,
              "ssd_mean_ms",
              "ssd_pread_cpu_s_per_gb"),
          new Trial(
              "a writer to the SSD",
              Place.SSD,
              Kind.WRITE,
              "ssd_write_mb_s",
              "ssd_write_cpu_s_per_gb"),
          new Trial(
              "one stream from the hard disk",
              Place.HARD_DISK,
              Kind.STREAM,
              "one_stream_mb_s",
              "one_stream_cpu_s_per_gb"),
          new Trial(
              "one writer to the hard disk",
              Place.HARD_DISK,
              Kind.WRITE,
              "one_writer_mb_s",
              "one_writer_cpu_s_per_gb"));

  long bytes() {
    return switch (kind) {
      case STREAM -> place.passes * FILE_BYTES;
      case PREADS -> (long) place.preads * PREAD_BYTES;
      case WRITE -> WRITTEN_BYTES;
    };
  }

  /** Its figure, had it taken this long: the mean of a pread in ms, or else MB/s. */
  double speedAt(double seconds) {
    return kind == Kind.PREADS ? 1e3 * seconds / place.preads : bytes() / 1e6 / seconds;
  }

  /** How fast one figure is, as a multiple of another. */
  double speedRatio(double figure, double other) {
    return kind == Kind.PREADS ? other / figure : figure / other;
  }
}
