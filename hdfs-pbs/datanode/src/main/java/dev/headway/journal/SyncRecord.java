package dev.headway.journal;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A range of a replica that starts at a checksum chunk, with the checksums that Hadoop stored. */
final class SyncRecord {
  private static final byte DATA = 1;
  private static final byte TAIL = 2;
  private static final int FIXED_BYTES = 1 + Long.BYTES + 2 * Integer.BYTES;

  final ReplicaId replica;

  /** Whether it only guards a partial chunk that the block file has already. */
  final boolean isTail;

  final long offset;
  final byte[] data;
  final byte[] checksums;

  SyncRecord(ReplicaId replica, boolean isTail, long offset, byte[] data, byte[] checksums) {
    this.replica = replica;
    this.isTail = isTail;
    this.offset = offset;
    this.data = data;
    this.checksums = checksums;
  }

  /** Throws {@link IllegalArgumentException} for bytes that are no record. */
  static SyncRecord read(ByteBuffer from) {
    try {
      byte kind = from.get();
      ReplicaId replica = ReplicaId.read(from);
      long offset = from.getLong();
      int dataBytes = from.getInt();
      int checksumBytes = from.getInt();
      if ((kind != DATA && kind != TAIL)
          || dataBytes <= 0
          || checksumBytes < 0
          || offset < 0
          || offset > Long.MAX_VALUE - dataBytes
          || (long) dataBytes + checksumBytes > from.remaining()) {
        throw new IllegalArgumentException("a record has an impossible kind, offset or length");
      }
      byte[] data = new byte[dataBytes];
      byte[] checksums = new byte[checksumBytes];
      from.get(data).get(checksums);
      return new SyncRecord(replica, kind == TAIL, offset, data, checksums);
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a record is cut short", e);
    }
  }

  void write(ByteBuffer into) {
    into.put(isTail ? TAIL : DATA);
    replica.write(into);
    into.putLong(offset).putInt(data.length).putInt(checksums.length).put(data).put(checksums);
  }

  int bytes() {
    return FIXED_BYTES + replica.bytes() + data.length + checksums.length;
  }

  long end() {
    return offset + data.length;
  }

  /** The partial last chunk, or null if there is none or it has no checksum to be at odds with. */
  @Nullable SyncRecord tail(Chunks chunks) {
    int partial = data.length % chunks.dataBytes;
    if (partial == 0 || checksums.length == 0) {
      return null;
    }
    return new SyncRecord(
        replica, true, end() - partial, last(data, partial), last(checksums, chunks.checksumBytes));
  }

  private static byte[] last(byte[] bytes, int count) {
    return Arrays.copyOfRange(bytes, bytes.length - count, bytes.length);
  }
}
