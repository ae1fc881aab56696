package dev.headway.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamLogTest {
  private static final long MS = 1_000_000;

  private static StreamLog log() {
    StreamLog.Meter meter = new StreamLog.Meter(3);
    meter.add(0, 1010 * MS, 1_000_000);
    meter.add(1010 * MS, 1020 * MS, 3_000_000);
    meter.add(1020 * MS, 9020 * MS, 500);
    return new StreamLog(meter.ticks());
  }

  @Test
  void aTickOnTheEdgeCountsInPart() {
    assertThat(log().megabytesPerSecond(0, 2000 * MS)).isEqualTo(2);
    assertThat(log().megabytesPerSecond(1050 * MS, 2050 * MS)).isEqualTo(2);
    assertThat(log().of(stream -> stream != 3).bytes()).isZero();
  }

  @Test
  void aWaitCountsInFullEvenIfItOutlastsTheWindow() {
    assertThat(log().longestWaitSeconds(3000 * MS, 4000 * MS)).isEqualTo(8);
    assertThat(log().longestWaitSeconds(0, 500 * MS)).isEqualTo(1.01);
    assertThat(log().longestWaitSeconds(9500 * MS, 9900 * MS)).isZero();
  }

  @Test
  void survivesItsFile(@TempDir Path folder) throws IOException {
    log().write(folder.resolve("streams.csv"));

    assertThat(StreamLog.read(folder.resolve("streams.csv"))).isEqualTo(log());
  }
}
