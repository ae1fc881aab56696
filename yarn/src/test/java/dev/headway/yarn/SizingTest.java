package dev.headway.yarn;

import static dev.headway.core.jobs.JobSize.Source.DECLARED;
import static dev.headway.core.jobs.JobSize.Source.SPLITS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobs.JobSize;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizingTest {
  private final Tally tally = new Tally();
  private final FakeSubmission job = new FakeSubmission();

  @Test
  void theSplitsThatHadoopWritesAreSummed(@TempDir Path folder) throws Exception {
    Configuration conf = new Configuration();
    var dir = new org.apache.hadoop.fs.Path(folder.toUri());
    InputSplit[] splits = {
      new FileSplit(dir, 0, 5_000_000_000L, new String[] {"dn1", "dn2"}),
      new FileSplit(dir, 7, 42, new String[0])
    };
    JobSplitWriter.createSplitFiles(dir, conf, FileSystem.getLocal(conf), splits);
    job.files.put(Sizing.SPLITS_FILE, Files.readAllBytes(folder.resolve("job.splitmetainfo")));

    assertThat(size()).isEqualTo(JobSize.of(SPLITS, 5_000_000_042L));
  }

  @Test
  void theSettingWinsOverTheVariableAndThatOverTheSplits() throws IOException {
    job.files.put(Sizing.SPLITS_FILE, splits(100));
    job.variables.put(Sizing.VARIABLE, " 2 GB ");
    assertThat(size()).isEqualTo(JobSize.of(DECLARED, 2L << 30));

    declare("1.5t");
    assertThat(size()).isEqualTo(JobSize.of(DECLARED, 3L << 39));
  }

  @Test
  void splitsWithNoLengthAsTeragensAreNoSizeAndNoError() throws IOException {
    job.files.put(Sizing.SPLITS_FILE, splits(0, 0));
    assertThat(size()).isEqualTo(JobSize.UNKNOWN);
    assertThat(tally.get(Tally.Metric.UNSIZED_JOBS)).isOne();
    assertThat(tally.get(Tally.Metric.BAD_SIZES)).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-5", "0", "1025TiB", "99999999999999999999", "big", "1,5g", "${env.HOME}", "<"})
  void aBadSizeIsCountedAndTheSplitsServe(String value) throws IOException {
    declare(value);
    job.files.put(Sizing.SPLITS_FILE, splits(100));
    assertThat(size()).isEqualTo(JobSize.of(SPLITS, 100));
    assertThat(tally.get(Tally.Metric.BAD_SIZES)).isOne();
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, Long.MIN_VALUE, Long.MAX_VALUE})
  void oneAbsurdSplitLeavesNoSize(long bytes) throws IOException {
    job.files.put(Sizing.SPLITS_FILE, splits(100, bytes));
    assertThat(size()).isEqualTo(JobSize.UNKNOWN);
    assertThat(tally.get(Tally.Metric.BAD_SIZES)).isOne();
  }

  @Test
  void aJobsSettingsCannotIncludeTheNodesFiles(@TempDir Path folder) throws IOException {
    declare("1g");
    Path other = Files.write(folder.resolve("other.xml"), job.files.get(Sizing.SETTINGS_FILE));
    String including =
        "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='%s'/></configuration>";
    job.files.put(Sizing.SETTINGS_FILE, including.formatted(other.toUri()).getBytes(UTF_8));
    assertThat(size()).isEqualTo(JobSize.UNKNOWN);
  }

  @Property(seed = "53", tries = 500)
  void aDamagedListOfSplitsGivesASaneSumOrAnIoException(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    long[] lengths = random.longs(1 + random.nextInt(5), 0, 1L << 40).toArray();
    byte[] file = splits(lengths);
    assertThat(Splits.bytesIn(file)).isEqualTo(Arrays.stream(lengths).sum());

    file[random.nextInt(file.length)] = (byte) random.nextInt();
    try {
      assertThat(Splits.bytesIn(Arrays.copyOf(file, file.length - random.nextInt(3))))
          .isBetween(0L, JobSize.MOST_BYTES);
    } catch (IOException refused) {
      // Any other exception fails the test.
    }
  }

  private JobSize size() {
    return Sizing.of("application_1_0001", job, tally);
  }

  private void declare(String value) {
    String xml =
        "<configuration><property><name>headway.job.size</name><value>%s</value></property></configuration>";
    job.files.put(Sizing.SETTINGS_FILE, xml.formatted(value).getBytes(UTF_8));
  }

  private static byte[] splits(long... lengths) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBytes("META-SPL");
    out.write(new byte[] {1, (byte) lengths.length});
    for (long length : lengths) {
      new JobSplit.SplitMetaInfo(new String[] {"host"}, 7, length).write(out);
    }
    return bytes.toByteArray();
  }
}
