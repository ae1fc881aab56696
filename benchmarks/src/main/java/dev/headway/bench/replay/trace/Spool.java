package dev.headway.bench.replay.trace;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.UnaryOperator;

/**
 * Requests in a temporary file with no name, to be read any number of times in order of time.
 *
 * <p>It is an external merge sort, so a trace is parsed once, may come through a pipe, and may be
 * in any order. Requests with the same time keep theirs.
 */
final class Spool implements Closeable {
  static final int RUN_RECORDS = 1 << 17;
  private static final int RECORD_BYTES = 32;
  private static final int READ_RECORDS = 256;
  private static final Operation[] OPERATIONS = Operation.values();

  private final FileChannel file;
  private final int runRecords;
  private final List<Arrival> unwritten = new ArrayList<>();
  private final List<Long> runStarts = new ArrayList<>();
  private long endBytes;
  private long lastNanos;

  Spool(int runRecords) throws IOException {
    this.runRecords = runRecords;
    try {
      Path path = Files.createTempFile("headway-replay-", "");
      file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw full(e);
    }
  }

  /** Its failure is unchecked, so that no reader takes it for a fault of the trace. */
  void add(Arrival arrival) {
    unwritten.add(arrival);
    if (unwritten.size() == runRecords) {
      flush();
    }
  }

  /** Starts again, and writes over what was added. */
  void clear() {
    unwritten.clear();
    runStarts.clear();
    endBytes = 0;
  }

  /** A new pass over the reads or the writes that have been flushed. */
  Arrivals open(boolean reads, UnaryOperator<Arrival> placing) throws IOException {
    PriorityQueue<Run> runs =
        new PriorityQueue<>(
            Comparator.comparingLong(Run::nextNanos).thenComparingLong(run -> run.end));
    for (int i = 0; i < runStarts.size(); i++) {
      new Run(runStarts.get(i), i + 1 < runStarts.size() ? runStarts.get(i + 1) : endBytes)
          .queueUnlessOver(runs);
    }
    return () -> {
      for (Run run = runs.poll(); run != null; run = runs.poll()) {
        Arrival arrival = run.next();
        run.queueUnlessOver(runs);
        if ((arrival.operation() == Operation.READ) == reads) {
          return placing.apply(arrival);
        }
      }
      return null;
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** A trace that is in order already stays one run, however long. */
  void flush() {
    if (unwritten.isEmpty()) {
      return;
    }
    unwritten.sort(Comparator.comparingLong(Arrival::timeNanos));
    ByteBuffer bytes = ByteBuffer.allocate(unwritten.size() * RECORD_BYTES);
    for (Arrival entry : unwritten) {
      bytes.putLong(entry.timeNanos()).putLong(entry.process()).putLong(entry.offsetBytes());
      bytes.putInt(entry.lengthBytes()).putInt(entry.operation().ordinal());
    }
    if (runStarts.isEmpty() || unwritten.get(0).timeNanos() < lastNanos) {
      runStarts.add(endBytes);
    }
    try {
      for (bytes.flip(); bytes.hasRemaining(); ) {
        endBytes += file.write(bytes, endBytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(full(e));
    }
    lastNanos = unwritten.get(unwritten.size() - 1).timeNanos();
    unwritten.clear();
  }

  private static IOException full(IOException cause) {
    return new IOException(
        "cannot keep %s bytes for each request in %s: set TMPDIR to a folder with room (%s)"
            .formatted(RECORD_BYTES, System.getProperty("java.io.tmpdir"), cause),
        cause);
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

    void queueUnlessOver(PriorityQueue<Run> runs) throws IOException {
      if (!bytes.hasRemaining() && position < end) {
        bytes.clear().limit((int) Math.min(bytes.capacity(), end - position));
        while (bytes.hasRemaining()) {
          if (file.read(bytes, position + bytes.position()) < 0) {
            throw new EOFException("the trace's temporary copy was cut short");
          }
        }
        position += bytes.flip().limit();
      }
      if (bytes.hasRemaining()) {
        runs.add(this);
      }
    }

    long nextNanos() {
      return bytes.getLong(bytes.position());
    }

    Arrival next() {
      long timeNanos = bytes.getLong();
      long process = bytes.getLong();
      long offsetBytes = bytes.getLong();
      int lengthBytes = bytes.getInt();
      return new Arrival(timeNanos, process, OPERATIONS[bytes.getInt()], offsetBytes, lengthBytes);
    }
  }
}
