package dev.headway.datanode.read;

import dev.headway.disk.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.CRC32;

/** What a raw read gave, in few enough bytes to keep for a later comparison with its file. */
final class RawRange {
  /** A block file, as it was just before a raw read. */
  static final class Source {
    final long blockId;
    final Path path;
    private final long sizeBytes;
    private final long modifiedNanos;

    Source(long blockId, Path path, OpenFile file) throws IOException {
      this.blockId = blockId;
      this.path = path;
      this.sizeBytes = file.sizeBytes();
      this.modifiedNanos = file.modifiedNanos();
    }

    private boolean isStill(OpenFile file) throws IOException {
      return file.sizeBytes() == sizeBytes && file.modifiedNanos() == modifiedNanos;
    }
  }

  /** How a comparison ends. */
  enum Verdict {
    SAME,
    DIFFERENT,
    /** The file has changed since the raw read, so a difference would prove nothing. */
    TOO_LATE
  }

  final Source source;
  final long offset;
  final int length;
  private final long crc;

  RawRange(Source source, long offset, byte[] bytes) {
    this.source = source;
    this.offset = offset;
    this.length = bytes.length;
    this.crc = crcOf(bytes);
  }

  /** Reads the range the ordinary way. */
  Verdict compareWith(OpenFile file) throws IOException {
    byte[] ordinary = new byte[length];
    try {
      file.readFully(offset, ordinary, 0, length);
    } catch (EOFException truncated) {
      return Verdict.TOO_LATE;
    }
    // After the read: a write sets the time before its bytes, and a truncation the size.
    if (!source.isStill(file)) {
      return Verdict.TOO_LATE;
    }
    return crcOf(ordinary) == crc ? Verdict.SAME : Verdict.DIFFERENT;
  }

  private static long crcOf(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, bytes.length);
    return crc.getValue();
  }
}
