package dev.headway.datanode.journal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** One version of one block on one volume. */
public final class ReplicaId {
  private static final int MOST_NAME_BYTES = 255;

  final String storageId;
  final String poolId;
  final long blockId;
  final long generationStamp;
  private final byte[] encoded;

  /** Refuses a pool that could not be a folder's name. */
  public ReplicaId(String storageId, String poolId, long blockId, long generationStamp) {
    byte[] storage = storageId.getBytes(UTF_8);
    byte[] pool = poolId.getBytes(UTF_8);
    if (storage.length > MOST_NAME_BYTES
        || pool.length > MOST_NAME_BYTES
        || !poolId.matches("[^/.\\x00][^/\\x00]*")) {
      throw new IllegalArgumentException("no such volume or block pool can exist");
    }
    this.storageId = storageId;
    this.poolId = poolId;
    this.blockId = blockId;
    this.generationStamp = generationStamp;
    ByteBuffer bytes = ByteBuffer.allocate(2 + storage.length + pool.length + 2 * Long.BYTES);
    bytes.put((byte) storage.length).put(storage).put((byte) pool.length).put(pool);
    this.encoded = bytes.putLong(blockId).putLong(generationStamp).array();
  }

  /** A replica that is known by a file's name, which tells no storage ID. */
  static Optional<ReplicaId> parse(String poolId, String blockId, String generationStamp) {
    try {
      return Optional.of(
          new ReplicaId("", poolId, Long.parseLong(blockId), Long.parseLong(generationStamp)));
    } catch (IllegalArgumentException noReplica) {
      return Optional.empty();
    }
  }

  /** This replica as {@link #parse} would give it. */
  ReplicaId onAnyVolume() {
    return new ReplicaId("", poolId, blockId, generationStamp);
  }

  static ReplicaId read(ByteBuffer from) {
    return new ReplicaId(readName(from), readName(from), from.getLong(), from.getLong());
  }

  /** Names the block, whatever its version and volume. */
  static String block(String poolId, long blockId) {
    return poolId + ":blk_" + blockId;
  }

  String block() {
    return block(poolId, blockId);
  }

  int bytes() {
    return encoded.length;
  }

  void write(ByteBuffer into) {
    into.put(encoded);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ReplicaId && Arrays.equals(encoded, ((ReplicaId) other).encoded);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(encoded);
  }

  @Override
  public String toString() {
    return block() + "_" + generationStamp;
  }

  private static String readName(ByteBuffer from) {
    byte[] name = new byte[Byte.toUnsignedInt(from.get())];
    from.get(name);
    return new String(name, UTF_8);
  }
}
