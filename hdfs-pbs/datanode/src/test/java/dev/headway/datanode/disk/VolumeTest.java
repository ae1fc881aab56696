package dev.headway.datanode.disk;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeTest {
  @ParameterizedTest
  @CsvSource({"5, 2", "20, 2", "49, 2", "50, 3", "99, 3", "100, 1", "5000, 1"})
  void aDeadlineGetsTheLongestLimitWithinItOrElseTheShortest(int millis, int hint) {
    var limits = List.of(ofMillis(100), ofMillis(20), ofMillis(50));
    assertThat(Volume.hintFor(ofMillis(millis), limits)).isEqualTo(hint);
    assertThat(Volume.hintFor(ofMillis(millis), List.of())).isZero();
  }
}
