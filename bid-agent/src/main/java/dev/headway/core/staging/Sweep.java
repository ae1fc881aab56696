package dev.headway.core.staging;

import dev.headway.core.device.Head;
import dev.headway.core.dispatch.Chunk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The order in which a reader's window is read: by address, as in BID. For a file in one piece that
 * is its own order. A turn begins with what the client needs next, so that each moves it on.
 */
final class Sweep {
  /** The ranges beyond {@link #end} that have been issued, from their starts to their ends. */
  private final NavigableMap<Long, Long> ahead = new TreeMap<>();

  /** For each chunk under way, its end, and what {@link #end} was once it had been issued. */
  private final Deque<long[]> underWay = new ArrayDeque<>();

  private long end;

  /** Where this turn's last chunk ended, or 0. */
  private long lastEnd;

  /** All before this offset has been issued, or needs no reading. */
  long end() {
    return end;
  }

  void beginTurn() {
    lastEnd = 0;
  }

  /** Notes that nothing before this offset is left to issue. */
  void skipTo(long offset) {
    end = Math.max(end, offset);
    while (!ahead.isEmpty() && ahead.firstKey() <= end) {
      end = Math.max(end, ahead.pollFirstEntry().getValue());
    }
  }

  /** Where the next chunk begins. There must be something left before {@code wantedEnd}. */
  long nextStart(FileLayout layout, long wantedEnd) {
    long head = lastEnd == 0 ? Head.NOWHERE : layout.addressOf(lastEnd - 1);
    long chosen = end;
    long leastBytes = -1;
    for (long start = end; head != Head.NOWHERE && start < wantedEnd; ) {
      long address = layout.addressOf(start);
      // What lies behind the head is negative, and so comes after all that lies before it.
      if (address != Head.NOWHERE && Long.compareUnsigned(address - head, leastBytes) < 0) {
        chosen = start;
        leastBytes = address - head;
      }
      start = unissued(pieceEnd(layout, start));
    }
    return chosen;
  }

  /** Where the chunk that begins here ends. */
  long chunkEnd(FileLayout layout, long start, long wantedEnd, long mostBytes) {
    return Chunk.end(start, Math.min(wantedEnd, pieceEnd(layout, start)), mostBytes);
  }

  void issue(long start, long chunkEnd) {
    Map.Entry<Long, Long> before = ahead.floorEntry(start);
    ahead.put(before != null && before.getValue() == start ? before.getKey() : start, chunkEnd);
    skipTo(end);
    lastEnd = chunkEnd;
    underWay.add(new long[] {chunkEnd, end});
  }

  /**
   * How far all has come at least, now that the chunk with this end has, or none for 0. Chunks end
   * in their order.
   */
  long arrived(long chunkEnd) {
    long[] first = underWay.peek();
    long cameEnd = first == null || first[0] != chunkEnd ? 0 : underWay.remove()[1];
    return underWay.isEmpty() ? end : cameEnd;
  }

  private long pieceEnd(FileLayout layout, long start) {
    Long issued = ahead.higherKey(start);
    return Math.min(layout.breakAfter(start), issued == null ? Long.MAX_VALUE : issued);
  }

  /** The first offset from here on that has not been issued. */
  private long unissued(long offset) {
    Map.Entry<Long, Long> range = ahead.floorEntry(offset);
    return range == null || range.getValue() <= offset ? offset : unissued(range.getValue());
  }
}
