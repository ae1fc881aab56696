package dev.headway.datanode.descriptors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare.Lease;
import dev.headway.datanode.descriptors.DescriptorShare.Use;
import dev.headway.disk.NoDescriptorException;
import dev.headway.status.Counter;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The share's thread is not started, as if it were always late. */
class DescriptorShareTest {
  private final Counters counters = new Counters();
  private final List<Lease> ours = new ArrayList<>();
  private long limit = 800;
  private long hadoops = 300;
  private int counts;
  private final DescriptorShare share =
      new DescriptorShare(
          new DescriptorShare.Table() {
            @Override
            public long limit() {
              return limit;
            }

            @Override
            public long open() {
              counts++;
              return hadoops + 2L * ours.size();
            }
          },
          counters,
          System::nanoTime);

  @Test
  void takesAQuarterOfWhatIsFreeBeyondTheReserve() {
    share.recount();
    fill(Use.ORDINARY);
    assertThat(2 * ours.size()).isEqualTo(100);
    assertThat(counters.get(Counter.DESCRIPTOR_SHORTAGES)).isOne();

    limit = 1600;
    share.recount();
    fill(Use.ORDINARY);
    assertThat(2 * ours.size()).isEqualTo(274);
  }

  @Test
  void aGreaterUseTakesFromALesserOne() {
    share.recount();
    fill(Use.ORDINARY);
    Lease oldest = ours.get(0);
    Lease closedBlock = ours.get(7);
    closedBlock.becomeSpare();

    assertThat(take(Use.ORDINARY)).isTrue();
    assertThat(ours).doesNotContain(closedBlock).contains(oldest);
    assertThat(take(Use.ORDINARY)).isFalse();
    assertThat(take(Use.HIGH_READ)).isTrue();
    assertThat(ours).doesNotContain(oldest).hasSize(50);
  }

  @Test
  void slowLeasesGetHalfAndCountUntilTheyAreBack() throws IOException {
    share.recount();
    List<String> told = new ArrayList<>();
    Closeable slow = share.takeSlow(50, () -> told.add("recalled"));
    assertThatExceptionOfType(NoDescriptorException.class)
        .isThrownBy(() -> share.takeSlow(1, () -> {}));

    hadoops = 550;
    share.recount();
    assertThat(told).hasSize(1);
    assertThat(take(Use.HIGH_READ)).isFalse();
    slow.close();
    assertThat(take(Use.HIGH_READ)).isTrue();
  }

  @Test
  void aLeaseThatIsRecalledWhileItsFilesOpenIsToldAtOnce() throws IOException {
    share.recount();
    Lease lease = share.take(Use.ORDINARY, 2);
    hadoops = limit;
    share.recount();
    List<String> told = new ArrayList<>();
    lease.onRecall(() -> told.add("recalled"));
    assertThat(told).hasSize(1);
  }

  @Test
  void requestsSeldomCountWhileMuchIsFree() {
    limit = 65_536;
    take(Use.ORDINARY);
    for (int i = 0; i < 10_000; i++) {
      share.noteRequest();
    }
    assertThat(counts).isEqualTo(10);
  }

  @Test
  void requestsCountNothingWhileNoLeaseIsOutAndTheNextLeaseDoes() {
    share.recount();
    hadoops = limit - 10;
    for (int i = 0; i < 10_000; i++) {
      share.noteRequest();
    }
    assertThat(counts).isOne();

    assertThat(take(Use.HIGH_READ)).isFalse();
  }

  @Test
  void whateverFitsOnStockFitsWithUs() {
    Random random = new Random(13);
    for (int step = 0; step < 20_000; step++) {
      int opens = 1 + random.nextInt(16);
      if (hadoops + opens > limit) {
        assertThat(ours).isEmpty();
        hadoops = 100 + random.nextInt(600);
        share.recount();
      }
      share.noteRequest();
      hadoops += opens;
      for (int i = random.nextInt(20); i > 0; i--) {
        take(Use.values()[random.nextInt(3)]);
      }
      assertThat(hadoops + 2L * ours.size()).isLessThanOrEqualTo(limit);
    }
  }

  @Test
  void theRealTableAgreesWithTheJvm() {
    ProcessDescriptors table = new ProcessDescriptors();
    var jvm = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    assertThat(table.limit()).isEqualTo(jvm.getMaxFileDescriptorCount());
    await().until(() -> Math.abs(table.open() - jvm.getOpenFileDescriptorCount()) <= 1);
  }

  private void fill(Use use) {
    while (take(use)) {
      assertThat(ours).hasSizeLessThan(1000);
    }
  }

  private boolean take(Use use) {
    try {
      Lease lease = share.take(use, 2);
      ours.add(lease);
      lease.onRecall(() -> ours.remove(lease));
      return true;
    } catch (NoDescriptorException e) {
      return false;
    }
  }
}
