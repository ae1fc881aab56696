package dev.headway.bench.scans;

import dev.headway.bench.Names;

/** What runs beside the measured work. Rows that fill the block cache come last. */
enum Row {
  SCANS_8(Load.SCANS, 8, false),
  SCANS_40(Load.SCANS, 40, false),
  SCANS_8_BUSY(Load.SCANS, 8, false),
  FLOOD(Load.COLD_GETS, 64, false),
  WEIGHTS(Load.SCANS, 8, false),
  SCANS_8_CACHE(Load.SCANS, 8, true),
  SCANS_40_CACHE(Load.SCANS, 40, true),
  CACHED_GETS(Load.HOT_GETS, 8, true),
  RECOVERY(Load.HDFS_READS, 12, false);

  /** What each thread of the load does without a pause. */
  enum Load {
    SCANS,
    COLD_GETS,
    HOT_GETS,
    HDFS_READS
  }

  private static final int FLOODED_REGIONS = 8;

  /** On stock, one of a few scanners can starve the rest. Its regions must not fit the cache. */
  private static final int CACHED_ROUND = 4;

  final Load load;
  final int threads;
  final boolean blockCache;

  Row(Load load, int threads, boolean blockCache) {
    this.load = load;
    this.threads = threads;
    this.blockCache = blockCache;
  }

  /** Its name on the command line and in result.json. */
  String key() {
    return Names.of(this);
  }

  /** How many regions of the load's own table it reads. */
  int regions() {
    return switch (load) {
      case SCANS -> this == SCANS_8_CACHE ? CACHED_ROUND * threads : threads;
      case COLD_GETS -> FLOODED_REGIONS;
      case HOT_GETS -> 1;
      case HDFS_READS -> 0;
    };
  }

  /** Whether ten Gets a second are timed beside it. */
  boolean timesGets() {
    return this == FLOOD || (load == Load.SCANS && this != WEIGHTS);
  }
}
