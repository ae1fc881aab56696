package dev.headway.datanode.disk;

import dev.headway.core.dispatch.Limits;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.dispatch.ServiceClass.Trait;
import dev.headway.core.health.WorkMeter;
import dev.headway.core.stream.Run;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.SlowRead;
import dev.headway.datanode.books.Work;
import dev.headway.disk.IoPriority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one thread holds while it uses a disk itself: a request that has started, and perhaps I/O
 * class RT. It books each use. A stay lasts from the first step to {@link #leave}, and so never
 * includes a socket.
 */
public final class Permit {
  private static final int NOT_RAISED = -1;

  private final Volume volume;
  private final Requester requester;
  private final long blockId;
  private final long slowNanos;
  private boolean opening;
  private @Nullable WaitingClient client;
  private long mostWaitNanos = Long.MAX_VALUE;
  private @Nullable Request request;
  private int formerIoPriority = NOT_RAISED;

  private boolean staying;
  private long stayBeganNanos;
  private long stayWaitNanos;

  /** The part of the stay's wait that an objective has asked for, and that makes no read slow. */
  private long stayGatheredNanos;

  private boolean urgentRead;
  private boolean missed;
  private @Nullable SlowRead slow;

  /** What the thread is at the disk for, or null. */
  private @Nullable ServiceClass entered;

  /** The files of the range that it has entered for, once it has begun to read. */
  private @Nullable BlockFiles reading;

  private long enteredOffset;
  private WorkMeter.@Nullable Kind working;
  private long enteredBytes;
  private long enteredAtNanos;

  /** A stay of {@code slowNanos} or longer is remembered for {@link #slow}. */
  public Permit(Volume volume, Requester requester, long blockId, long slowNanos) {
    this.slowNanos = slowNanos;
    this.volume = volume;
    this.requester = requester;
    this.blockId = blockId;
  }

  /** Says that a client is waiting for bytes whenever this waits for the disk. */
  public void keeps(WaitingClient waitingClient) {
    client = waitingClient;
  }

  /** Limits each wait, for a client to which nothing can be sent meanwhile. */
  public void waitsAtMost(long nanos) {
    mostWaitNanos = nanos;
  }

  /** Says that a high read is about to open its files, or more of them. */
  public void open() {
    beginStay(volume.nanoTime());
    if (volume.scheduled != null && !opening) {
      opening = true;
      volume.scheduled.opening(this);
    }
  }

  /** Waits for leave to use a range of the block, in exchange for any that is held. */
  public void enter(ServiceClass service, long offset, long bytes) throws IOException {
    long askedNanos = volume.nanoTime();
    beginStay(askedNanos);
    Request held = request;
    endWork(askedNanos);
    if (volume.scheduled != null) {
      locate(held);
      long mostNanos = client == null ? mostWaitNanos : client.cover(volume.scheduled.reads);
      Run run =
          service.is(Trait.FLUSHES) ? null : volume.runs.place(requester, blockId, offset, bytes);
      Limits limits = volume.scheduled.limits();
      request =
          volume.scheduled.enter(
              service,
              requester.tenant(),
              bytes,
              run,
              held,
              mostNanos,
              asked -> describe(asked, service, offset, limits),
              // A read that is held is not slow to open, or it would stop the turns meanwhile.
              this::endOpening);
    }
    book(held, askedNanos);
    entered = service;
    enteredOffset = offset;
    enteredBytes = bytes;
    urgentRead |= service.rank() == ServiceClass.URGENT && !service.is(Trait.FLUSHES);
    enteredAtNanos = volume.nanoTime();
    if (volume.scheduled != null) {
      working = kindOf(service);
      volume.scheduled.work.begin(working);
      stayWaitNanos += enteredAtNanos - askedNanos;
      volume.ledger.waited(requester, enteredAtNanos - askedNanos);
    }
    boolean high = service.rank() == ServiceClass.URGENT;
    if (high && volume.isKernelPath() && formerIoPriority == NOT_RAISED) {
      formerIoPriority = IoPriority.current();
      IoPriority.set(IoPriority.realtime(0));
    }
  }

  /** As {@link BlockFiles#stage}, under the duration limit that the read is due. */
  public void stage(BlockFiles files, long offset, long endOffset) throws IOException {
    reading = files;
    int hint = hint();
    Run run = request == null ? null : request.run();
    boolean inRun = run != null;
    if (hint == 0) {
      if (run != null) {
        synchronized (run) {
          files.startStep(offset, endOffset);
        }
      }
      files.stage(offset, endOffset, inRun);
    } else if (volume.limitedReads.read(
        hint, () -> files.start(offset, endOffset, inRun), () -> files.await(offset, endOffset))) {
      miss();
    }
  }

  /** As {@link #stage}, for the range's checksums alone. */
  public void stageMeta(BlockFiles files, long offset, long endOffset) throws IOException {
    reading = files;
    int hint = hint();
    if (hint == 0) {
      files.startMeta(offset, endOffset);
      files.awaitMeta(offset, endOffset);
    } else if (volume.limitedReads.read(
        hint, () -> files.startMeta(offset, endOffset), () -> files.awaitMeta(offset, endOffset))) {
      miss();
    }
  }

  /** Waits until a priority command would cost the turns no seek of its own. */
  public void yieldToLastChunk() {
    if (request != null && request.isStarted()) {
      LockSupport.parkNanos(request.overtakeAtNanos() - volume.nanoTime());
    }
  }

  /** Gives back whatever is held. */
  public void leave() {
    Request held = request;
    int former = formerIoPriority;
    request = null;
    formerIoPriority = NOT_RAISED;
    try {
      if (former != NOT_RAISED) {
        IoPriority.set(former);
      }
      locate(held);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      endOpening();
      if (held != null && volume.scheduled != null) {
        volume.scheduled.leave(held);
      }
      endStay(held);
    }
  }

  /** The first stay that was slow, or null. */
  public @Nullable SlowRead slow() {
    return slow;
  }

  /** Gives a read its address, if that is known already, and what is left of its time. */
  private void describe(Request asked, ServiceClass service, long offset, Limits limits) {
    if (!service.is(Trait.FLUSHES)) {
      asked.lieAt(volume.addresses.of(blockId).addressOf(offset));
      long deadlineNanos = deadlineNanos();
      asked.aimAt(
          service.is(Trait.PROTECTED)
              ? limits.objectives.of(requester.tenant()).orElse(null)
              : null,
          deadlineNanos == Long.MAX_VALUE
              ? deadlineNanos
              : Math.max(0, deadlineNanos - (volume.nanoTime() - stayBeganNanos)));
    }
  }

  /** Has the scheduler know where the read that is about to end leaves the head. */
  private void locate(@Nullable Request held) {
    BlockFiles files = reading;
    reading = null;
    if (files != null && files.locates && held != null && held.isStarted()) {
      held.lieAt(volume.addresses.find(blockId, files.data, enteredOffset));
    }
  }

  private long deadlineNanos() {
    return requester.tag().deadline().map(Duration::toNanos).orElse(Long.MAX_VALUE);
  }

  /** A request counts once, however many of its reads were late. */
  private void miss() {
    if (!missed) {
      missed = true;
      volume.limitedReads.missed();
    }
  }

  private int hint() {
    return formerIoPriority == NOT_RAISED
        ? 0
        : volume.limitedReads.hintFor(requester.tag().deadline());
  }

  private void beginStay(long nowNanos) {
    if (!staying) {
      staying = true;
      stayBeganNanos = nowNanos;
      stayWaitNanos = 0;
      stayGatheredNanos = 0;
      urgentRead = false;
    }
  }

  private void endStay(@Nullable Request held) {
    if (!staying) {
      return;
    }
    staying = false;
    long nowNanos = volume.nanoTime();
    endWork(nowNanos);
    book(held, nowNanos);
    long nanos = nowNanos - stayBeganNanos;
    if (urgentRead && nanos > deadlineNanos()) {
      miss();
    }
    if (nanos - stayGatheredNanos >= slowNanos && slow == null) {
      slow = new SlowRead(requester, nanos, stayWaitNanos, volume.ledger.since(stayBeganNanos));
    }
  }

  private void book(@Nullable Request finished, long endNanos) {
    ServiceClass service = entered;
    if (service != null) {
      entered = null;
      boolean isWrite = service.is(Trait.FLUSHES);
      long diskNanos = finished == null ? 0 : finished.diskNanos();
      stayGatheredNanos += finished == null ? 0 : finished.gatheredNanos();
      volume.ledger.book(
          new Work(requester, isWrite, enteredBytes, endNanos - enteredAtNanos, diskNanos));
    }
  }

  /** Another process may hold its permit for any time, which says nothing of the disk. */
  private WorkMeter.Kind kindOf(ServiceClass service) {
    if (service.is(Trait.FLUSHES)) {
      return WorkMeter.Kind.SYNC;
    }
    return service.rank() == ServiceClass.URGENT && !requester.isLocal()
        ? WorkMeter.Kind.URGENT
        : WorkMeter.Kind.ORDINARY;
  }

  private void endWork(long nowNanos) {
    if (working != null && volume.scheduled != null) {
      volume.scheduled.work.end(working, null, enteredBytes, enteredAtNanos, nowNanos);
      working = null;
    }
  }

  private void endOpening() {
    if (opening && volume.scheduled != null) {
      opening = false;
      volume.scheduled.opened(this);
    }
  }
}
