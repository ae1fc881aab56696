package dev.headway.yarn.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class VersionTest {
  @Test
  void aCountBelongsToTheLastDeviceBeforeIt() {
    List<String> stat =
        List.of(
            "7:7 7:6 7:5 rbytes=11 wbytes=22 rios=1 wios=2", "8:0 rbytes=33 wbytes=44", "8:16 ");

    assertThat(List.of("7:7", "7:6", "7:5", "8:0", "8:1", "8:16"))
        .map(device -> Version.V2.bytes(stat, device, Direction.READ))
        .containsExactly(0L, 0L, 11L, 33L, 0L, 0L);
    assertThat(Version.V2.bytes(stat, "7:5", Direction.WRITE)).isEqualTo(22);
  }

  @Test
  void versionOneHasALineForEachCount() {
    List<String> stat =
        List.of("8:16 Read 1", "8:1 Read 2", "8:1 Write 3", "8:1 Total 5", "Total 6");

    assertThat(Version.V1.bytes(stat, "8:1", Direction.READ)).isEqualTo(2);
    assertThat(Version.V1.bytes(stat, "8:1", Direction.WRITE)).isEqualTo(3);
  }
}
