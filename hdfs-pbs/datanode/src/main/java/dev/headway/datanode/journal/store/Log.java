package dev.headway.datanode.journal.store;

import dev.headway.core.journal.Steering;
import dev.headway.core.journal.Step;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/**
 * One log's queue and thread. Whatever arrives during a write goes out together in the next.
 *
 * <p>All state is guarded by the journal's lock, which the thread lets go of only for I/O and to
 * wait.
 */
final class Log {
  private static final int MOST_PADDING_BYTES = 1 << 20;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** Syncs and padding leave one part in this many to the tails that a clean-up writes. */
  private static final int RESERVE_PARTS = 8;

  final LogFile file;
  final Ring ring;

  private final int number;
  private final Logs logs;
  private final Condition changed;
  private final Deque<Commit> waiting = new ArrayDeque<>();
  private final List<Commit> writing = new ArrayList<>();
  private long waitingBytes;
  private boolean busy;
  private long busySinceNanos;
  private boolean ended;

  /** Whether room has been released that no batch has announced yet. */
  private boolean owesBatch;

  Log(int number, LogFile file, Logs logs) {
    this.number = number;
    this.file = file;
    this.logs = logs;
    this.ring = new Ring(file.ringBytes());
    this.changed = logs.newCondition();
  }

  int queued() {
    return waiting.size() + writing.size();
  }

  long waitingBytes() {
    return waitingBytes;
  }

  boolean isBusy() {
    return busy;
  }

  boolean hasEnded() {
    return ended;
  }

  /** A drive that hangs has no room either, so that only the syncs already there wait for it. */
  boolean hasRoom(int bytes, boolean mayUseReserve) {
    return !ended
        && !(busy && logs.nowNanos() - busySinceNanos > logs.patienceNanos)
        && Batch.bytesFor(bytes) <= Batch.MOST_BYTES
        && ring.fits(Batch.bytesFor(waitingBytes + bytes), spareBytes(mayUseReserve));
  }

  void add(Commit commit) {
    waiting.addLast(commit);
    waitingBytes += commit.record.bytes();
    wake();
  }

  void wake() {
    changed.signal();
  }

  /** Gives up the batches before this one. */
  void release(long batch) {
    owesBatch |= ring.release(batch);
    wake();
  }

  /** Takes no more records, and refuses those that wait. */
  void end() {
    ended = true;
    while (!waiting.isEmpty()) {
      takeWaiting().finish(false);
    }
    wake();
  }

  /** The thread's work. */
  void run() {
    logs.locked(this::serve);
  }

  private void serve() {
    try {
      while (!ended) {
        step();
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      // After a failed write, nobody knows what the drive holds. So there is no second try.
      if (!ended) {
        logs.host.fault("gave up a log of the sync journal", e);
      }
    } finally {
      finishWriting(false);
      end();
      logs.wakeCleaner();
    }
  }

  private void step() throws IOException, InterruptedException {
    if (owesBatch && ring.fits(Batch.BLOCK_BYTES, 0)) {
      write(Batch.BLOCK_BYTES);
      return;
    }
    Step step = logs.steering.next(number, logs, logs.nowNanos());
    Step.Kind kind = step.kind();
    if (kind == Step.Kind.FLUSH) {
      long tookNanos = unlocked(file::flush);
      logs.steering.finished(number, kind, 0, tookNanos, logs.nowNanos());
    } else if (kind == Step.Kind.PAD && ring.fits(padding(step), spareBytes(false))) {
      write(padding(step));
    } else if (kind == Step.Kind.AWAIT || waiting.isEmpty()) {
      changed.awaitNanos(kind == Step.Kind.AWAIT ? Math.max(1, step.amount()) : RETRY_NANOS);
    } else if (kind == Step.Kind.WRITE || number == Steering.SSD) {
      writeWaiting(Math.min(step.amount(), Batch.MOST_BYTES));
    } else {
      while (!waiting.isEmpty()) {
        logs.offer(Steering.SSD, takeWaiting());
      }
    }
  }

  private void writeWaiting(long mostBytes) throws IOException {
    long recordBytes = 0;
    while (!waiting.isEmpty()) {
      Commit next = waiting.getFirst();
      long bytes = Batch.bytesFor(recordBytes + next.record.bytes());
      boolean fits = ring.fits(bytes, spareBytes(next.mayUseReserve));
      if (fits && (writing.isEmpty() || bytes <= mostBytes)) {
        recordBytes += next.record.bytes();
        writing.add(takeWaiting());
      } else if (writing.isEmpty()) {
        takeWaiting().finish(false);
      } else {
        break;
      }
    }
    if (!writing.isEmpty()) {
      write((int) Batch.bytesFor(recordBytes));
    }
  }

  private void write(int bytes) throws IOException {
    boolean isPadding = writing.isEmpty();
    List<SyncRecord> records = new ArrayList<>();
    writing.forEach(commit -> records.add(commit.record));
    Ring.Slot slot = ring.take(bytes, !isPadding);
    owesBatch = false;
    long tookNanos = unlocked(() -> file.write(slot, records));
    ring.written(slot);
    Host.Count onDisk = isPadding ? Host.Count.PADDING_BYTES : Host.Count.DISK_BYTES;
    logs.host.add(number == Steering.SSD ? Host.Count.SSD_BYTES : onDisk, bytes);
    logs.host.add(Host.Count.WRITES, isPadding ? 0 : 1);
    finishWriting(true);
    Step.Kind kind = isPadding ? Step.Kind.PAD : Step.Kind.WRITE;
    logs.steering.finished(number, kind, bytes, tookNanos, logs.nowNanos());
    logs.noteFullness();
  }

  private long unlocked(Logs.Io io) throws IOException {
    busy = true;
    busySinceNanos = logs.nowNanos();
    try {
      return logs.unlocked(io);
    } finally {
      busy = false;
    }
  }

  private void finishWriting(boolean durable) {
    writing.forEach(commit -> commit.finish(durable));
    writing.clear();
  }

  private Commit takeWaiting() {
    Commit commit = waiting.removeFirst();
    waitingBytes -= commit.record.bytes();
    return commit;
  }

  /** Even those tails leave a block, for the batch that announces a release. */
  private long spareBytes(boolean mayUseReserve) {
    return Batch.BLOCK_BYTES + (mayUseReserve ? 0 : file.ringBytes() / RESERVE_PARTS);
  }

  private static int padding(Step step) {
    long bytes = Math.min(step.amount(), MOST_PADDING_BYTES);
    return (int) Math.max(Batch.BLOCK_BYTES, bytes - bytes % Batch.BLOCK_BYTES);
  }
}
