package dev.headway.bench.hibench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.bench.batch.BatchJob.Timing;
import dev.headway.bench.batch.HiBenchLines;
import dev.headway.bench.batch.HiBenchScale;
import dev.headway.bench.batch.JobKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiBenchTest {
  private static final String CONF =
      """
      # hibench.terasort.tiny.datasize 1
      hibench.terasort.tiny.datasize\t\t500\r
      hibench.workload.input   ${hibench.hdfs.data.dir}/T/In
        hibench.workload.output ${hibench.hdfs.data.dir}/T/Out
      """;

  @TempDir Path folder;

  private static Checkout terasortIn(Path root, String conf) throws IOException {
    for (String name :
        List.of(
            "conf/hibench.conf",
            "conf/workloads/micro/terasort.conf",
            "bin/workloads/micro/terasort/prepare/prepare.sh",
            "bin/workloads/micro/terasort/hadoop/run.sh")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), conf);
    }
    return Checkout.read(root, JobKind.TERASORT, HiBenchScale.TINY);
  }

  @Test
  void theCheckoutsOwnSizeAndPathsCount() throws IOException {
    assertThat(terasortIn(folder, CONF))
        .extracting(Checkout::bytes, Checkout::input, Checkout::output)
        .containsExactly(50_000L, "/T/In", "/T/Out");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hibench.terasort.tiny.datasize 5e6                     | a whole number",
        "hibench.workload.output /data                          | hibench.workload.output below",
        "hibench.workload.input ${hibench.hdfs.data.dir}/../x   | hibench.workload.input below",
        "hibench.workload.input ${hibench.hdfs.data.dir}/a /b   | hibench.workload.input below"
      })
  void aSettingThatCannotWorkIsRefused(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> terasortIn(folder, CONF + line))
        .withMessageContaining(message);
  }

  @Test
  void aWrongFolderOrJobIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Checkout.read(folder, JobKind.SORT, HiBenchScale.TINY))
        .withMessageContaining("top folder of a HiBench checkout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Checkout.read(folder, JobKind.GREP, HiBenchScale.TINY))
        .withMessageContaining("sort, terasort or wordcount");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> terasortIn(folder.resolve("a b"), CONF))
        .withMessageContaining("misread");
  }

  @Test
  void readsEveryReportThatWeWrite() throws IOException {
    Random random = new Random(1);
    HiBenchLines report = new HiBenchLines();
    for (int i = 0; i < 100; i++) {
      Timing run =
          new Timing("HadoopSort", random.nextLong(1L << 50), random.nextInt(1, 1 << 26) / 1000.0);
      report.add(run, LocalDateTime.of(2026, 1, 2, 3, 4), 3);

      assertThat(ReportFile.lastRun(report.text().lines().toList())).isEqualTo(run);
    }
  }

  @Test
  void readsATimeUnderASecondAsBcWritesIt() throws IOException {
    assertThat(ReportFile.lastRun(List.of("HadoopSort 2026-01-02 03:04:05 10 .500 20 20", "")))
        .isEqualTo(new Timing("HadoopSort", 10, 0.5));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Type Date Time Input_data_size Duration(s) Throughput(bytes/s) Throughput/node",
        "HadoopSort 2026-01-02 03:04:05 12.500",
        "HadoopSort 2026-01-02 03:04:05 10 0.000 0 0"
      })
  void aReportWithNoRunIsAFailure(String line) {
    assertThatIOException().isThrownBy(() -> ReportFile.lastRun(List.of(line)));
  }
}
