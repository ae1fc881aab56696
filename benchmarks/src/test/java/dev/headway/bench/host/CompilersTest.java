package dev.headway.bench.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CompilersTest {
  private static final String REST = ") S 1 2 2 0 -1 4194368 77 0 0 0 120 3 9 9 20 0 31";

  @Test
  void onlyCompilersUserAndSystemTimeCounts() {
    assertThat(Compilers.compilerMillis("42 (C2 CompilerThre" + REST)).isEqualTo(1230);
    assertThat(Compilers.compilerMillis("42 (odd) C2 Compiler" + REST)).isZero();
  }
}
