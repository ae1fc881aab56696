package dev.headway.bench.shares;

import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import java.util.ArrayList;
import java.util.List;

/** The three tenants. The lighter its weight, the more streams a tenant opens. */
enum Tenant {
  LIGHT("light", 1, 3),
  MIDDLE("middle", 3, 2),
  HEAVY("heavy", 5, 1);

  private static final int FILES_PER_STREAM = 2;
  private static final int SCATTERED_FILES = 24;

  private final String label;
  private final int weight;
  private final int streams;

  Tenant(String label, int weight, int streams) {
    this.label = label;
    this.weight = weight;
    this.streams = streams;
  }

  String label() {
    return label;
  }

  int weight() {
    return weight;
  }

  int streams() {
    return streams;
  }

  /** Holds all its files, and no other tenant's. */
  String folder() {
    return "/shares/" + label;
  }

  /** Whole blocks for reading in order, or many small files that lie all over the disk. */
  List<PatternFile> files(Workload workload) {
    return workload == Workload.R
        ? PatternFile.numbered(folder() + "/random", SCATTERED_FILES, 8L << 20)
        : PatternFile.numbered(folder() + "/ordered", streams * FILES_PER_STREAM, 128L << 20);
  }

  /** Its copies of a workload, which give this name to the DataNode. */
  List<Stream> streams(Workload workload, String name) {
    List<PatternFile> files = files(workload);
    List<Stream> all = new ArrayList<>();
    for (int i = 0; i < streams; i++) {
      List<PatternFile> own =
          workload == Workload.R ? files : List.of(files.get(i), files.get(i + streams));
      all.add(new Stream(workload.kind(), name, own));
    }
    return all;
  }
}
