package dev.headway.bench.batch;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;

/** Counts of words, as a job's input has them and as its output tells them. */
final class Words {
  private Words() {}

  /** Splits the values as Hadoop's examples do. */
  static Map<String, Long> count(FileSystem hdfs, String folder) throws IOException {
    Map<String, Long> counts = new HashMap<>();
    Records.texts(
        hdfs,
        folder,
        (file, key, value) -> {
          String line = new String(value.getBytes(), 0, value.getLength(), StandardCharsets.UTF_8);
          for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); ) {
            counts.merge(words.nextToken(), 1L, Long::sum);
          }
        });
    return counts;
  }

  /** Each word of an output, with its count as it is written. A second count is appended. */
  static Map<String, String> table(FileSystem hdfs, String folder, boolean countFirst)
      throws IOException {
    Map<String, String> table = new HashMap<>();
    Records.texts(
        hdfs,
        folder,
        (file, key, value) -> {
          String[] fields =
              (key.getLength() == 0 ? value + "\t" : key + "\t" + value).split("\t", -1);
          table.merge(
              fields[countFirst ? 1 : 0], fields[countFirst ? 0 : 1], (a, b) -> a + " and " + b);
        });
    return table;
  }

  static Optional<String> fault(Map<String, Long> expected, Map<String, String> found) {
    for (Map.Entry<String, Long> word : new TreeMap<>(expected).entrySet()) {
      String count = found.getOrDefault(word.getKey(), "nothing");
      if (!count.equals(word.getValue().toString())) {
        return Optional.of(
            "it has " + count + " for '" + word.getKey() + "', not " + word.getValue());
      }
    }
    return found.size() == expected.size()
        ? Optional.empty()
        : Optional.of("it has " + found.size() + " words, not " + expected.size());
  }
}
