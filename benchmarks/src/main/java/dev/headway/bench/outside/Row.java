package dev.headway.bench.outside;

import dev.headway.bench.Names;
import java.util.List;

/** One load that goes round the DataNode's read and write paths. Rows run in this order. */
enum Row {
  SORT,
  SPARK,
  WEIGHTS,
  DD,
  RUN,
  DU,
  UNKNOWN;

  /** The rows with these names, or all for no name. Refuses an unknown name. */
  static List<Row> named(List<String> names) {
    return Names.some("row", names, List.of(values()), Row::key);
  }

  /** Its name on the command line and in result.json. */
  String key() {
    return Names.of(this);
  }

  boolean needsYarn() {
    return List.of(SORT, SPARK, WEIGHTS, DD).contains(this);
  }
}
