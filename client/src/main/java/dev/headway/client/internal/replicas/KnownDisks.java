package dev.headway.client.internal.replicas;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM's reads have found out about disks. One that is well has no entry, so a client of a
 * sound cluster keeps nothing. Thread-safe.
 */
public final class KnownDisks {
  /** The time of a read of a disk that has swallowed one. */
  static final long SILENT_NANOS = Long.MAX_VALUE / 8;

  /** That of a disk which is said to have stalled, and so is the last to be tried. */
  static final long STALLED_NANOS = Long.MAX_VALUE / 4;

  private static final long FRESH_NANOS = SECONDS.toNanos(5);
  private static final long FIRST_REST_NANOS = SECONDS.toNanos(2);
  private static final long LONGEST_REST_NANOS = SECONDS.toNanos(16);
  private static final long SILENCE_MEMORY_NANOS = SECONDS.toNanos(60);

  /** Of each kind of entry. Past it, all are forgotten. */
  private static final int MOST_DISKS = 20_000;

  private final LongSupplier clock;
  private final Map<String, Entry> troubled = new ConcurrentHashMap<>();

  /** The disks whose DataNodes say nothing of them, with the time of the reads sent there. */
  private final Map<String, Entry> untold = new ConcurrentHashMap<>();

  private volatile long sweptNanos;

  public KnownDisks(LongSupplier clock) {
    this.clock = clock;
    this.sweptNanos = clock.getAsLong();
  }

  /** Whether no disk is in trouble. While that is so, it costs next to nothing. */
  public boolean areAllWell() {
    if (troubled.isEmpty()) {
      return true;
    }
    long nowNanos = nanoTime();
    if (nowNanos - sweptNanos > FRESH_NANOS) {
      sweptNanos = nowNanos;
      troubled.values().removeIf(entry -> nowNanos - entry.atNanos > entry.memoryNanos());
    }
    return troubled.isEmpty();
  }

  public boolean isTroubled(String disk) {
    return troubled.containsKey(disk);
  }

  long nanoTime() {
    return clock.getAsLong();
  }

  /** Whether its DataNode is a stock one, or does not schedule it. */
  boolean isUntold(String disk) {
    return untold.containsKey(disk);
  }

  /** How long a read is expected to take; 0 for a disk of which nothing bad is known. */
  long readNanos(String disk) {
    Entry entry = troubled.get(disk);
    entry = entry == null ? untold.get(disk) : entry;
    return entry == null ? 0 : entry.readNanosAt(nanoTime());
  }

  /** Notes a reply. Its state is null if it has none. */
  void heard(String disk, @Nullable DiskState state) {
    if (state == null) {
      troubled.remove(disk);
      if (!untold.containsKey(disk)) {
        put(untold, disk, new Entry(0, nanoTime(), 0));
      }
      return;
    }
    untold.remove(disk);
    if (state.kind == DiskState.Kind.WELL) {
      troubled.remove(disk);
    } else {
      long nanos = state.isStalled() ? STALLED_NANOS : MILLISECONDS.toNanos(state.readMillis);
      put(troubled, disk, new Entry(nanos, nanoTime(), 0));
    }
  }

  /** Notes the time of a small read that went to this disk in place of another. */
  void took(String disk, long nanos) {
    long nowNanos = nanoTime();
    untold.computeIfPresent(
        disk, (same, old) -> new Entry((3 * old.readNanosAt(nowNanos) + nanos) / 4, nowNanos, 0));
  }

  /** Notes that a disk has swallowed a read. It gets a rest, twice as long if it has had one. */
  void swallowed(String disk, long askedNanos) {
    Entry old = troubled.get(disk);
    long restNanos = FIRST_REST_NANOS;
    if (old != null && old.restNanos > 0) {
      boolean isNews = askedNanos - old.atNanos >= 0;
      restNanos = Math.min(LONGEST_REST_NANOS, isNews ? 2 * old.restNanos : old.restNanos);
    }
    put(troubled, disk, new Entry(SILENT_NANOS, nanoTime(), restNanos));
  }

  /** Notes that a read goes to a disk. After a rest, the others wait to see what becomes of it. */
  void trying(String disk) {
    Entry old = troubled.get(disk);
    if (old != null && old.restNanos > 0) {
      troubled.replace(disk, old, new Entry(SILENT_NANOS, nanoTime(), old.restNanos));
    }
  }

  private static void put(Map<String, Entry> entries, String disk, Entry entry) {
    if (entries.size() >= MOST_DISKS) {
      entries.clear();
    }
    entries.put(disk, entry);
  }

  private static final class Entry {
    final long readNanos;
    final long atNanos;

    /** 0 unless the disk has swallowed a read. */
    final long restNanos;

    Entry(long readNanos, long atNanos, long restNanos) {
      this.readNanos = readNanos;
      this.atNanos = atNanos;
      this.restNanos = restNanos;
    }

    long readNanosAt(long nowNanos) {
      return nowNanos - atNanos < (restNanos > 0 ? restNanos : FRESH_NANOS) ? readNanos : 0;
    }

    long memoryNanos() {
      return restNanos > 0 ? SILENCE_MEMORY_NANOS : FRESH_NANOS;
    }
  }
}
