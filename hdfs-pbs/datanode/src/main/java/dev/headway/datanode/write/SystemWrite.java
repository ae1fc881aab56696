package dev.headway.datanode.write;

import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.Stream;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.datanode.disk.HadoopIoStats;
import dev.headway.datanode.disk.ScheduledDisk;
import dev.headway.datanode.disk.Transfer;
import dev.headway.disk.OpenFile;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A range of a file of Headway's own that goes to the disk in turns. The disk's lock guards it. */
public final class SystemWrite extends Stream {
  /** Nobody waits for this work, so it never goes unscheduled: it fails, and is tried later. */
  private static final long LONGEST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final ScheduledDisk disk;
  private final HadoopIoStats ioStats;
  private final OpenFile file;
  private final long end;
  private final ScheduledDisk.Wakeup ended;
  private long issuedEnd;
  private int atDisk;
  private volatile @Nullable IOException failure;

  public SystemWrite(
      ScheduledDisk disk, HadoopIoStats ioStats, OpenFile file, long offset, long bytes) {
    super(ServiceClass.STREAM, Requester.SYSTEM.tenant(), Direction.WRITE);
    this.disk = disk;
    this.ioStats = ioStats;
    this.file = file;
    this.issuedEnd = offset;
    this.end = offset + bytes;
    this.ended = disk.newWakeup();
  }

  /** Returns when the range is written out. */
  public void run() throws IOException {
    disk.offer(this);
    boolean done = disk.await(ended, () -> isFinished() && atDisk == 0, LONGEST_WAIT_NANOS);
    disk.guarded(() -> issuedEnd = end);
    if (failure != null) {
      throw failure;
    }
    if (!done) {
      throw new IOException("the disk gave no turn to " + file);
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
  public @Nullable Transfer nextChunk(long chunkBytes) {
    if (isFinished()) {
      return null;
    }
    Piece piece = new Piece(issuedEnd, Math.min(chunkBytes, end - issuedEnd));
    issuedEnd += piece.bytes();
    atDisk++;
    return piece;
  }

  private final class Piece extends Transfer {
    private final long offset;
    private long startedNanos;

    Piece(long offset, long bytes) {
      super(SystemWrite.this, bytes);
      this.offset = offset;
    }

    @Override
    public void begin() throws IOException {
      startedNanos = disk.nanoTime();
      file.startWriteback(offset, bytes());
    }

    @Override
    public void await() throws IOException {
      file.awaitWriteback(offset, bytes());
    }

    @Override
    public Work asWork(long serviceNanos) {
      return new Work(Requester.SYSTEM, true, bytes(), serviceNanos, diskNanos());
    }

    @Override
    public void ended(@Nullable IOException cause) {
      if (cause == null) {
        ioStats.wrote(disk.nanoTime() - startedNanos, bytes());
      } else {
        ioStats.failed(disk.nanoTime() - startedNanos, cause);
      }
      disk.guarded(
          () -> {
            atDisk--;
            if (cause != null) {
              failure = cause;
              issuedEnd = end;
            }
            if (isFinished()) {
              ended.wake();
            }
          });
    }
  }
}
