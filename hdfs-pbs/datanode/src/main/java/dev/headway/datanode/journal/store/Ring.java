package dev.headway.datanode.journal.store;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The room in one log. A position counts bytes since the log was opened, laps included.
 *
 * <p>Room is free only once a durable batch says that its former contents are not needed. If it
 * were reused sooner, a torn write would look like damage to a batch that replay asks for.
 */
final class Ring {
  /** The place of a batch. */
  static final class Slot {
    final long number;
    final long oldestNeeded;
    final long offset;
    final int bytes;
    private final long position;
    private final long oldestPosition;

    private Slot(long number, long position, long offset, int bytes, @Nullable Slot oldest) {
      this.number = number;
      this.position = position;
      this.offset = offset;
      this.bytes = bytes;
      this.oldestNeeded = oldest == null ? number : oldest.number;
      this.oldestPosition = oldest == null ? position : oldest.position;
    }
  }

  private final long capacity;
  private final Deque<Slot> needed = new ArrayDeque<>();
  private long nextNumber;
  private long head;
  private long freeUpTo;

  Ring(long capacity) {
    this.capacity = capacity;
  }

  /** Whether a batch of this size would leave {@code spareBytes} free. */
  boolean fits(long bytes, long spareBytes) {
    return start(bytes) + bytes + spareBytes - freeUpTo <= capacity;
  }

  /** The share that is in use, from 0 to 1. */
  double fullness() {
    return (double) (head - freeUpTo) / capacity;
  }

  long nextNumber() {
    return nextNumber;
  }

  /** Places a batch that {@link #fits}. Padding is not needed by a replay. */
  Slot take(int bytes, boolean isNeeded) {
    long position = start(bytes);
    Slot slot = new Slot(nextNumber++, position, position % capacity, bytes, needed.peekFirst());
    head = position + bytes;
    if (isNeeded) {
      needed.addLast(slot);
    }
    return slot;
  }

  void written(Slot slot) {
    freeUpTo = slot.oldestPosition;
  }

  /** Gives up the batches before this one; false if none of them was needed. */
  boolean release(long number) {
    int before = needed.size();
    while (!needed.isEmpty() && needed.getFirst().number < number) {
      needed.removeFirst();
    }
    return needed.size() < before;
  }

  /** A batch never wraps: what is left of the lap is skipped. */
  private long start(long bytes) {
    long left = capacity - head % capacity;
    return bytes <= left ? head : head + left;
  }
}
