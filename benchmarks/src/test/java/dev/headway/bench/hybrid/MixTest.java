package dev.headway.bench.hybrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headway.bench.harness.Arm;
import dev.headway.bench.load.PatternFile;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MixTest {
  @Test
  void nineInTenFilesAreUnder15MbAndWritesOutweighReads() {
    for (Mix mix : List.of(Mix.QUICK, Mix.FULL)) {
      List<PatternFile> files = new ArrayList<>();
      mix.smallJobs().forEach(files::addAll);
      for (int writer = 0; writer < Mix.BULK_WRITERS; writer++) {
        files.addAll(mix.largeFiles(writer));
      }
      assertThat(files)
          .filteredOn(file -> file.bytes() < 15_000_000)
          .hasSize(files.size() * 9 / 10);
      assertThat(files.stream().mapToLong(PatternFile::bytes).sum())
          .isGreaterThan(mix.inputs().stream().mapToLong(PatternFile::bytes).sum());
      assertThat(mix.smallJobs()).isEqualTo(mix.smallJobs());
    }
  }

  @Test
  void anUnknownArmIsRefusedWithTheKnownOnes() {
    assertThat(new HybridScenario().select(List.of("Hybrid", "bid"), true))
        .extracting(Arm::name)
        .containsExactly("bid", "hybrid");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new HybridScenario().select(List.of("ssd"), true))
        .withMessageContaining("stock, wal-on-ssd, bid, hybrid");
  }
}
