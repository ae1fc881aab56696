package dev.headway.bench.replay.trace;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Requests in a temporary file with no name, to be read any number of times in order of time.
 *
 * <p>It is an external merge sort, so a trace is parsed once, may come through a pipe, and may be
 * in any order. Requests with the same time keep theirs.
 */
final class Spool implements Closeable {
  static final int RECORD_BYTES = 32;
  private static final int RUN_RECORDS = 1 << 17;
  private static final int READ_RECORDS = 256;
  private static final Operation[] OPERATIONS = Operation.values();

  /** A request, on a device that has no place on the drive yet. */
  record Entry(
      long timeNanos,
      long process,
      long offsetBytes,
      int lengthBytes,
      short device,
      Operation operation) {}

  /** The temporary folder cannot hold the trace. */
  static final class FullException extends IOException {
    private static final long serialVersionUID = 1;

    FullException(IOException cause) {
      super(
          "cannot keep "
              + RECORD_BYTES
              + " bytes for each request in "
              + System.getProperty("java.io.tmpdir")
              + ": set TMPDIR to a folder with room ("
              + cause
              + ")",
          cause);
    }
  }

  private final FileChannel file;
  private final int runRecords;
  private final List<Entry> unwritten = new ArrayList<>();
  private final List<Long> runStarts = new ArrayList<>();
  private long lastNanos;

  Spool() throws FullException {
    this(RUN_RECORDS);
  }

  Spool(int runRecords) throws FullException {
    this.runRecords = runRecords;
    try {
      file =
          FileChannel.open(
              Files.createTempFile("headway-replay-", ""), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new FullException(e);
    }
  }

  void add(Entry entry) throws FullException {
    unwritten.add(entry);
    if (unwritten.size() == runRecords) {
      flush();
    }
  }

  void clear() throws IOException {
    unwritten.clear();
    runStarts.clear();
    file.truncate(0);
  }

  /** A new pass over all entries. */
  Arrivals open(Function<Entry, Arrival> placed) throws IOException {
    flush();
    PriorityQueue<Run> runs =
        new PriorityQueue<>(
            Comparator.comparingLong(Run::nextNanos).thenComparingLong(run -> run.end));
    for (int i = 0; i < runStarts.size(); i++) {
      Run run =
          new Run(runStarts.get(i), i + 1 < runStarts.size() ? runStarts.get(i + 1) : file.size());
      run.hasNext();
      runs.add(run);
    }
    return () -> {
      Entry entry = next(runs);
      return entry == null ? null : placed.apply(entry);
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static @Nullable Entry next(PriorityQueue<Run> runs) throws IOException {
    Run run = runs.poll();
    if (run == null) {
      return null;
    }
    Entry entry = run.next();
    if (run.hasNext()) {
      runs.add(run);
    }
    return entry;
  }

  /** A trace that is in order already stays one run, however long. */
  void flush() throws FullException {
    if (unwritten.isEmpty()) {
      return;
    }
    unwritten.sort(Comparator.comparingLong(Entry::timeNanos));
    ByteBuffer bytes = ByteBuffer.allocate(unwritten.size() * RECORD_BYTES);
    for (Entry entry : unwritten) {
      bytes.putLong(entry.timeNanos()).putLong(entry.process()).putLong(entry.offsetBytes());
      bytes.putInt(entry.lengthBytes()).putShort(entry.device());
      bytes.putShort((short) entry.operation().ordinal());
    }
    try {
      if (runStarts.isEmpty() || unwritten.get(0).timeNanos() < lastNanos) {
        runStarts.add(file.position());
      }
      for (bytes.flip(); bytes.hasRemaining(); ) {
        file.write(bytes);
      }
    } catch (IOException e) {
      throw new FullException(e);
    }
    lastNanos = unwritten.get(unwritten.size() - 1).timeNanos();
    unwritten.clear();
  }

  /** A sorted stretch of the file. */
  private final class Run {
    private final ByteBuffer bytes = ByteBuffer.allocate(READ_RECORDS * RECORD_BYTES).limit(0);
    private final long end;
    private long position;

    Run(long position, long end) {
      this.position = position;
      this.end = end;
    }

    boolean hasNext() throws IOException {
      if (!bytes.hasRemaining() && position < end) {
        bytes.clear().limit((int) Math.min(bytes.capacity(), end - position));
        while (bytes.hasRemaining()) {
          if (file.read(bytes, position + bytes.position()) < 0) {
            throw new EOFException("the trace's temporary copy was cut short");
          }
        }
        position += bytes.flip().limit();
      }
      return bytes.hasRemaining();
    }

    long nextNanos() {
      return bytes.getLong(bytes.position());
    }

    Entry next() {
      return new Entry(
          bytes.getLong(),
          bytes.getLong(),
          bytes.getLong(),
          bytes.getInt(),
          bytes.getShort(),
          OPERATIONS[bytes.getShort()]);
    }
  }
}
