package dev.headway.bench.parity;

import dev.headway.bench.Names;
import dev.headway.bench.load.PatternFile;
import dev.headway.bench.report.Column;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One kind of ordinary work. Rows run in this order, with the long reads and writes first, since a
 * scheduler may remember short reads and syncs for a while.
 */
enum Row {
  ONE_STREAM("MB/s", 1_000_000, 2, 6),
  FOUR_STREAMS("MB/s", 1_000_000, 2, 6),
  EIGHT_STREAMS("MB/s", 1_000_000, 2, 6),
  BESIDE_OUTSIDE("MB/s", 1_000_000, 2, 8),
  BURST("MB/s", 1_000_000, 0, 15),
  STRIDED("MB/s", 1_000_000, 2, 6),
  BACKWARD("MB/s", 1_000_000, 2, 6),
  ERASURE_CODED("MB/s", 1_000_000, 3, 6),
  SMALL_WRITES("files/s", Row.SMALL_BYTES, 8, 6),
  SMALL_READS("files/s", Row.SMALL_BYTES, 2, 6),
  RANDOM("reads/s", 32 << 10, 2, 6),
  HSYNC("syncs/s", Row.RECORD_BYTES, 5, 10),
  HSYNC_BESIDE_HIGH("syncs/s", Row.RECORD_BYTES, 5, 10);

  static final int SMALL_BYTES = 128 << 10;
  static final int RECORD_BYTES = 4 << 10;
  static final int SMALL_CLIENTS = 16;
  static final String CODED_FOLDER = "/parity/coded";
  static final String OUTPUT = "/parity/output";

  static final List<PatternFile> LARGE = PatternFile.numbered("/parity/large", 8, 128L << 20);
  static final List<PatternFile> OUTSIDE = PatternFile.numbered("/parity/outside", 2, 128L << 20);
  static final List<PatternFile> CODED = PatternFile.numbered(CODED_FOLDER, 4, 128L << 20);

  final String unit;
  final int bytesPerUnit;

  /** How long the work runs before it is measured, to compile its code and fill the queues. */
  final int leadSeconds;

  /** How long it is measured with --quick. A burst ends sooner, unless it is very slow. */
  final int quickSeconds;

  Row(String unit, int bytesPerUnit, int leadSeconds, int quickSeconds) {
    this.unit = unit;
    this.bytesPerUnit = bytesPerUnit;
    this.leadSeconds = leadSeconds;
    this.quickSeconds = quickSeconds;
  }

  /** The rows with these names, or all for no name. Refuses an unknown name. */
  static List<Row> named(List<String> names) {
    return Names.some("row", names, List.of(values()), Row::key);
  }

  static String smallFolder(int reader) {
    return "/parity/small/" + reader;
  }

  static List<PatternFile> smallFiles(int reader) {
    return PatternFile.numbered(smallFolder(reader), 24, SMALL_BYTES);
  }

  /** Its name on the command line and in result.json. */
  String key() {
    return Names.of(this);
  }

  Column speed() {
    return new Column(key(), unit, "speed", 1).in(key());
  }

  boolean writes() {
    return List.of(BURST, SMALL_WRITES, HSYNC, HSYNC_BESIDE_HIGH).contains(this);
  }

  /** The groups of files that it reads. */
  List<List<PatternFile>> inputs() {
    return switch (this) {
      case BURST, SMALL_WRITES, HSYNC -> List.of();
      case SMALL_READS -> IntStream.range(0, SMALL_CLIENTS).mapToObj(Row::smallFiles).toList();
      case ERASURE_CODED -> List.of(CODED);
      case BESIDE_OUTSIDE -> List.of(LARGE, OUTSIDE);
      default -> List.of(LARGE);
    };
  }
}
