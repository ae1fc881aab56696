package dev.headway.datanode.disk;

import dev.headway.core.Pass;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowRead;
import dev.headway.datanode.books.Work;
import dev.headway.disk.IoPriority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one thread holds while it uses a disk itself: a pass, and perhaps I/O class RT. It books
 * each use. A stay lasts from the first step to {@link #leave}, and so never includes a socket.
 */
public final class Access {
  private static final int NOT_RAISED = -1;

  /** To the scheduler, different blocks lie this many bits apart. */
  private static final int BLOCK_BITS = 36;

  private final Volume volume;
  private final Requester requester;
  private final long blockAddress;
  private final long slowNanos;
  private boolean opening;
  private boolean forStream;
  private @Nullable WaitingClient client;
  private long mostWaitNanos = Long.MAX_VALUE;
  private @Nullable Pass pass;
  private int formerIoPriority = NOT_RAISED;

  private boolean staying;
  private long stayBeganNanos;
  private long stayWaitNanos;
  private @Nullable SlowRead slow;

  /** What the thread is at the disk for, or null. */
  private Pass.@Nullable Kind entered;

  private long enteredBytes;
  private long enteredAtNanos;

  /** A stay of {@code slowNanos} or longer is remembered for {@link #slow}. */
  public Access(Volume volume, Requester requester, long blockId, long slowNanos) {
    this.slowNanos = slowNanos;
    this.volume = volume;
    this.requester = requester;
    this.blockAddress = blockId << BLOCK_BITS;
  }

  /** Says that its passes start or sync a stream, which does not mind a long chunk ahead of it. */
  public void servesStream() {
    forStream = true;
  }

  /** Says that a client is waiting for bytes whenever this waits for a pass. */
  public void keeps(WaitingClient waitingClient) {
    client = waitingClient;
  }

  /** Limits each wait, for a client to which nothing can be sent meanwhile. */
  public void waitsAtMost(long nanos) {
    mostWaitNanos = nanos;
  }

  /** Says that a high read is about to open its files, or more of them. */
  public void open() {
    beginStay(System.nanoTime());
    if (volume.gate != null && !opening) {
      opening = true;
      volume.gate.opening(this);
    }
  }

  /** Waits for a pass for a range of the block, in exchange for any that is held. */
  public void enter(Pass.Kind kind, long offset, long bytes) throws IOException {
    long askedNanos = System.nanoTime();
    beginStay(askedNanos);
    Pass held = pass;
    if (volume.gate != null) {
      if (!forStream) {
        volume.gate.quiet.disturb();
      }
      long mostNanos = client == null ? mostWaitNanos : client.cover(volume.gate.reads);
      long address = blockAddress + offset;
      pass = volume.gate.enter(kind, requester.tenant(), address, bytes, held, mostNanos);
      endOpening();
    }
    book(held, askedNanos);
    entered = kind;
    enteredBytes = bytes;
    enteredAtNanos = System.nanoTime();
    if (volume.gate != null) {
      stayWaitNanos += enteredAtNanos - askedNanos;
      volume.ledger.waited(requester, enteredAtNanos - askedNanos);
    }
    boolean high = kind == Pass.Kind.HIGH || kind == Pass.Kind.HIGH_SYNC;
    if (high && volume.isKernelPath() && formerIoPriority == NOT_RAISED) {
      formerIoPriority = IoPriority.current();
      IoPriority.set(IoPriority.realtime(volume.hintFor(requester.tag().deadline())));
    }
  }

  /** Waits until a priority command would cost the turns no seek of its own. */
  public void yieldToLastChunk() {
    if (pass != null && pass.isGranted()) {
      LockSupport.parkNanos(pass.overtakeAtNanos() - System.nanoTime());
    }
  }

  public boolean isInRun() {
    return pass != null && pass.isInRun();
  }

  /** Gives back whatever is held. */
  public void leave() {
    Pass held = pass;
    int former = formerIoPriority;
    pass = null;
    formerIoPriority = NOT_RAISED;
    try {
      if (former != NOT_RAISED) {
        IoPriority.set(former);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      endOpening();
      if (held != null && volume.gate != null) {
        volume.gate.leave(held);
      }
      endStay(held);
    }
  }

  /** The first stay that was slow, or null. */
  public @Nullable SlowRead slow() {
    return slow;
  }

  private void beginStay(long nowNanos) {
    if (!staying) {
      staying = true;
      stayBeganNanos = nowNanos;
      stayWaitNanos = 0;
    }
  }

  private void endStay(@Nullable Pass held) {
    if (!staying) {
      return;
    }
    staying = false;
    long nowNanos = System.nanoTime();
    book(held, nowNanos);
    long nanos = nowNanos - stayBeganNanos;
    if (nanos >= slowNanos && slow == null) {
      slow = new SlowRead(requester, nanos, stayWaitNanos, volume.ledger.since(stayBeganNanos));
    }
  }

  private void book(@Nullable Pass finished, long endNanos) {
    Pass.Kind kind = entered;
    if (kind != null) {
      entered = null;
      boolean isWrite = kind != Pass.Kind.HIGH && kind != Pass.Kind.SMALL;
      long diskNanos = finished == null ? 0 : finished.diskNanos();
      volume.ledger.book(
          new Work(requester, isWrite, enteredBytes, endNanos - enteredAtNanos, diskNanos));
    }
  }

  private void endOpening() {
    if (opening && volume.gate != null) {
      opening = false;
      volume.gate.opened(this);
    }
  }
}
