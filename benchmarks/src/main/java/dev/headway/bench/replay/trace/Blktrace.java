package dev.headway.bench.replay.trace;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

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

  private Blktrace() {}

  /** The byte order of a file that starts so, or null if blktrace did not write it. */
  static @Nullable ByteOrder order(byte[] start) {
    for (ByteOrder order : new ByteOrder[] {ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN}) {
      if (start.length >= 4 && (ByteBuffer.wrap(start).order(order).getInt() & ~0xff) == MAGIC) {
        return order;
      }
    }
    return null;
  }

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
              "the file ends inside it: keep the whole records with head -c " + position);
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
          "it is of version " + (magic & 0xff) + ", not " + VERSION + ": give blkparse's text");
    }
  }

  private static void add(ByteBuffer record, Recording recording) throws IOException {
    int action = record.getInt(ACTION);
    Stage stage = Stage.ofAction(action & 0xff);
    if (stage == null || (action & NOTIFY) != 0) {
      return;
    }
    int device = record.getInt(DEVICE);
    long sector = record.getLong(SECTOR);
    boolean overflows = sector < 0 || sector > Long.MAX_VALUE / Numbers.SECTOR_BYTES;
    recording.add(
        new Event(
            stage,
            BigDecimal.valueOf(record.getLong(TIME)),
            (device >>> MINOR_BITS) + "," + (device & ((1 << MINOR_BITS) - 1)),
            Integer.toUnsignedString(record.getInt(PID)),
            operation(action),
            overflows ? Long.MAX_VALUE : sector * Numbers.SECTOR_BYTES,
            Integer.toUnsignedLong(record.getInt(BYTES))));
  }

  private static Operation operation(int action) {
    if ((action & (PASSTHROUGH | DISCARD)) != 0) {
      return Operation.OTHER;
    }
    if ((action & WRITE) == 0) {
      return Operation.READ;
    }
    return (action & SYNC) == 0 ? Operation.WRITE : Operation.SYNC_WRITE;
  }
}
