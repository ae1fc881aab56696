package dev.headway.calibrate;

import dev.headway.disk.DirectReader;
import dev.headway.disk.IoPriority;
import dev.headway.disk.RawReader;
import dev.headway.profile.DiskProfile.PriorityEffect;
import dev.headway.profile.PathChoice;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** How long small reads take with priority and without, by turns, while the drive is kept busy. */
public record PriorityTrial(long ordinaryNanos, long priorityNanos) {
  /**
   * Fewer than a drive's 32 tags. Every request is then in the drive, and a gain is the drive's own
   * doing, not that of the kernel's scheduler.
   */
  private static final int QUEUE_DEPTH = 16;

  private static final int LOAD_BYTES = 256 << 10;
  private static final int READ_BYTES = 16 << 10;
  private static final int PAIRS = 48;

  /** A drive that honours priority takes about a quarter; chance alone rarely gives a half. */
  private static final double HELPS_BELOW = 0.5;

  /** The verdict. */
  public PriorityEffect effect() {
    return priorityNanos < HELPS_BELOW * ordinaryNanos ? PriorityEffect.HELPS : PriorityEffect.NONE;
  }

  /** Reads the scratch file with priority. */
  interface Reader {
    void read(long offset, byte[] into) throws IOException;
  }

  /** The reads that a DataNode would make on that path. Only {@code sgio} has a raw reader. */
  static Reader reader(ScratchFile scratch, PathChoice choice, @Nullable RawReader raw) {
    if (raw != null) {
      return (offset, into) -> raw.read(scratch.file, offset, into, 0, into.length);
    }
    return (offset, into) -> {
      int former = IoPriority.current();
      IoPriority.set(IoPriority.realtime(0));
      try {
        if (choice.direct) {
          DirectReader.read(scratch.file, offset, into);
        } else {
          scratch.file.readFully(offset, into, 0, into.length);
        }
      } finally {
        IoPriority.set(former);
      }
    };
  }

  static PriorityTrial run(ScratchFile scratch, Reader reader, RandomGenerator random)
      throws IOException {
    AtomicBoolean over = new AtomicBoolean();
    ExecutorService threads = Executors.newFixedThreadPool(QUEUE_DEPTH);
    try {
      List<Future<?>> load = new ArrayList<>();
      for (int i = 0; i < QUEUE_DEPTH; i++) {
        Random own = new Random(random.nextLong());
        load.add(threads.submit(() -> keepBusy(scratch, own, over)));
      }
      PriorityTrial result = compare(scratch, reader, random);
      over.set(true);
      for (Future<?> thread : load) {
        thread.get();
      }
      return result;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      over.set(true);
      threads.shutdown();
    }
  }

  private static boolean keepBusy(ScratchFile scratch, RandomGenerator random, AtomicBoolean over)
      throws IOException {
    while (!over.get()) {
      long offset = place(scratch, 0, LOAD_BYTES, random);
      scratch.file.startRead(offset, LOAD_BYTES);
      scratch.file.awaitRead(offset, LOAD_BYTES);
    }
    return true;
  }

  private static PriorityTrial compare(ScratchFile scratch, Reader reader, RandomGenerator random)
      throws IOException {
    long[] ordinary = new long[PAIRS];
    long[] priority = new long[PAIRS];
    byte[] bytes = new byte[READ_BYTES];
    for (int i = 0; i < PAIRS; i++) {
      long began = System.nanoTime();
      scratch.file.readFully(place(scratch, 1, READ_BYTES, random), bytes, 0, READ_BYTES);
      ordinary[i] = System.nanoTime() - began;
      scratch.file.evict();
      began = System.nanoTime();
      reader.read(place(scratch, 1, READ_BYTES, random), bytes);
      priority[i] = System.nanoTime() - began;
    }
    return new PriorityTrial(
        Math.round(Costs.trimmedMean(ordinary)), Math.round(Costs.trimmedMean(priority)));
  }

  /** The load has the even islands and the timed reads the odd, so that these are never cached. */
  private static long place(ScratchFile scratch, int parity, int bytes, RandomGenerator random) {
    return scratch.randomOffset(2 * random.nextInt(scratch.islands / 2) + parity, bytes, random);
  }
}
