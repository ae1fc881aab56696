package dev.headway.datanode.journal.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the records of an undrained log that are still needed. */
final class LogReader implements Closeable {
  /**
   * Where a record is. Its bytes are read again when they are needed: a log may outsize the heap.
   */
  final class Found {
    final ReplicaId replica;
    final long offset;
    final boolean isTail;
    private final long position;
    private final int bytes;

    private Found(SyncRecord record, long position) {
      this.replica = record.replica;
      this.offset = record.offset;
      this.isTail = record.isTail;
      this.position = position;
      this.bytes = record.bytes();
    }

    Path log() {
      return path;
    }

    SyncRecord read() throws IOException {
      return SyncRecord.read(readAt(position, bytes));
    }
  }

  private final Path path;
  private final LogHeader header;
  private final RandomAccessFile file;

  LogReader(Path path, LogHeader header) throws IOException {
    this.path = path;
    this.header = header;
    this.file = new RandomAccessFile(path.toFile(), "r");
  }

  /** Gives every sound record to {@code records}, and says what is wrong with the rest. */
  void scan(Consumer<Found> records, Consumer<String> damage, Consumer<String> notes)
      throws IOException {
    if (file.length() != header.fileBytes) {
      damage.accept(
          path + " is damaged: it has " + file.length() + " bytes, not " + header.fileBytes);
    }
    NavigableMap<Long, Batch> batches = findBatches();
    if (batches.isEmpty()) {
      return;
    }
    Batch last = batches.lastEntry().getValue();
    long expected = last.oldestNeeded;
    for (Batch batch : batches.tailMap(expected).values()) {
      if (batch.number > expected) {
        String which =
            batch.number - expected == 1
                ? "batch " + expected + " is"
                : "batches " + expected + " to " + (batch.number - 1) + " are";
        damage.accept(path + " is damaged: " + which + " missing before byte " + batch.offset);
      }
      expected = batch.number + 1;
      String where = "batch " + batch.number + " at byte " + batch.offset;
      ByteBuffer bytes = recordsOf(batch);
      if (bytes == null && batch == last) {
        notes.accept(path + " ends in a torn write, " + where + ", which was never acknowledged");
      } else if (bytes == null) {
        damage.accept(path + " is damaged: " + where + " fails its checksum, and others follow it");
      } else {
        try {
          parse(batch, bytes).forEach(records);
        } catch (IllegalArgumentException e) {
          damage.accept(path + " is damaged: in " + where + ", " + e.getMessage());
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Looks at every block, so that damage cannot hide the batches behind it. */
  private NavigableMap<Long, Batch> findBatches() throws IOException {
    NavigableMap<Long, Batch> batches = new TreeMap<>();
    long end = Math.min(file.length(), header.fileBytes) / Batch.BLOCK_BYTES * Batch.BLOCK_BYTES;
    for (long from = Batch.BLOCK_BYTES; from < end; from += Batch.MOST_BYTES) {
      ByteBuffer piece = readAt(from, (int) Math.min(Batch.MOST_BYTES, end - from));
      for (int at = 0; at < piece.limit(); at += Batch.BLOCK_BYTES) {
        Batch batch = Batch.at(piece, at, header.run, from + at);
        if (batch != null) {
          batches.put(batch.number, batch);
        }
      }
    }
    return batches;
  }

  private @Nullable ByteBuffer recordsOf(Batch batch) throws IOException {
    long start = batch.offset + Batch.HEADER_BYTES;
    if (start + batch.recordBytes > file.length()) {
      return null;
    }
    ByteBuffer bytes = readAt(start, batch.recordBytes);
    return Batch.checksum(bytes, 0, batch.recordBytes) == batch.recordsChecksum ? bytes : null;
  }

  private List<Found> parse(Batch batch, ByteBuffer bytes) {
    List<Found> found = new ArrayList<>();
    while (bytes.hasRemaining()) {
      long position = batch.offset + Batch.HEADER_BYTES + bytes.position();
      found.add(new Found(SyncRecord.read(bytes), position));
    }
    return found;
  }

  private ByteBuffer readAt(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(position);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes);
  }
}
