package dev.headway.datanode.disk;

import dev.headway.core.dispatch.DiskScheduler;
import dev.headway.core.dispatch.Request;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.disk.ThreadIo;
import dev.headway.status.Counter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes one thread's walk of folders take turns, as low work of {@code system}.
 *
 * <p>Nothing says beforehand whether an inode is cached, but the kernel's count of the thread's
 * reads says so afterwards. So a walk asks for nothing until a step has gone to the disk. From then
 * on each request lasts for one such step, with the cached ones before it, until the walk has long
 * found everything cached again.
 */
public final class MetadataReads {
  /** Eight times the inodes that ext4 reads at once. */
  static final int WARM_STEPS = 4096;

  /** Cached steps leave the disk idle, so a request covers no more of them than this. */
  private static final long CACHED_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /**
   * What a request is reckoned as. A listing reads a few scattered blocks, and time that the
   * scheduler cannot explain would pass for other programs' I/O.
   */
  private static final long RECKONED_BYTES = 1 << 20;

  private final Volume volume;
  private final ScheduledDisk disk;
  private final Counters counters;
  private long threadBytes;
  private int cachedSteps = WARM_STEPS;
  private @Nullable Request request;
  private long enteredAtNanos;

  /** Only the thread that makes it may use it. {@code disk} is the volume's. */
  public MetadataReads(Volume volume, ScheduledDisk disk, Counters counters) throws IOException {
    this.volume = volume;
    this.disk = disk;
    this.counters = counters;
    this.threadBytes = ThreadIo.readBytes();
  }

  /** Call it before each system call that may read a folder or an inode. It may wait. */
  public void step() throws IOException {
    long bytes = newBytes();
    cachedSteps = bytes > 0 ? 0 : Math.min(WARM_STEPS, cachedSteps + 1);
    if (cachedSteps == WARM_STEPS || disk.isStopped()) {
      leave(bytes);
    } else if (request == null || bytes > 0 || volume.nanoTime() - enteredAtNanos >= CACHED_NANOS) {
      enter(bytes);
    }
  }

  /** Gives the disk back until the next step. Call it last, whatever has happened. */
  public void pause() throws IOException {
    long bytes = 0;
    try {
      bytes = newBytes();
      cachedSteps = bytes > 0 ? 0 : cachedSteps;
    } finally {
      leave(bytes);
    }
  }

  private long newBytes() throws IOException {
    long before = threadBytes;
    threadBytes = ThreadIo.readBytes();
    return threadBytes - before;
  }

  private void enter(long bytesOfLast) {
    // With two walks at the drive, an urgent read could wait for two seeks before its own.
    boolean single = disk.look(DiskScheduler::isProtecting);
    long bytes = bytesOfLast;
    if (single != disk.walking.isHeldByCurrentThread() || disk.walking.hasQueuedThreads()) {
      leave(bytes);
      bytes = 0;
    }
    long askedNanos = volume.nanoTime();
    if (single && !disk.walking.isHeldByCurrentThread()) {
      awaitOtherWalks();
    }
    Request held = request;
    request =
        disk.enter(
            ServiceClass.LOW_WORK,
            Requester.SYSTEM.tenant(),
            RECKONED_BYTES,
            null,
            held,
            Long.MAX_VALUE);
    book(held, bytes, askedNanos);
    enteredAtNanos = volume.nanoTime();
    volume.ledger.waited(Requester.SYSTEM, enteredAtNanos - askedNanos);
  }

  private void awaitOtherWalks() {
    try {
      disk.walking.tryLock(disk.limits().patienceNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void leave(long bytes) {
    Request held = request;
    request = null;
    if (held != null) {
      disk.leave(held);
    }
    if (disk.walking.isHeldByCurrentThread()) {
      disk.walking.unlock();
    }
    book(held, bytes, volume.nanoTime());
  }

  private void book(@Nullable Request ended, long bytes, long endNanos) {
    if (ended != null) {
      long nanos = endNanos - enteredAtNanos;
      volume.ledger.book(new Work(Requester.SYSTEM, false, bytes, nanos, ended.diskNanos()));
    } else if (bytes > 0) {
      volume.ledger.book(new Work(Requester.SYSTEM, false, bytes, Work.UNTIMED, 0));
    }
    counters.add(Counter.WALK_READ_BYTES, bytes);
  }
}
