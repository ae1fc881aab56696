package dev.headway.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.device.Attainment.Cause;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ObjectiveLinesTest {
  @Test
  void disksAreSummedByTheirReadsAndOnlyAMissIsAProblem() {
    DataNodeStatus node = new DataNodeStatus();
    node.disks.add(disk(3000, 1, null));
    node.disks.add(disk(1000, 0.2, "idle_latency"));

    assertThat(ObjectiveLines.of(Stream.of(node)))
        .containsExactly("p99 5ms: met on 1 of 2 disks; 80.00% of 4000 recent high reads in time");
    assertThat(ObjectiveLines.problems(node.disks.get(0))).isEmpty();
    assertThat(ObjectiveLines.problems(node.disks.get(1)))
        .singleElement()
        .asString()
        .contains("p99 5ms is out of reach on sda", "20.0%", "own latency of about 22 ms");
  }

  @ParameterizedTest
  @EnumSource
  void eachCauseHasItsAdvice(Cause cause) {
    assertThat(ObjectiveLines.problems(disk(100, 0, cause.toString())))
        .doesNotContainAnyElementsOf(ObjectiveLines.problems(disk(100, 0, "of a later release")));
  }

  private static DataNodeStatus.Disk disk(int reads, double inTime, String cause) {
    DataNodeStatus.Objective objective = new DataNodeStatus.Objective();
    objective.name = "p99 5ms";
    objective.cause = cause;
    objective.put(Figure.RECENT_READS, reads);
    objective.put(Figure.ATTAINMENT, inTime);
    objective.put(Figure.IDLE_LATENCY, 0.022);
    DataNodeStatus.Disk disk = new DataNodeStatus.Disk();
    disk.name = "sda";
    disk.objectives.add(objective);
    return disk;
  }
}
