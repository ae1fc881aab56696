package dev.headway.datanode.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.descriptors.DescriptorShare;
import dev.headway.datanode.descriptors.ProcessDescriptors;
import dev.headway.datanode.disk.BlockFiles;
import dev.headway.datanode.disk.TestBlock;
import dev.headway.disk.FailedCommandException;
import dev.headway.disk.OpenFile;
import dev.headway.profile.CommandFailures;
import dev.headway.profile.OwnTrials;
import dev.headway.status.Counter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hdfs.server.datanode.FinalizedReplica;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the DataNode does when a drive misbehaves. The device here is a fake that injects faults.
 */
class RawReadsTest {
  private static final int OFFSET = 8192;
  private static final long ID = 1;

  private final Counters counters = new Counters();
  private final FaultyDevice device = new FaultyDevice();
  private long nowNanos;
  private final List<Runnable> background = new ArrayList<>();
  private final CommandFailures failures = new CommandFailures(() -> nowNanos);
  private final RawReads raw = volumeOnTheDisk(device);
  private TestBlock block;

  @BeforeEach
  void writeBlock(@TempDir Path folder) throws IOException {
    TestBlock written = TestBlock.write(folder, 100_001);
    Path data = Files.move(written.data(), folder.resolve("blk_" + ID));
    block = new TestBlock(data, written.meta(), written.bytes());
  }

  @Test
  void bytesThatMatchTheirChecksumsAreSent() throws IOException {
    assertThat(readRaw()).isEqualTo(Arrays.copyOfRange(block.bytes(), OFFSET, 100_001));
    assertThat(counters.get(Counter.SGIO_READS)).isOne();
  }

