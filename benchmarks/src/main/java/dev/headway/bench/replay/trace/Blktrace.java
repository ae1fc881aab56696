package dev.headway.bench.replay.trace;

import static org.apache.hadoop.thirdparty.com.google.common.math.LongMath.saturatedMultiply;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** blktrace's binary files: the kernel's {@code struct blk_io_trace}, in either byte order. */
final class Blktrace {
  private static final int MAGIC = 0x65617400;
  private static final int VERSION = 7;
  private static final int RECORD_BYTES = 48;

  private static final int TIME = 8;
  private static final int SECTOR = 16;
  private static final int BYTES = 24;
  private static final int ACTION = 28;
  private static final int PID = 32;
  private static final int DEVICE = 36;
  private static final int PAYLOAD_LENGTH = 46;

  // The action's upper half holds these categories.
  private static final int WRITE = 1 << 17;
  private static final int SYNC = 1 << 19;
  private static final int PASSTHROUGH = 1 << 25;
  private static final int NOTIFY = 1 << 26;
  private static final int DISCARD = 1 << 29;

  private static final int MINOR_BITS = 20;

  /** By the kernel's numbers for actions. */
  private static final Map<Integer, Stage> STAGES =
      Map.of(1, Stage.Q, 12, Stage.I, 7, Stage.D, 8, Stage.C);

  private Blktrace() {}

  static void read(InputStream in, ByteOrder order, Recording recording) throws IOException {
    recording.format("binary blktrace", false);
    ByteBuffer record = ByteBuffer.allocate(RECORD_BYTES).order(order);
    long position = 0;
    for (long number = 1; ; number++) {
      int length = in.readNBytes(record.array(), 0, RECORD_BYTES);
      if (length == 0) {
        return;
      }
      try {
        if (length == RECORD_BYTES) {
          checkMagic(record.getInt(0));
        }
        int payload = Short.toUnsignedInt(record.getShort(PAYLOAD_LENGTH));
        if (length < RECORD_BYTES || (payload > 0 && in.readNBytes(payload).length < payload)) {
          throw new UnreadableException(
              "the file ends inside it: keep the whole records with head -c %d", position);
        }
        add(record, recording);
        position += RECORD_BYTES + payload;
      } catch (UnreadableException e) {
        throw e.at("record " + number + ", at byte " + position);
      }
    }
  }

  private static void checkMagic(int magic) {
    if ((magic & ~0xff) != MAGIC) {
      throw new UnreadableException("it lacks blktrace's magic number: the file is damaged");
    }
    if ((magic & 0xff) != VERSION) {
      throw new UnreadableException(
          "it is of version %d, not %d: give blkparse's text", magic & 0xff, VERSION);
    }
  }

  private static void add(ByteBuffer record, Recording recording) {
    int action = record.getInt(ACTION);
    Stage stage = STAGES.get(action & 0xff);
    if (stage == null || (action & NOTIFY) != 0) {
      return;
    }
    int number = record.getInt(DEVICE);
    String device = (number >>> MINOR_BITS) + "," + (number & ((1 << MINOR_BITS) - 1));
    long length = Integer.toUnsignedLong(record.getInt(BYTES));
    if ((action & (PASSTHROUGH | DISCARD)) != 0 || length == 0) {
      recording.leaveOut(stage, device);
      return;
    }
    Operation write = (action & SYNC) == 0 ? Operation.WRITE : Operation.SYNC_WRITE;
    Operation operation = (action & WRITE) == 0 ? Operation.READ : write;
    long sector = record.getLong(SECTOR);
    long offset = sector < 0 ? Long.MAX_VALUE : saturatedMultiply(sector, Unit.SECTORS.factor);
    BigDecimal nanos = BigDecimal.valueOf(record.getLong(TIME));
    recording.add(stage, device, "" + record.getInt(PID), operation, nanos, offset, length);
  }
}
