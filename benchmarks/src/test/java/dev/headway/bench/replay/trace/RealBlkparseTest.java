package dev.headway.bench.replay.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the blkparse program over a binary trace with every kind of event, and reads its text. */
class RealBlkparseTest {
  private static final Path BLKPARSE = Path.of("/usr/bin/blkparse");

  // The kernel's numbers for actions, and for categories in the upper half.
  private static final int QUEUE = 1;
  private static final int LAST_ACTION = 17;
  private static final int WRITE = 1 << 17;
  private static final int FLUSH = 1 << 18;
  private static final int SYNC = 1 << 19;
  private static final int QUEUEING = 1 << 20;
  private static final int PASSTHROUGH = 1 << 25;
  private static final int NOTIFY = 1 << 26;
  private static final int DISCARD = 1 << 29;
  private static final int MESSAGE = NOTIFY | 2;

  @TempDir Path folder;

  private final ByteArrayOutputStream records = new ByteArrayOutputStream();
  private int cpu;
  private int sequence;
  private long nanos = 5_000_000_000L;

  @ParameterizedTest
  @ValueSource(strings = {"", "-q", "-t", "-s", "-s -h -t -v", "-a queue", "-d dump.bin"})
  void itsTextHoldsTheSameRequestsAsTheBinaryFiles(String options) throws IOException {
    assumeTrue(Files.isExecutable(BLKPARSE), "needs the package blktrace");
    writeBinaryFiles();
    ProcessBuilder blkparse =
        new ProcessBuilder((BLKPARSE + " -i sdb " + options).split(" ")).directory(folder.toFile());
    // Its warnings are in the text as well, each on a line of its own, as on a terminal.
    blkparse.command().addAll(0, List.of("stdbuf", "-oL"));
    Path text = folder.resolve("text");
    blkparse.redirectErrorStream(true).redirectOutput(text.toFile());
    assertThat(blkparse.start().onExit().join().exitValue()).isZero();

    assertThat(text).content().contains("1266874889.", "[C2 [x] (a) + 1]");
    try (Trace parsed = Trace.read(List.of(text), null, Units.UNNAMED);
        Trace binary = Trace.read(List.of(folder.resolve("sdb")), null, Units.UNNAMED)) {
      assertThat(TraceTest.requests(parsed)).hasSize(5).isEqualTo(TraceTest.requests(binary));
      assertThat(parsed.bytes()).isEqualTo(24_576);
      assertThat(parsed.leftOut()).isEqualTo(3);
      assertThat(parsed.notes()).singleElement().asString().contains("just before 0");
    }
  }

  private void writeBinaryFiles() throws IOException {
    add(NOTIFY, 7, 0, 0, name("DataXceiver for"));
    add(NOTIFY, 8, 0, 0, name("C2 [x] (a) + 1"));
    add(NOTIFY, 9, 0, 0, name(""));
    // Remaps, merges, plugs, splits, a driver's data and the rest, besides the replayed stages.
    for (int action = QUEUE; action <= LAST_ACTION; action++) {
      int kind = action | QUEUEING;
      add(kind, 7, 2048, 4096, new byte[16]);
      add(kind | WRITE | SYNC, 8, 64, 8192, new byte[16]);
      add(kind | WRITE | FLUSH | SYNC, 8, -1, 0, new byte[16]);
      add(kind | WRITE | DISCARD, 9, 4096, 1 << 30, new byte[16]);
      add(kind | PASSTHROUGH, 10, 0, 36, new byte[] {0x12, 0, 0, 0, 0x24, 0});
    }
    add(MESSAGE, 0, 0, 0, "bfq7S insert_request".getBytes(US_ASCII));
    Files.write(folder.resolve("sdb.blktrace.0"), records.toByteArray());

    records.reset();
    cpu = 1;
    sequence = 0;
    for (long stepNanos : new long[] {0, -20_000_000, 1_000_000_000}) {
      nanos += stepNanos;
      add(QUEUE | QUEUEING | WRITE, 9, 800 + 100 * sequence, 4096, new byte[0]);
    }
    Files.write(folder.resolve("sdb.blktrace.1"), records.toByteArray());
  }

  private static byte[] name(String name) {
    return Arrays.copyOf(name.getBytes(US_ASCII), 16);
  }

  private void add(int action, int pid, long sector, int bytes, byte[] payload) {
    nanos += 1000;
    ByteBuffer record = ByteBuffer.allocate(48 + payload.length).order(ByteOrder.nativeOrder());
    record.putInt(0x65617407).putInt((action & NOTIFY) == 0 ? ++sequence : 0).putLong(nanos);
    record.putLong(sector).putInt(bytes).putInt(action).putInt(pid).putInt(8 << 20 | 16);
    record.putInt(cpu).putShort((short) 0).putShort((short) payload.length).put(payload);
    records.writeBytes(record.array());
  }
}