  @Test
  void wrongBytesAreNeverSentAndEndThePath() throws IOException {
    device.flipsABit = true;
    assertThat(readRaw()).isNull();
    assertThat(device.closed).isTrue();
    assertThat(raw.takes(ID, 0, 100, false)).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void aReplicaThatIsReallyCorruptIsLeftToHadoopAndKeepsThePath() throws IOException {
    block.bytes()[OFFSET] ^= 1;
    Files.write(block.data(), block.bytes());
    assertThat(readRaw()).isNull();
    assertThat(raw.takes(ID, 0, 100, false)).isTrue();
  }

  @Test
  void aDriveThatIsAlwaysWrongIsCaughtByItsFirstReadWithoutChecksums() throws IOException {
    device.flipsABit = true;
    assertThat(readUnchecked(0)).isTrue();
    assertThat(device.closed).as("before the background has run").isFalse();
    runBackground();
    assertThat(raw.givenUp()).get().asString().contains("other bytes");
    assertThat(readUnchecked(4096)).isFalse();
  }

  @Test
  void laterReadsAreSampledAtABoundedRate() throws IOException {
    for (int i = 0; i < 100; i++) {
      readUnchecked(i * 512);
    }
    runBackground();
    assertThat(counters.get(Counter.SGIO_SAMPLES)).isEqualTo(RawSamples.BURST);
    assertThat(raw.givenUp()).isEmpty();

    device.flipsABit = true;
    nowNanos += RawSamples.SAMPLE_NANOS;
    readUnchecked(60_000);
    readUnchecked(70_000);
    assertThat(background).hasSize(1);
    runBackground();
    assertThat(raw.givenUp()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneWrongAnswerIsCaughtWhenItsClientAsksAgain(boolean hasTurns) throws IOException {
    for (int i = 0; i < RawSamples.BURST; i++) {
      readUnchecked(i * 512);
    }
    device.flipsABit = true;
    readUnchecked(OFFSET);
    device.flipsABit = false;
    raw.takes(ID, OFFSET + 4096, 100, hasTurns);
    runBackground();
    assertThat(raw.givenUp()).isEmpty();

    raw.takes(ID, OFFSET + 33, 100, hasTurns);
    runBackground();
    assertThat(raw.givenUp()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "truncated", "rewritten", "replaced"})
  void aBlockThatChangesBeforeItsSampleRaisesNoAlarm(String change) throws IOException {
    Files.setLastModifiedTime(block.data(), FileTime.fromMillis(1000));
    readUnchecked(OFFSET);
    if (change.equals("deleted") || change.equals("replaced")) {
      Files.delete(block.data());
    }
    if (!change.equals("deleted")) {
      Files.write(block.data(), new byte[change.equals("truncated") ? 100 : 100_001]);
    }
    runBackground();
    assertThat(raw.givenUp()).isEmpty();
    assertThat(counters.get(Counter.FAULTS) + counters.get(Counter.SGIO_SAMPLES)).isZero();
  }

  @Test
  void oneFailedCommandRestsEveryVolumeOfTheDiskForAWhile() throws IOException {
    RawReads neighbour = volumeOnTheDisk(new FaultyDevice());
    device.fails = true;
    assertThat(readRaw()).isNull();
    device.fails = false;

    nowNanos += TimeUnit.MINUTES.toNanos(10);
    assertThat(readRaw()).isNull();
    assertThat(neighbour.takes(ID, 0, 100, false)).isFalse();
    assertThat(neighbour.givenUp()).get().asString().contains("failed a raw command");

    nowNanos += TimeUnit.MINUTES.toNanos(1);
    assertThat(neighbour.takes(ID, 0, 100, false)).isTrue();
    assertThat(readRaw()).isNotNull();
    assertThat(raw.givenUp()).isEmpty();
  }

  @Test
  void scatteredTimeOutsNeverMakeTwoInTenMinutesOrFourInADay() throws IOException {
    Random random = new Random(8);
    List<Long> failedAtNanos = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      nowNanos += TimeUnit.SECONDS.toNanos(random.nextInt(200));
      device.fails = i % 2 == 0 && random.nextBoolean();
      readRaw();
      if (counters.get(Counter.FAULTS) > failedAtNanos.size()) {
        failedAtNanos.add(nowNanos);
      }
    }
    assertThat(failedAtNanos).hasSizeGreaterThan(6);
    for (int i = 3; i < failedAtNanos.size(); i++) {
      long at = failedAtNanos.get(i);
      assertThat(at - failedAtNanos.get(i - 1)).isGreaterThan(TimeUnit.MINUTES.toNanos(10));
      assertThat(at - failedAtNanos.get(i - 3)).isGreaterThanOrEqualTo(TimeUnit.DAYS.toNanos(1));
    }
  }

  @Test
  void commandsThatFailTogetherMakeOneRestAfterWhichOneGoesFirst() {
    for (int i = 0; i < CommandFailures.MOST_AT_ONCE; i++) {
      assertThat(failures.begin()).isTrue();
    }
    assertThat(failures.begin()).isFalse();
    for (int i = 1; i < CommandFailures.MOST_AT_ONCE; i++) {
      failures.failed();
      failures.end();
    }
    failures.succeeded();
    failures.end();

    nowNanos += CommandFailures.REST_NANOS;
    assertThat(failures.begin()).isTrue();
    assertThat(failures.begin()).isFalse();
    failures.succeeded();
    assertThat(failures.begin()).isTrue();
  }

  @Test
  void aVolumeOnADiskThatRestsIsNotProbed() {
    failures.failed();
    OwnTrials trials = new OwnTrials(block.data().getParent(), block.meta(), failures);
    assertThatIOException()
        .isThrownBy(() -> trials.tryRaw(true))
        .withMessageContaining("failed a raw command");
  }

  @Test
  void aRangeThatComesAgainOrIsLongGoesThroughThePageCache() {
    assertThat(raw.takes(7, 4096, 100, true)).isTrue();
    assertThat(raw.takes(8, 4096, 100, true)).isTrue();
    assertThat(raw.takes(7, 4096, 100, true)).isFalse();
    assertThat(raw.takes(9, 0, RawReads.MOST_BYTES + 1, true)).isFalse();
  }

  private RawReads volumeOnTheDisk(RawReads.Device reader) {
    DescriptorShare descriptors =
        new DescriptorShare(new ProcessDescriptors(), counters, System::nanoTime);
    descriptors.recount();
    RawSamples samples =
        new RawSamples(() -> null, descriptors, counters, background::add, () -> nowNanos);
    return new RawReads(reader, "/data", failures, samples, counters);
  }

  private void runBackground() {
    background.forEach(Runnable::run);
    background.clear();
  }

  /** The raw bytes, or null if Hadoop was left to read them itself. */
  private byte[] readRaw() throws IOException {
    return read(block.meta(), OFFSET);
  }

  /** Reads as HBase does, and says whether it went raw. */
  private boolean readUnchecked(long offset) throws IOException {
    return read(null, offset) != null;
  }

  private byte[] read(Path meta, long offset) throws IOException {
    int length = block.bytes().length;
    var replica = new FinalizedReplica(ID, length, 1, null, block.data().getParent().toFile());
    try (BlockFiles files = BlockFiles.open(block.data(), meta, TestBlock.SIZES);
        InputStream in = new FileInputStream(block.data().toFile())) {
      InputStream source = raw.read(in, replica, files, offset, length, TestBlock.checksum());
      return source == in ? null : source.readAllBytes();
    }
  }

  private static final class FaultyDevice implements RawReads.Device {
    private boolean flipsABit;
    private boolean fails;
    private boolean closed;

    @Override
    public int read(OpenFile file, long offset, byte[] into) throws IOException {
      if (fails) {
        throw new FailedCommandException("the command timed out");
      }
      file.readFully(offset, into, 0, into.length);
      into[into.length - 1] ^= flipsABit ? 1 : 0;
      return 1;
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
