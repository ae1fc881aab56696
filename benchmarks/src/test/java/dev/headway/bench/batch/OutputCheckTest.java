package dev.headway.bench.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputCheckTest {
  @TempDir Path folder;
  private FileSystem files;

  @BeforeEach
  void open() throws IOException {
    files = FileSystem.getLocal(new Configuration()).getRawFileSystem();
  }

  private String write(String... parts) throws IOException {
    Path own = Files.createTempDirectory(folder, "data");
    Files.writeString(own.resolve("_SUCCESS"), "not data");
    for (int part = 0; part < parts.length; part++) {
      Files.writeString(own.resolve("part-" + part), parts[part]);
    }
    return own.toString();
  }

  /** A sequence file for each word, whose letters are the keys. */
  private String writePairs(String... parts) throws IOException {
    String own = write();
    for (int part = 0; part < parts.length; part++) {
      try (var stream = files.create(new org.apache.hadoop.fs.Path(own, "part-" + part));
          SequenceFile.Writer out =
              SequenceFile.createWriter(
                  files.getConf(),
                  SequenceFile.Writer.stream(stream),
                  SequenceFile.Writer.keyClass(Text.class),
                  SequenceFile.Writer.valueClass(Text.class))) {
        for (String key : parts[part].split("")) {
          out.append(new Text(key), new Text("of " + key));
        }
      }
    }
    return own;
  }

  private static String rows(String letters) {
    return letters
        .chars()
        .mapToObj(letter -> Character.toString(letter).repeat(100))
        .collect(Collectors.joining());
  }

  @Test
  void terasortMustKeepEveryRowAndOrderThemAcrossFiles() throws IOException {
    OutputCheck check = OutputCheck.terasort(files, write(rows("db"), rows("ac")));

    assertThat(check.fault(files, write(rows("ab"), "", rows("cd")))).isEmpty();
    assertThat(check.fault(files, write(rows("cd"), rows("ab"))))
        .hasValue("1 keys are out of order");
    assertThat(check.fault(files, write(rows("abc"))))
        .hasValue("it has 3 records, and the input 4");
    assertThat(check.fault(files, write(rows("abcc"))).orElseThrow()).contains("checksum");
    assertThat(check.fault(files, write(rows("abc") + "ddd")).orElseThrow()).contains("checksum");
  }

  @Test
  void sortMustOrderEachFile() throws IOException {
    OutputCheck check = OutputCheck.sort(files, writePairs("db", "ac"));

    assertThat(check.fault(files, writePairs("bd", "ac"))).isEmpty();
    assertThat(check.fault(files, writePairs("db", "ac"))).hasValue("1 keys are out of order");
  }

  @Test
  void wordcountMustCountEachWordOnce() throws IOException {
    OutputCheck check = OutputCheck.wordcount(files, write("a b \ta\n", "a\n"));

    assertThat(check.fault(files, write("a\t3\n", "b\t1\n"))).isEmpty();
    assertThat(check.fault(files, write("a\t2\nb\t1\n"))).hasValue("it has 2 for 'a', not 3");
    assertThat(check.fault(files, write("a\t3\n"))).hasValue("it has nothing for 'b', not 1");
    assertThat(check.fault(files, write("a\t3\nb\t1\n", "b\t1\n")))
        .hasValue("it has 1 and 1 for 'b', not 1");
    assertThat(check.fault(files, write("a\t3\nb\t1\nrubbish\n")))
        .hasValue("it has 3 words, not 2");
  }

  @Test
  void grepAndTheDeviationFollowFromTheWords() throws IOException {
    String input = write("undo sunny undo it\n");
    OutputCheck grep = OutputCheck.grep(files, input, Pattern.compile("un[a-z]+"));
    OutputCheck deviation = OutputCheck.wordStandardDeviation(files, input);

    assertThat(grep.fault(files, write("2\tundo\n1\tunny\n"))).isEmpty();
    assertThat(grep.fault(files, write(""))).isPresent();
    assertThat(deviation.fault(files, write("count\t4\nlength\t15\nsquare\t61\n"))).isEmpty();
    assertThat(deviation.fault(files, write("count\t4\nlength\t15\nsquare\t60\n"))).isPresent();
  }

  @Test
  void randomTextMustBeLongEnough() throws IOException {
    assertThat(OutputCheck.randomText(10).fault(files, writePairs("ab"))).isEmpty();
    assertThat(OutputCheck.randomText(11).fault(files, writePairs("ab"))).isPresent();
  }
}
