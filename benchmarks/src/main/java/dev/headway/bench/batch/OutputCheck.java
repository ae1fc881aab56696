package dev.headway.bench.batch;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;

/**
 * Checks a job's output against what follows from its input. The input is read once, when the check
 * is made. Both may be text or sequence files.
 */
public interface OutputCheck {
  /** What is wrong with the output in that folder, if anything. */
  Optional<String> fault(FileSystem hdfs, String output) throws IOException;

  /** The same rows, in order from the first file to the last. */
  static OutputCheck terasort(FileSystem hdfs, String input) throws IOException {
    Digest before = Records.rows(hdfs, input, new Digest());
    return (fs, output) -> Records.rows(fs, output, new Digest()).faultAsSorted(before, true);
  }

  /** The same pairs, in order within each file. */
  static OutputCheck sort(FileSystem hdfs, String input) throws IOException {
    Digest before = Records.texts(hdfs, input, new Digest());
    return (fs, output) -> Records.texts(fs, output, new Digest()).faultAsSorted(before, false);
  }

  /** At least that many bytes of words. */
  static OutputCheck randomText(long bytes) {
    return (fs, output) -> {
      Digest words = Records.texts(fs, output, new Digest());
      return words.bytes() >= bytes
          ? Optional.empty()
          : Optional.of("it has " + words.bytes() + " bytes of words, not " + bytes);
    };
  }

  /** The right count for each word. */
  static OutputCheck wordcount(FileSystem hdfs, String input) throws IOException {
    Map<String, Long> expected = Words.count(hdfs, input);
    return (fs, output) -> Words.fault(expected, Words.table(fs, output, false));
  }

  /** The right count for each match of a pattern that matches no white space. */
  static OutputCheck grep(FileSystem hdfs, String input, Pattern pattern) throws IOException {
    Map<String, Long> expected = new HashMap<>();
    Words.count(hdfs, input)
        .forEach(
            (word, count) ->
                pattern
                    .matcher(word)
                    .results()
                    .forEach(match -> expected.merge(match.group(), count, Long::sum)));
    return (fs, output) -> Words.fault(expected, Words.table(fs, output, true));
  }

  /** The right number of words, and the right sums of their lengths and of those squared. */
  static OutputCheck wordStandardDeviation(FileSystem hdfs, String input) throws IOException {
    Map<String, Long> expected = new HashMap<>();
    Words.count(hdfs, input)
        .forEach(
            (word, count) -> {
              expected.merge("count", count, Long::sum);
              expected.merge("length", count * word.length(), Long::sum);
              expected.merge("square", count * word.length() * word.length(), Long::sum);
            });
    // Hadoop's example adds them up in an int, which overflows.
    expected.replaceAll((name, sum) -> (long) sum.intValue());
    return (fs, output) -> Words.fault(expected, Words.table(fs, output, false));
  }
}
