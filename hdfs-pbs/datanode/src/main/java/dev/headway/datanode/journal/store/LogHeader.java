package dev.headway.datanode.journal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** The start of a log file. It fits one sector, so a drive writes all of it or none. */
final class LogHeader {
  static final int FORMAT = 1;

  private static final byte[] MAGIC = "HWJOURNL".getBytes(US_ASCII);
  private static final int CHECKED_BYTES = 32;

  /** Random for a new log, and one more each time it is opened, which voids what it held. */
  final long run;

  final long fileBytes;
  final boolean drained;

  LogHeader(long run, long fileBytes, boolean drained) {
    this.run = run;
    this.fileBytes = fileBytes;
    this.drained = drained;
  }

  static LogHeader read(Path log) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
      byte[] bytes = new byte[CHECKED_BYTES + Integer.BYTES];
      if (file.length() >= bytes.length) {
        file.readFully(bytes);
      }
      if (!Arrays.equals(Arrays.copyOf(bytes, MAGIC.length), MAGIC)) {
        throw new IOException(log + " is damaged: it does not start as a log does");
      }
      ByteBuffer header = ByteBuffer.wrap(bytes);
      if (header.getInt(8) != FORMAT) {
        throw new UnknownFormatException(log, Integer.toUnsignedString(header.getInt(8)), FORMAT);
      }
      if (header.getInt(CHECKED_BYTES) != Batch.checksum(header, 0, CHECKED_BYTES)) {
        throw new IOException(log + " is damaged: its header fails its checksum");
      }
      return new LogHeader(header.getLong(16), header.getLong(24), header.getInt(12) == 0);
    }
  }

  /** Whether this log has had that run before. Only a log that is drained gets a further one. */
  boolean follows(long earlierRun) {
    long runsSince = run - earlierRun;
    return runsSince > 0 && runsSince <= Integer.MAX_VALUE;
  }

  LogHeader asDrained() {
    return new LogHeader(run, fileBytes, true);
  }

  /** Overwrites the header of a file that exists, durably. */
  void write(Path log, Media media) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(Batch.BLOCK_BYTES);
    header.put(MAGIC).putInt(FORMAT).putInt(drained ? 0 : 1).putLong(run).putLong(fileBytes);
    header.putInt(Batch.checksum(header, 0, CHECKED_BYTES));
    try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
      header.clear();
      while (header.hasRemaining()) {
        file.write(header, header.position());
      }
    }
    media.sync(log);
  }
}
