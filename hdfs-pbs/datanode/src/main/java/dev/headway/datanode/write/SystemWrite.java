package dev.headway.datanode.write;

import dev.headway.core.Stream;
import dev.headway.core.TenantId;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.Gate;
import dev.headway.datanode.disk.HadoopIoStats;
import dev.headway.datanode.disk.Transfer;
import dev.headway.disk.OpenFile;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * A range of a file of Headway's own that goes to the disk in turns. Guarded by the gate's lock.
 */
public final class SystemWrite extends Stream<Transfer> {
  /** Nobody waits for this work, so it never goes unscheduled: it fails, and is tried later. */
  private static final long LONGEST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final Gate gate;
  private final HadoopIoStats ioStats;
  private final long chunkBytes;
  private final OpenFile file;
  private final long end;
  private final Condition ended;
  private long issuedEnd;
  private int atDisk;
  private @Nullable IOException failure;

  public SystemWrite(
      Gate gate, HadoopIoStats ioStats, long chunkBytes, OpenFile file, long offset, long bytes) {
    super(TenantId.SYSTEM, Direction.WRITE, false);
    this.gate = gate;
    this.ioStats = ioStats;
    this.chunkBytes = chunkBytes;
    this.file = file;
    this.issuedEnd = offset;
    this.end = offset + bytes;
    this.ended = gate.lock.newCondition();
  }

  /** Returns when the range is written out. */
  public void run() throws IOException {
    gate.lock.lock();
    try {
      gate.offer(this);
      boolean done = gate.await(ended, () -> isFinished() && atDisk == 0, LONGEST_WAIT_NANOS);
      issuedEnd = end;
      if (failure != null) {
        throw failure;
      }
      if (!done) {
        throw new IOException("the disk gave no turn to " + file);
      }
    } finally {
      gate.lock.unlock();
    }
  }

  @Override
  public Demand demand() {
    return isFinished() ? Demand.NONE : Demand.FULL;
  }

  @Override
  public boolean isFinished() {
    return issuedEnd == end;
  }

  @Override
  public @Nullable Transfer nextChunk() {
    if (isFinished()) {
      return null;
    }
    Piece piece = new Piece(issuedEnd, Math.min(chunkBytes, end - issuedEnd));
    issuedEnd += piece.bytes;
    atDisk++;
    return piece;
  }

  private final class Piece implements Transfer {
    private final long offset;
    private final long bytes;
    private long startedNanos;

    Piece(long offset, long bytes) {
      this.offset = offset;
      this.bytes = bytes;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void start() throws IOException {
      startedNanos = System.nanoTime();
      file.startWriteback(offset, bytes);
    }

    @Override
    public void await() throws IOException {
      file.awaitWriteback(offset, bytes);
    }

    @Override
    public Work asWork(long serviceNanos, long diskNanos) {
      return new Work(Requester.SYSTEM, true, bytes, serviceNanos, diskNanos);
    }

    @Override
    public void ended(@Nullable IOException cause) {
      if (cause == null) {
        ioStats.wrote(System.nanoTime() - startedNanos, bytes);
      } else {
        ioStats.failed(System.nanoTime() - startedNanos, cause);
      }
      gate.locked(
          () -> {
            atDisk--;
            if (cause != null) {
              failure = cause;
              issuedEnd = end;
            }
            if (isFinished()) {
              ended.signal();
            }
          });
    }
  }
}
