package dev.headway.disk;

import java.util.Arrays;

/**
 * Where a part of a file lay in its filesystem at one moment. It is good for ordering work, and
 * never for reading: the file may have moved since. Immutable.
 */
public final class Extents {
  /** Of a file whose filesystem does not tell. */
  public static final Extents NONE = new Extents(0, new long[0], 0);

  /** One query gives at most so many. */
  static final int MOST = 128;

  /** An extent's offset in the file, its place, and its length. */
  static final int FIELDS = 3;

  private final long from;
  private final long to;
  private final long[] offsets;
  private final long[] places;

  Extents(long from, long[] fields, int count) {
    this.from = from;
    this.to =
        count < MOST ? Long.MAX_VALUE : fields[FIELDS * (count - 1)] + fields[FIELDS * count - 1];
    this.offsets = new long[count];
    this.places = new long[count];
    for (int i = 0; i < count; i++) {
      offsets[i] = fields[FIELDS * i];
      places[i] = fields[FIELDS * i + 1];
    }
  }

  /** Whether the query reached this offset, so that another would tell no more. */
  public boolean covers(long offset) {
    return offset >= from && offset < to;
  }

  /**
   * A byte's place in the filesystem, or -1 if it is not known. What had no place yet, as in a file
   * that is being written, is taken to follow what came before it.
   */
  public long placeOf(long offset) {
    int index = covers(offset) ? indexOf(offset) : -1;
    return index < 0 ? -1 : places[index] + offset - offsets[index];
  }

  /** The next offset at which the file may go on elsewhere, or {@link Long#MAX_VALUE}. */
  public long breakAfter(long offset) {
    int next = indexOf(offset) + 1;
    return next < offsets.length ? offsets[next] : offset < to ? to : Long.MAX_VALUE;
  }

  private int indexOf(long offset) {
    int found = Arrays.binarySearch(offsets, offset);
    return found >= 0 ? found : -found - 2;
  }
}
