package dev.headway.core.device;

/**
 * Where a disk's head is, as far as the addresses of finished work tell, and how far other places
 * are from it.
 *
 * <p>An address is a byte's place in its filesystem, with the filesystem's number above that. The
 * arm speeds up for half of its way, so a seek grows with the root of the distance.
 */
public final class Head {
  /** The address of work whose place is not known. */
  public static final long NOWHERE = -1;

  private static final int PLACE_BITS = 52;
  private static final long PLACES = (1L << PLACE_BITS) - 1;
  private static final int FILESYSTEMS = 2039;

  // Parts of the mean positioning time, in which the root of the distance is 8/15 on average.
  private static final double ROTATION_AND_SETTLING = 0.41;
  private static final double FULL_STROKE = (1 - ROTATION_AND_SETTLING) * 15 / 8;

  private long address = NOWHERE;
  private long lowestPlace = PLACES;
  private long highestPlace;

  /** The address of a place in a filesystem. Any number will do that tells filesystems apart. */
  public static long address(int filesystem, long placeBytes) {
    return (long) Math.floorMod(filesystem, FILESYSTEMS) << PLACE_BITS | (placeBytes & PLACES);
  }

  /** The first address of an address's filesystem. */
  static long startOf(long address) {
    return address & ~PLACES;
  }

  /** Whether both are known, and in one filesystem. */
  static boolean areComparable(long one, long other) {
    return one != NOWHERE && other != NOWHERE && (one ^ other) <= PLACES;
  }

  /** Notes that work which began at this address, or {@link #NOWHERE}, has ended. */
  public void passed(long start, long bytes) {
    address = start == NOWHERE ? NOWHERE : start + bytes;
    if (address != NOWHERE) {
      lowestPlace = Math.min(lowestPlace, start & PLACES);
      highestPlace = Math.max(highestPlace, address & PLACES);
    }
  }

  /** Its address, or {@link #NOWHERE}. */
  public long address() {
    return address;
  }

  /** What the way to an address takes, as a multiple of the mean. It is 1 if nobody can tell. */
  public double wayTo(long other) {
    if (!areComparable(address, other)) {
      return 1;
    }
    double stroke = Math.abs(other - address) / Math.max(1.0, highestPlace - lowestPlace);
    return ROTATION_AND_SETTLING + FULL_STROKE * Math.sqrt(Math.min(1, stroke));
  }
}
