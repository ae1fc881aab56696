package dev.headway.core.jobs;

import static dev.headway.core.jobs.JobSize.Source.DECLARED;
import static dev.headway.core.jobs.JobSize.Source.SPLITS;
import static dev.headway.core.jobs.JobSize.Source.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headway.core.share.Ladder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ShortestFirstTest {
  private static final long GB = 1_000_000_000;

  /** A job with no size ages to a seventh of the bytes, of which the first rank has only 70%. */
  private static final int MOST_SLOWDOWN = 14;

  @Test
  void whatIsLeftCountsAndNotTheSize() {
    assertThat(order(job("small", DECLARED, 2, 0), job("nearlyDone", SPLITS, 100, 99)))
        .containsExactly("nearlyDone", "small");
  }

  @Test
  void aJobWithNoSizeIsTakenToBeHalfway() {
    assertThat(
            order(
                job("old", UNKNOWN, 0, 9), job("sized", SPLITS, 5, 0), job("young", UNKNOWN, 0, 1)))
        .containsExactly("young", "sized", "old");
  }

  @Test
  void aJobThatOutrunsItsWordGoesLastButOneThatOutrunsItsInputDoesNot() {
    assertThat(
            order(
                job("liar", DECLARED, 1, 2),
                job("huge", DECLARED, 1000, 0),
                job("sort", SPLITS, 1, 2),
                job("roughlyRight", DECLARED, 10, 12)))
        .containsExactly("roughlyRight", "sort", "huge", "liar");
  }

  @Test
  void aNegativeOrAbsurdSizeIsNoSize() {
    for (long bytes : new long[] {Long.MIN_VALUE, -1, 0, JobSize.MOST_BYTES + 1, Long.MAX_VALUE}) {
      assertThat(JobSize.of(DECLARED, bytes)).isEqualTo(JobSize.UNKNOWN);
    }
  }

  @Test
  void jobsThatRunSideBySideUnhinderedDoNotAge() {
    ShortestFirst policy = new ShortestFirst();
    for (int moved = 0; moved < 500; moved++) {
      policy.rank(List.of(job("a", SPLITS, 600, moved), job("b", SPLITS, 700, moved)));
    }
    assertThat(policy.rank(List.of(job("b", SPLITS, 700, 500), job("new", SPLITS, 199, 0))))
        .extracting(Standing::job)
        .containsExactly("new", "b");
  }

  @Test
  void aJobAgesByWhatPassesItOnThisNodeAndFasterIfItIsSpreadWidely() {
    JobSize size = JobSize.of(SPLITS, 200 * GB);
    Standing narrow = new Standing("narrow", size, 100 * GB, 0, 0);
    Standing wide = new Standing("wide", size, GB, 98 * GB, 0);
    ShortestFirst policy = new ShortestFirst();
    JobSize firstSize = JobSize.of(SPLITS, 1050 * GB);
    policy.rank(List.of(new Standing("first", firstSize, 0, 960 * GB, 0), narrow, wide));
    assertThat(
            policy.rank(List.of(new Standing("first", firstSize, 0, 1000 * GB, 0), narrow, wide)))
        .extracting(Standing::job)
        .containsExactly("first", "narrow", "wide");
    assertThat(
            policy.rank(
                List.of(new Standing("first", firstSize, 2 * GB, 1000 * GB, 0), narrow, wide)))
        .extracting(Standing::job)
        .containsExactly("wide", "first", "narrow");
  }

  /** Equal shares give a mean of 14/3, the paper's 23.1% less, and strict order 28.6% less. */
  @Test
  void threeJobsGainWhatTheirSharesAllow() {
    assertThat(meanCompletion(Ladder.EQUAL)).isCloseTo(14.0 / 3, within(0.01));
    assertThat(1 - meanCompletion(Ladder.PAPER) / (14.0 / 3)).isCloseTo(0.231, within(0.003));
    assertThat(1 - meanCompletion(Ladder.STEEP) / (14.0 / 3)).isBetween(0.27, 0.286);
  }

  /**
   * The stream is of jobs that are all shorter, and asks for more than the disk can do. With no
   * aging, the last rank's share would shrink with the queue, and the long jobs would never end.
   */
  @Property(seed = "51", tries = 60)
  void everyJobFinishesUnderAnEndlessStreamOfShorterOnes(@ForAll long seed) {
    Random random = new Random(seed);
    Fluid disk = new Fluid(random.nextBoolean() ? Ladder.STEEP : Ladder.PAPER);
    List<String> waiting = new ArrayList<>();
    long allBytes = 0;
    for (int i = random.nextInt(3); i >= 0; i--) {
      long bytes = (20 + random.nextInt(60)) * GB;
      JobSize.Source source = JobSize.Source.values()[random.nextInt(3)];
      long claimed = random.nextBoolean() ? bytes : 1 + random.nextLong(bytes);
      waiting.add(disk.start(JobSize.of(source, claimed), bytes));
      allBytes += bytes;
    }
    double load = 1 + random.nextDouble();
    double arrivingBytes = 0;
    long servedBytes = 0;
    while (waiting.stream().anyMatch(disk.jobs::containsKey)) {
      for (arrivingBytes += load * GB; arrivingBytes > 0; ) {
        long bytes = GB + random.nextLong(9 * GB);
        disk.start(JobSize.of(random.nextBoolean() ? DECLARED : UNKNOWN, bytes), bytes);
        arrivingBytes -= bytes;
      }
      disk.serve(GB);
      servedBytes += GB;
      assertThat(servedBytes).isLessThan(MOST_SLOWDOWN * allBytes);
    }
  }

  private static double meanCompletion(Ladder ladder) {
    Fluid disk = new Fluid(ladder);
    for (long units = 3; units > 0; units--) {
      disk.start(JobSize.of(DECLARED, units * GB), units * GB);
    }
    double jobSteps = 0;
    for (; !disk.jobs.isEmpty(); disk.serve(GB / 1000)) {
      jobSteps += disk.jobs.size();
    }
    return jobSteps / 3 / 1000;
  }

  private static Standing job(String name, JobSize.Source source, long sizeGb, long movedGb) {
    return new Standing(name, JobSize.of(source, sizeGb * GB), movedGb * GB, 0, 0);
  }

  private static List<String> order(Standing... jobs) {
    return new ShortestFirst().rank(List.of(jobs)).stream().map(Standing::job).toList();
  }

  /** A disk that gives each job exactly its part. */
  private static final class Fluid {
    private final ShortestFirst policy = new ShortestFirst();
    private final Map<String, Standing> jobs = new LinkedHashMap<>();
    private final Map<String, Long> trueBytes = new LinkedHashMap<>();
    private final Ladder ladder;

    Fluid(Ladder ladder) {
      this.ladder = ladder;
    }

    String start(JobSize size, long bytes) {
      String name = "job" + trueBytes.size();
      trueBytes.put(name, bytes);
      jobs.put(name, new Standing(name, size, 0, 0, 0));
      return name;
    }

    void serve(long bytes) {
      List<Standing> order = policy.rank(jobs.values());
      for (int rank = 0; rank < order.size(); rank++) {
        Standing job = order.get(rank);
        long moved = job.movedBytes() + (long) (bytes * ladder.fraction(rank, order.size()));
        if (moved >= trueBytes.get(job.job())) {
          jobs.remove(job.job());
        } else {
          jobs.put(job.job(), new Standing(job.job(), job.size(), moved, 0, 0));
        }
      }
    }
  }
}
