package dev.headway.bench.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class BatchTest {
  @Test
  void scalesAreHiBenchs() {
    assertThat(JobKind.TERASORT.at(HiBenchScale.SMALL).facts())
        .containsEntry("bytes", 320_000_000L);
    assertThat(JobKind.SORT.at(HiBenchScale.TINY).facts()).containsEntry("bytes", 32_000L);
    assertThat(JobKind.WORDCOUNT.at(HiBenchScale.HUGE).facts())
        .containsEntry("bytes", 32_000_000_000L);
    assertThat(JobKind.DFSIO.at(HiBenchScale.HUGE)).isEqualTo(new Dfsio(false, 256, 100 << 20));
  }

  @Test
  void eachJobIsFoundByTheNameThatItReports() {
    for (JobKind kind : JobKind.values()) {
      assertThat(JobKind.named(" " + kind.at(HiBenchScale.TINY).name().toUpperCase(Locale.ROOT)))
          .isEqualTo(kind);
    }
  }

  @Test
  void theReportHasHiBenchsColumns() {
    HiBenchLines report = new HiBenchLines();

    report.add(new BatchJob.Timing("HadoopSort", 1000, 2.5), LocalDateTime.of(2026, 1, 2, 3, 4), 3);

    assertThat(report.text().lines().map(line -> line.strip().replaceAll(" +", " ")))
        .containsExactly(
            "Type Date Time Input_data_size Duration(s) Throughput(bytes/s) Throughput/node",
            "HadoopSort 2026-01-02 03:04:00 1000 2.500 400 133");
  }

  @Test
  void onlyOverlappingPhasesOfOneKindAreJoined() {
    Phase shuffle = new Phase(Phase.Kind.SHUFFLE, 4, 12);
    List<Phase> tasks = List.of(map(20, 30), shuffle, map(0, 10), map(2, 5), map(9, 11));

    assertThat(Phase.merged(tasks)).containsExactly(map(0, 11), map(20, 30), shuffle);
  }

  private static Phase map(long startMs, long endMs) {
    return new Phase(Phase.Kind.MAP, startMs, endMs);
  }
}
