package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.util.DataChecksum;

/** Writes one replica's records into its files. It creates no file, and can be repeated. */
final class Repair {
  private final RandomAccessFile data;
  private final RandomAccessFile meta;
  private final DataChecksum checksum;
  private final Chunks chunks;
  private long finalLength = -1;

  private Repair(RandomAccessFile data, RandomAccessFile meta) throws IOException {
    this.data = data;
    this.meta = meta;
    this.checksum = BlockMetadataHeader.readHeader(meta).getChecksum();
    this.chunks = new Chunks(checksum);
  }

  /**
   * Returns how many records it wrote: none if the replica is gone, or has a newer stamp.
   *
   * @param gaps is told if the replica lacks synced bytes that no record has
   */
  static int of(
      Path volume, ReplicaId id, List<LogReader.Found> records, Media media, Consumer<String> gaps)
      throws IOException {
    ReplicaFiles files = ReplicaFiles.find(volume, id, media);
    if (files == null || Files.size(files.meta) < BlockMetadataHeader.getHeaderSize()) {
      return 0;
    }
    int written;
    boolean isWhole;
    try (RandomAccessFile data = new RandomAccessFile(files.block.toFile(), "rw");
        RandomAccessFile meta = new RandomAccessFile(files.meta.toFile(), "rw")) {
      Repair repair = new Repair(data, meta);
      written = repair.apply(records, gaps);
      isWhole = data.length() == repair.finalLength;
    }
    media.sync(files.block);
    media.sync(files.meta);
    if (isWhole) {
      files.finish(media);
    }
    return written;
  }

  private int apply(List<LogReader.Found> records, Consumer<String> gaps) throws IOException {
    records.sort(Comparator.comparingLong(found -> found.offset));
    SyncRecord furthest = null;
    int written = 0;
    for (LogReader.Found found : records) {
      if (found.offset > data.length() || chunks.metaOffset(found.offset) > meta.length()) {
        if (!found.isTail) {
          gaps.accept(
              found.replica
                  + " ends before its record for byte "
                  + found.offset
                  + ", so it is a new copy, or a drive has lost synced data");
          break;
        }
        continue;
      }
      SyncRecord record = found.read();
      write(record);
      written++;
      finalLength = record.isFinal ? record.end() : finalLength;
      furthest = furthest == null || record.end() > furthest.end() ? record : furthest;
    }
    SyncRecord tail = furthest == null ? null : furthest.tail(chunks);
    if (tail != null && tail.checksums.length > 0) {
      mend(tail);
    }
    return written;
  }

  /** Leaves out the checksum of a partial chunk: the file may have that of a longer one. */
  private void write(SyncRecord record) throws IOException {
    if (record.offset != chunks.start(record.offset)
        || record.checksums.length != chunks.checksumBytesFor(record.data.length)) {
      throw new IOException("its records do not fit the checksums of its .meta file");
    }
    data.seek(record.offset);
    data.write(record.data);
    meta.seek(chunks.metaOffset(record.offset));
    meta.write(record.checksums, 0, record.data.length / chunks.dataBytes * chunks.checksumBytes);
  }

  /**
   * Makes the last synced chunk agree with its checksum. If it does not, what follows was never
   * synced, and is cut off.
   */
  private void mend(SyncRecord tail) throws IOException {
    long metaOffset = chunks.metaOffset(tail.offset);
    byte[] chunk = read(data, tail.offset, chunks.dataBytes);
    int length = lengthMatching(read(meta, metaOffset, chunks.checksumBytes), chunk);
    if (length == chunks.dataBytes) {
      return;
    }
    if (length < tail.data.length) {
      length = tail.data.length;
      meta.seek(metaOffset);
      meta.write(tail.checksums);
    }
    data.setLength(tail.offset + length);
    meta.setLength(metaOffset + chunks.checksumBytes);
  }

  /** The longest start of the chunk that has this checksum, or 0. */
  private int lengthMatching(byte[] stored, byte[] chunk) {
    int longest = 0;
    checksum.reset();
    for (int i = 0; i < chunk.length && stored.length == chunks.checksumBytes; i++) {
      checksum.update(chunk[i]);
      longest = checksum.compare(stored, 0) ? i + 1 : longest;
    }
    return longest;
  }

  private static byte[] read(RandomAccessFile file, long offset, int most) throws IOException {
    byte[] bytes = new byte[(int) Math.max(0, Math.min(most, file.length() - offset))];
    file.seek(offset);
    file.readFully(bytes);
    return bytes;
  }
}
