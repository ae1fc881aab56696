package dev.headway.datanode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.disk.OpenFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the DataNode does when a drive misbehaves. The device here is a fake that injects faults.
 */
class RawReadsTest {
  private static final int OFFSET = 8192;

  private final Counters counters = new Counters();
  private final FaultyDevice device = new FaultyDevice();
  private final RawReads raw = new RawReads(device, "/data", counters);
  private TestBlock block;

  @BeforeEach
  void writeBlock(@TempDir Path folder) throws IOException {
    block = TestBlock.write(folder, 100_001);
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
    assertThat(raw.canRead(100)).isFalse();
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  @Test
  void aReplicaThatIsReallyCorruptIsLeftToHadoopAndKeepsThePath() throws IOException {
    block.bytes()[OFFSET] ^= 1;
    Files.write(block.data(), block.bytes());
    assertThat(readRaw()).isNull();
    assertThat(raw.canRead(100)).isTrue();
  }

  @Test
  void threeFailedCommandsInARowEndThePath() throws IOException {
    for (boolean fails : new boolean[] {true, true, false, true, true}) {
      device.fails = fails;
      assertThat(readRaw() == null).isEqualTo(fails);
    }
    assertThat(device.closed).isFalse();
    assertThat(readRaw()).isNull();
    assertThat(device.closed).isTrue();
  }

  @Test
  void aRangeThatComesAgainOrIsLongGoesThroughThePageCache() {
    assertThat(raw.comesAgain(7, 4096)).isFalse();
    assertThat(raw.comesAgain(8, 4096)).isFalse();
    assertThat(raw.comesAgain(7, 4096)).isTrue();
    assertThat(raw.canRead(RawReads.MOST_BYTES + 1)).isFalse();
  }

  /** The raw bytes, or null if Hadoop was left to read them itself. */
  private byte[] readRaw() throws IOException {
    try (BlockFiles files = block.open();
        InputStream in = new FileInputStream(block.data().toFile())) {
      InputStream source = raw.read(in, files, OFFSET, block.bytes().length, TestBlock.checksum());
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
        throw new IOException("the command timed out");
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
