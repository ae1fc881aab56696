package dev.headway.bench.overhead;

import dev.headway.bench.load.PatternFile;
import dev.headway.bench.report.Column;
import java.util.List;

/**
 * Work for one client, with nothing beside it. It comes in short slices, so that the arms can
 * alternate faster than the machine's speed drifts.
 */
enum Trial {
  CACHED_STREAM("a cached stream", Place.CACHE, Kind.STREAM, 32, "cached", ""),
  CACHED_PREADS("cached preads", Place.CACHE, Kind.PREADS, 40, "cached", "cached_pread_"),
  SSD_STREAM("a stream from the SSD", Place.SSD, Kind.STREAM, 40, "ssd", "ssd_"),
  SSD_PREADS("preads from the SSD", Place.SSD, Kind.PREADS, 24, "ssd", "ssd_pread_"),
  SSD_WRITER("a writer to the SSD", Place.SSD, Kind.WRITE, 10, "ssd_write", "ssd_write_"),
  STREAM("one stream from the hard disk", Place.DISK, Kind.STREAM, 1, "one_stream", "one_stream_"),
  WRITER("one writer to the hard disk", Place.DISK, Kind.WRITE, 1, "one_writer", "one_writer_");

  static final int PREAD_BYTES = 64 << 10;
  private static final int PREADS_IN_SLICE = 50;

  /** Under a block: a sync reaches only the one that is open. */
  private static final long MOST_WRITTEN_BYTES = 127L << 20;

  /** Where the data is. Each place has a folder in HDFS, and a slice works on one file. */
  enum Place {
    CACHE("/cached", 8, 32),
    SSD("/ssd", 8, 16),
    DISK("/disk", 1, 256);

    final String folder;
    final List<PatternFile> inputs;

    Place(String folder, int files, long fileMib) {
      this.folder = folder;
      this.inputs = PatternFile.numbered(folder, files, fileMib << 20);
    }
  }

  /** What the client does. */
  enum Kind {
    STREAM,
    PREADS,
    WRITE
  }

  final String title;
  final Place place;
  final Kind kind;
  final int slicesInRound;
  final Column speed;
  final Column cpu;

  Trial(String title, Place place, Kind kind, int slices, String speedKey, String cpuKey) {
    this.title = title;
    this.place = place;
    this.kind = kind;
    slicesInRound = slices;
    speed =
        kind == Kind.PREADS
            ? new Column(title + ",", "mean ms", speedKey + "_mean_ms", 3)
            : new Column(title + ",", "MB/s", speedKey + "_mb_s", 1);
    cpu = new Column(title + ",", "s/GB", cpuKey + "cpu_s_per_gb", 3);
  }

  PatternFile input(int slice) {
    return place.inputs.get(slice % place.inputs.size());
  }

  long sliceBytes() {
    return switch (kind) {
      case STREAM -> input(0).bytes();
      case PREADS -> (long) PREADS_IN_SLICE * PREAD_BYTES;
      case WRITE -> Math.min(input(0).bytes(), MOST_WRITTEN_BYTES);
    };
  }

  long roundBytes() {
    return slicesInRound * sliceBytes();
  }

  /** Its figure, had a round taken this long: the mean of a pread in ms, or else MB/s. */
  double speedAt(double seconds) {
    return kind == Kind.PREADS
        ? 1e3 * seconds / (slicesInRound * PREADS_IN_SLICE)
        : roundBytes() / 1e6 / seconds;
  }
}
