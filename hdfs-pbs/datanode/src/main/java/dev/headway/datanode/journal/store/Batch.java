package dev.headway.datanode.journal.store;

import dev.headway.disk.DirectFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The header of one write to a log: a group of records, or padding.
 *
 * <p>A batch begins only when the one before it is durable. So only the last can be torn, and a bad
 * one before it is damage. Each names the oldest batch that is still needed, which spares a seek to
 * a fixed place for that.
 */
final class Batch {
  static final int BLOCK_BYTES = DirectFile.ALIGNMENT_BYTES;
  static final int HEADER_BYTES = 40;
  static final int MOST_BYTES = 2 << 20;

  private static final int MAGIC = 0x48574a42;
  private static final int CHECKED_BYTES = HEADER_BYTES - Integer.BYTES;
  private static final byte[] ZEROS = new byte[BLOCK_BYTES];

  final long number;
  final long oldestNeeded;
  final int recordBytes;
  final int recordsChecksum;

  /** Where it starts in the file. */
  final long offset;

  private Batch(ByteBuffer bytes, int at, long offset) {
    this.number = bytes.getLong(at + 12);
    this.oldestNeeded = bytes.getLong(at + 20);
    this.recordBytes = bytes.getInt(at + 28);
    this.recordsChecksum = bytes.getInt(at + 32);
    this.offset = offset;
  }

  /**
   * The header at this index, if there is one of this run. Clients never learn the run, so their
   * data cannot pass for a header.
   */
  static @Nullable Batch at(ByteBuffer bytes, int at, long run, long offset) {
    if (bytes.getInt(at) != MAGIC
        || bytes.getLong(at + 4) != run
        || bytes.getInt(at + CHECKED_BYTES) != checksum(bytes, at, CHECKED_BYTES)) {
      return null;
    }
    Batch batch = new Batch(bytes, at, offset);
    boolean possible =
        batch.oldestNeeded >= 0
            && batch.oldestNeeded <= batch.number
            && batch.recordBytes >= 0
            && batch.recordBytes <= MOST_BYTES;
    return possible ? batch : null;
  }

  /** The size of a batch with this many bytes of records. */
  static long bytesFor(long recordBytes) {
    return (HEADER_BYTES + recordBytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
  }

  /** Lays out a batch from the buffer's start, with zeros up to {@code bytes}. */
  static void write(
      ByteBuffer into,
      long run,
      long number,
      long oldestNeeded,
      List<SyncRecord> records,
      int bytes) {
    into.clear().position(HEADER_BYTES);
    records.forEach(record -> record.write(into));
    int recordBytes = into.position() - HEADER_BYTES;
    while (into.position() < bytes) {
      into.put(ZEROS, 0, Math.min(ZEROS.length, bytes - into.position()));
    }
    into.position(0);
    into.putInt(MAGIC).putLong(run).putLong(number).putLong(oldestNeeded).putInt(recordBytes);
    into.putInt(checksum(into, HEADER_BYTES, recordBytes));
    into.putInt(checksum(into, 0, CHECKED_BYTES));
  }

  static int checksum(ByteBuffer bytes, int at, int length) {
    ByteBuffer range = bytes.duplicate();
    range.clear().position(at).limit(at + length);
    CRC32 crc = new CRC32();
    crc.update(range);
    return (int) crc.getValue();
  }
}
