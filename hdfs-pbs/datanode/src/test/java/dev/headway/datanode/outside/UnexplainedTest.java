package dev.headway.datanode.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.outside.Unexplained.Moved;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class UnexplainedTest {
  private static final long MB = 1_000_000;
  private static final Moved IDLE = new Moved(0, 0, 0);
  private static final int LOOKS = 200;

  /** Each page is dirtied, written by a turn or the flusher, and booked before, after or never. */
  @Property(seed = "7", tries = 50)
  void theDataNodesOwnWritesAreNotOutside(@ForAll long seed) {
    Random random = new Random(seed);
    long[] dirtied = new long[LOOKS];
    long[][] counted = new long[2][LOOKS];
    long[][] booked = new long[2][LOOKS];
    int way = random.nextInt(4);
    for (int look = 0; look < LOOKS - 50; look++) {
      int disk = random.nextInt(2);
      long bytes = random.nextInt(200) * MB;
      int written = look + random.nextInt(way == 0 ? 5 : 36);
      dirtied[look] += bytes;
      counted[disk][written] += bytes + bytes / 200;
      booked[disk][way == 0 ? written : way == 1 ? look : written + 1] += way == 3 ? 0 : bytes;
    }
    Unexplained writes = Unexplained.ofWrites();
    long outside = 0;
    long all = 0;
    for (int look = 0; look < LOOKS; look++) {
      Map<String, Moved> disks =
          Map.of(
              "sda", new Moved(counted[0][look], booked[0][look], 0),
              "sdb", new Moved(counted[1][look], booked[1][look], 0));
      outside += writes.look(disks, dirtied[look], 0).values().stream().reduce(0L, Long::sum);
      all += dirtied[look];
    }
    // The filesystem's own half a percent has its allowance only once the pages are booked.
    assertThat(outside).isLessThanOrEqualTo(way >= 2 ? all / 200 : 0);
  }

  @Test
  void anotherProgramsReadsAreFoundOnTheirOwnDiskBesideOurs() {
    Unexplained reads = Unexplained.ofReads();
    for (int i = 0; i < 10; i++) {
      Map<String, Moved> disks =
          Map.of("sda", new Moved(150 * MB, 50 * MB, 100), "sdb", new Moved(80 * MB, 80 * MB, 100));

      Map<String, Long> found = reads.look(disks, 130 * MB, 0);

      assertThat(found.get("sda")).isBetween(99 * MB, 100 * MB);
      assertThat(found.get("sdb")).isZero();
    }
  }

  @Test
  void readaheadThatIsNeverBookedIsOurs() {
    assertThat(look(Unexplained.ofReads(), new Moved(100 * MB, 20 * MB, 0), 100 * MB, 0)).isZero();
  }

  @Test
  void whatWeReadFromAnSsdHidesNothingOnAHardDisk() {
    assertThat(look(Unexplained.ofReads(), new Moved(100 * MB, 0, 0), 500 * MB, 500 * MB))
        .isGreaterThan(99 * MB);
  }

  @Test
  void rawReadsThatTheKernelNeverCountsSoonHideNothing() {
    Unexplained reads = Unexplained.ofReads();
    look(reads, new Moved(0, 1000 * MB, 100), 0, 0);
    look(reads, IDLE, 0, 0);
    look(reads, IDLE, 0, 0);

    assertThat(look(reads, new Moved(10 * MB, 0, 0), 0, 0)).isGreaterThan(9 * MB);
  }

  @Test
  void theFilesystemsCommitsForSmallSyncsAreAllowedFor() {
    Moved syncs = new Moved(100 * (4096 + 24_576), 100 * 300, 100);
    assertThat(look(Unexplained.ofWrites(), syncs, 100 * 4096, 0)).isZero();
  }

  private static long look(Unexplained books, Moved moved, long own, long elsewhere) {
    return books.look(Map.of("sda", moved), own, elsewhere).get("sda");
  }
}
