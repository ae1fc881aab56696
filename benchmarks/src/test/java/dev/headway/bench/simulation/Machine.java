package dev.headway.bench.simulation;

import dev.headway.bench.drive.DriveModel;
import dev.headway.bench.drive.DriveModel.Operation;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** A fake clock, a modelled drive, and as much of a kernel as decides what the drive is sent. */
final class Machine implements AutoCloseable {
  static final long MS = 1_000_000;
  static final long SECOND = 1000 * MS;
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;
  static final long BLOCK_BYTES = 128L * MIB;

  private static final long CAPACITY = 64L << 30;
  private static final long JOURNAL = CAPACITY / 2;
  private static final int COMMAND_BYTES = MIB;
  private static final int QUEUE_DEPTH = 64;

  private record Event(long at, long serial, Runnable action) {}

  final Random random;
  long now;

  private final DriveModel drive;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::serial));
  private final Map<Long, Runnable> atDrive = new HashMap<>();
  private final Deque<Runnable> queued = new ArrayDeque<>();
  private List<Runnable> nextCommit = new ArrayList<>();
  private boolean committing;
  private boolean written;
  private long serials;

  Machine(Drive model, long seed) throws IOException {
    drive = new DriveModel(model.kind(), CAPACITY);
    drive.vary(model.speed(), model.seek(), model.cache());
    random = new Random(seed);
    commitOften();
  }

  void after(long nanos, Runnable action) {
    events.add(new Event(now + nanos, serials++, action));
  }

  /** Does something again and again, at random times. */
  void atRandom(double perSecond, Runnable action) {
    after(
        (long) (random.nextExponential() * SECOND / perSecond),
        () -> {
          action.run();
          atRandom(perSecond, action);
        });
  }

  /** Where a block may lie. */
  long somewhere() {
    return random.nextLong((CAPACITY - 8 * BLOCK_BYTES) / MIB) * MIB;
  }

  /** Reads or writes a range, in as many commands as it takes. */
  void io(Operation operation, long address, long bytes, Runnable done) {
    written |= operation == Operation.WRITE && address != JOURNAL;
    long[] left = {Math.max(1, (bytes + COMMAND_BYTES - 1) / COMMAND_BYTES)};
    for (long command = 0, commands = left[0]; command < commands; command++) {
      long offset = command * COMMAND_BYTES;
      queued.add(
          () -> {
            atDrive.put(
                serials,
                () -> {
                  if (--left[0] == 0) {
                    done.run();
                  }
                });
            drive.submit(
                serials++,
                operation,
                address + offset,
                (int) Math.min(COMMAND_BYTES, bytes - offset),
                now);
          });
    }
    submit();
  }

  /** As ext4: the data goes first, and one commit of the journal serves all who wait for it. */
  void sync(long address, long bytes, Runnable done) {
    io(Operation.WRITE, address, bytes, () -> commitThen(done));
  }

  /** Commits the journal, which flushes the drive's cache. */
  void commitThen(Runnable done) {
    nextCommit.add(done);
    commit();
  }

  void run(long nanos) {
    for (long end = now + nanos; ; ) {
      long until = events.isEmpty() ? end : Math.min(end, events.peek().at);
      DriveModel.Completion completion = drive.next(until);
      now = completion == null ? until : completion.endNanos();
      if (completion != null) {
        atDrive.remove(completion.id()).run();
        submit();
      } else if (now == end) {
        return;
      } else {
        events.remove().action.run();
      }
    }
  }

  @Override
  public void close() {
    drive.close();
  }

  /** As ext4, whose journal is committed every five seconds, with a flush. */
  private void commitOften() {
    after(
        5 * SECOND,
        () -> {
          if (written) {
            commitThen(() -> {});
          }
          written = false;
          commitOften();
        });
  }

  private void commit() {
    if (!committing && !nextCommit.isEmpty()) {
      committing = true;
      List<Runnable> served = nextCommit;
      nextCommit = new ArrayList<>();
      io(
          Operation.WRITE,
          JOURNAL,
          16 * KIB,
          () ->
              io(
                  Operation.FLUSH,
                  0,
                  0,
                  () -> {
                    committing = false;
                    served.forEach(Runnable::run);
                    commit();
                  }));
    }
  }

  private void submit() {
    while (!queued.isEmpty() && atDrive.size() < QUEUE_DEPTH) {
      queued.remove().run();
    }
  }
}
