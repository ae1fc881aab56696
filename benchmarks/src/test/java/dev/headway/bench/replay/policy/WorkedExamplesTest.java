package dev.headway.bench.replay.policy;

import static dev.headway.bench.replay.trace.Operation.READ;
import static dev.headway.bench.replay.trace.Operation.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The twelve requests of the BID paper's Table 1, in the orders that the paper works out. */
class WorkedExamplesTest {
  private static final String SUBMITTED = "B1 A1 A2 A3 C1 B2 B3 A4 A5 A6 C2 B4";
  private static final long[] LBA = {
    7125, 305, 340, 370, 1600, 7165, 7205, 410, 440, 470, 1670, 7245
  };
  private static final long TRACK_BYTES = 100 * 512;

  private static Drive tableOne(Policy policy, long serviceMs, double... atMs) {
    Drive drive = new Drive(policy, serviceMs);
    String[] names = SUBMITTED.split(" ");
    for (int i = 0; i < names.length; i++) {
      char process = names[i].charAt(0);
      int sectors = process == 'A' ? 24 : process == 'B' ? 40 : 4;
      double at = atMs.length == 0 ? 0 : atMs[i];
      drive.submit(names[i], at, process == 'B' ? WRITE : READ, LBA[i], sectors);
    }
    return drive;
  }

  /** The distances of the head's movements, on the paper's disk of 100 sectors a track. */
  private static List<Long> movements(Drive drive) {
    List<Long> distances = new ArrayList<>();
    long track = drive.served().get(0).offsetBytes() / TRACK_BYTES;
    for (Request request : drive.served()) {
      for (long place : new long[] {request.offsetBytes(), request.endBytes() - 1}) {
        distances.add(Math.abs(place / TRACK_BYTES - track));
        track = place / TRACK_BYTES;
      }
    }
    return distances.stream().filter(distance -> distance > 0).toList();
  }

  @Test
  void noopServesInOrderOfSubmission() {
    assertThat(tableOne(new Noop(), 8).order(0)).containsExactly(SUBMITTED.split(" "));
  }

  @Test
  void deadlineServesTheSixBatches() {
    // The paper's time k is 6000 here. Each request arrives its expiry before the table's time.
    Drive drive =
        tableOne(
            new Deadline(3),
            8,
            995,
            5496,
            5497,
            5498,
            5499,
            1050,
            1053,
            5560,
            5565,
            5600,
            5605,
            1110);
    assertThat(drive.order(6000))
        .containsExactly("B1", "A1", "A2", "A3", "C1", "A4", "A5", "A6", "B2", "B3", "C2", "B4");
  }

  @Test
  void cfqServesThreeSortedCycles() {
    // The paper's first cycle has room for C2 and lacks it, so the last two come during that cycle.
    Drive drive = tableOne(new Cfq(Cfq.QUANTUM), 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1);
    assertThat(drive.order(0))
        .containsExactly("A1", "A2", "C1", "B1", "B2", "A3", "A4", "C2", "B3", "B4", "A5", "A6");
    // These are the paper's eight terms. They add up to 275, where it prints 203.
    assertThat(movements(drive)).containsExactly(13L, 55L, 1L, 69L, 1L, 12L, 56L, 68L);
  }

  @Test
  void bidServesEachProcessWholeAndSorted() {
    Drive drive = tableOne(new Bid(128), 8);
    assertThat(drive.order(0))
        .containsExactly("A1", "A2", "A3", "A4", "A5", "A6", "C1", "C2", "B1", "B2", "B3", "B4");
    assertThat(movements(drive)).containsExactly(1L, 12L, 55L, 1L);
  }
}
