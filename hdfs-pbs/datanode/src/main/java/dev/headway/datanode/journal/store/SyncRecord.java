package dev.headway.datanode.journal.store;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A range of a replica that starts at a checksum chunk, with the checksums that Hadoop stored. */
final class SyncRecord {
  private static final int TAIL = 1;
  private static final int FINAL = 2;
  private static final int FIXED_BYTES = 1 + Long.BYTES + 2 * Integer.BYTES;

  final ReplicaId replica;

  /** Whether it only guards a partial chunk that the block file has already. */
  final boolean isTail;

  /** Whether the replica ends with it, and belongs among the finalized ones. It may be empty. */
  final boolean isFinal;

  final long offset;
  final byte[] data;
  final byte[] checksums;

  SyncRecord(ReplicaId replica, boolean isTail, long offset, byte[] data, byte[] checksums) {
    this(replica, isTail ? TAIL : 0, offset, data, checksums);
  }

  private SyncRecord(ReplicaId replica, int flags, long offset, byte[] data, byte[] checksums) {
    this.replica = replica;
    this.isTail = (flags & TAIL) != 0;
    this.isFinal = (flags & FINAL) != 0;
    this.offset = offset;
    this.data = data;
    this.checksums = checksums;
  }

  /** Throws {@link IllegalArgumentException} for bytes that are no record. */
  static SyncRecord read(ByteBuffer from) {
    try {
      int flags = from.get();
      ReplicaId replica = ReplicaId.read(from);
      long offset = from.getLong();
      int dataBytes = from.getInt();
      int checksumBytes = from.getInt();
      if ((flags & ~(TAIL | FINAL)) != 0
          || dataBytes < ((flags & FINAL) != 0 ? 0 : 1)
          || checksumBytes < 0
          || offset < 0
          || offset > Long.MAX_VALUE - dataBytes
          || (long) dataBytes + checksumBytes > from.remaining()) {
        throw new IllegalArgumentException("a record has impossible flags, offset or length");
      }
      byte[] data = new byte[dataBytes];
      byte[] checksums = new byte[checksumBytes];
      from.get(data).get(checksums);
      return new SyncRecord(replica, flags, offset, data, checksums);
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a record is cut short", e);
    }
  }

  void write(ByteBuffer into) {
    into.put((byte) flags());
    replica.write(into);
    into.putLong(offset).putInt(data.length).putInt(checksums.length).put(data).put(checksums);
  }

  int bytes() {
    return FIXED_BYTES + replica.bytes() + data.length + checksums.length;
  }

  long end() {
    return offset + data.length;
  }

  SyncRecord asFinal() {
    return new SyncRecord(replica, flags() | FINAL, offset, data, checksums);
  }

  /** What has to outlast a clean-up: the partial last chunk, and that it is final. Or null. */
  @Nullable SyncRecord tail(Chunks chunks) {
    int partial = data.length % chunks.dataBytes;
    // With no checksum, a chunk has nothing to be at odds with.
    if (!isFinal && (partial == 0 || checksums.length == 0)) {
      return null;
    }
    byte[] checksum = last(checksums, partial == 0 ? 0 : chunks.checksumBytes);
    return new SyncRecord(replica, flags() | TAIL, end() - partial, last(data, partial), checksum);
  }

  private int flags() {
    return (isTail ? TAIL : 0) | (isFinal ? FINAL : 0);
  }

  private static byte[] last(byte[] bytes, int count) {
    return Arrays.copyOfRange(bytes, bytes.length - count, bytes.length);
  }
}
