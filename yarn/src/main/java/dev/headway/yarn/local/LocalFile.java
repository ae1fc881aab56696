package dev.headway.yarn.local;

import dev.headway.disk.OpenFile;
import dev.headway.local.Ask;
import java.io.FileDescriptor;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that the program has open, and how far it may go with it unasked. Only timing depends on
 * these offsets, so threads may race on them.
 */
final class LocalFile {
  /** Shorter files, such as most of those that are soon deleted, are left to the kernel. */
  private static final long FIRST_WRITE_BYTES = 256 << 10;

  private static final long PROBE_BYTES = 1 << 20;

  /** How far the program goes by itself before it tries the DataNode again. */
  private static final long ALONE_BYTES = 8 << 20;

  /** The latest wait on behalf of an event loop. */
  volatile @Nullable CompletableFuture<?> turn;

  private final DataNodeLine line;
  private final Supplier<Owner> owner;
  private final String device;
  private final Conversation reads;
  private final Conversation writes;

  /** It stays open as long as the program's own: closing it drops the program's file locks. */
  private @Nullable OpenFile own;

  /** Whether the kernel keeps its exact answer about the page cache from this process. */
  private volatile boolean hidden;

  private boolean closed;
  private volatile boolean givenUp;
  private volatile long clearStart;
  private volatile long clearEnd;
  private volatile long reportedEnd = -1;
  private volatile long reportAt;

  LocalFile(DataNodeLine line, Supplier<Owner> owner, String device) {
    this.line = line;
    this.owner = owner;
    this.device = device;
    this.reads = new Conversation(line, device);
    this.writes = new Conversation(line, device);
  }

  /** How far from {@code offset} the program may read now. It never waits. */
  long clearEnd(FileDescriptor theirs, long offset, long end) throws IOException {
    long known = clearEnd;
    if (givenUp || (offset >= clearStart && offset < known)) {
      return givenUp ? Long.MAX_VALUE : known;
    }
    if (reads.isOpen()) {
      // The DataNode has to hear how far the reader has come.
      return offset;
    }
    return clear(
        offset, line.mayServe(device) ? cachedEnd(theirs, offset, end) : offset + ALONE_BYTES);
  }

  /** Waits until the program may read from {@code offset}, and says how far. */
  long awaitRead(FileDescriptor theirs, Ask.Kind kind, long offset, long end) throws IOException {
    // A peek would read a page out of turn.
    long cachedEnd = hidden ? offset : cachedEnd(theirs, offset, end);
    long answer = reads.ask(owner.get().ask(kind, offset, end, cachedEnd), own(theirs));
    return clear(offset, answer > offset ? answer : offset + ALONE_BYTES);
  }

  /** Waits until the program may write on. */
  void awaitWrite(FileDescriptor theirs) throws IOException {
    if (givenUp) {
      return;
    }
    long position = OpenFile.position(theirs);
    if (reportedEnd < 0) {
      // One that appends is at the start until it has written.
      reportedEnd = Math.max(position, OpenFile.sizeBytes(theirs));
      reportAt = reportedEnd + FIRST_WRITE_BYTES;
    } else if (position >= reportAt) {
      long answer = -1;
      if (line.mayServe(device)) {
        Ask ask = owner.get().ask(Ask.Kind.WRITE, reportedEnd, position, position);
        answer = writes.ask(ask, own(theirs));
      }
      reportedEnd = position;
      reportAt = answer > position ? answer : position + ALONE_BYTES;
    }
  }

  /** Leaves the file to the kernel for good. */
  void giveUp() {
    givenUp = true;
    reads.close();
    writes.close();
  }

  synchronized void close() {
    giveUp();
    closed = true;
    if (own != null) {
      own.close();
    }
  }

  private long clear(long offset, long end) {
    clearStart = offset;
    clearEnd = end;
    return end;
  }

  private long cachedEnd(FileDescriptor theirs, long offset, long end) throws IOException {
    if (!hidden) {
      try {
        return offset + OpenFile.cachedBytes(theirs, offset, PROBE_BYTES);
      } catch (IOException anotherUsersFile) {
        hidden = true;
      }
    }
    long bytes = Math.min(PROBE_BYTES, end - offset);
    return own(theirs).peek(offset, bytes) ? offset + bytes : offset;
  }

  private synchronized OpenFile own(FileDescriptor theirs) throws IOException {
    if (closed) {
      throw new IOException("the program has closed the file");
    }
    if (own == null) {
      own = OpenFile.dup(theirs);
    }
    return own;
  }
}
