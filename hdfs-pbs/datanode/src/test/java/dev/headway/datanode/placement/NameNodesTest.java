package dev.headway.datanode.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameNodesTest {
  private List<String> objections = List.of();
  private final NameNodes nameNodes = new NameNodes(sentences -> objections = sentences);

  @ParameterizedTest
  @CsvSource({
    "2.10.2, false",
    "3.1.1.7.1.7.0-551, false",
    "3.2.3, false",
    "3.2.4, true",
    "3.3.0-SNAPSHOT, false",
    "3.3.0, false",
    "3.3.1, false",
    "3.3.2, true",
    "3.3.6-vendor-1, true",
    "3.3.10, true",
    "3.4.0, true",
    "3.10.0, true",
    "Unknown, false",
    "'', false"
  })
  void theReleaseTellsOfTheFix(String release, boolean hasFix) {
    assertThat(NameNodes.hasFix(release)).isEqualTo(hasFix);
  }

  @Test
  void aPoolWaitsForTheLastOfItsNameNodesAndHoldsUpNoOtherPool() {
    assertThat(nameNodes.allowPlacement("a")).isFalse();
    nameNodes.registering("active", "a", "nn1:8020", "3.4.2");
    nameNodes.registering("standby", "a", "nn2:8020", "3.3.0");
    nameNodes.registering("other", "b", "nn3:8020", "3.3.6");

    assertThat(nameNodes.allowPlacement("a")).isFalse();
    assertThat(nameNodes.allowPlacement("b")).isTrue();
    assertThat(nameNodes.unfitPools()).containsExactly("a");
    assertThat(objections).singleElement().asString().contains("nn2:8020", "3.3.0");

    nameNodes.registering("standby", "a", "nn2:8020", "3.4.2");

    assertThat(nameNodes.allowPlacement("a")).isTrue();
    assertThat(nameNodes.unfitPools()).isEmpty();
    assertThat(objections).isEmpty();
  }

  @Test
  void aNameNodeThatIsTakenOutOfTheClusterNoLongerCounts() {
    nameNodes.registering("old", "a", "nn1:8020", "3.3.0");
    nameNodes.registering("new", "a", "nn2:8020", "3.4.2");

    nameNodes.disconnected("old");

    assertThat(nameNodes.allowPlacement("a")).isTrue();
    assertThat(objections).isEmpty();
  }
}
