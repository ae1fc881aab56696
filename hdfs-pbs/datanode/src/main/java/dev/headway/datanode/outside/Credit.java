package dev.headway.datanode.outside;

/** Bytes that the kernel is yet to count. Those that it has not counted after a while lapse. */
final class Credit {
  /** By the look at which they were added, in a ring. */
  private final long[] bytes;

  private int newest;

  Credit(int looks) {
    bytes = new long[looks];
  }

  /** Begins the next look with these bytes. The oldest lapse. */
  void next(long added) {
    newest = (newest + 1) % bytes.length;
    bytes[newest] = added;
  }

  /** Spends the oldest bytes first, and returns how many it could not cover. */
  long cover(long wanted) {
    long left = wanted;
    for (int i = 1; i <= bytes.length; i++) {
      int slot = (newest + i) % bytes.length;
      long taken = Math.min(left, bytes[slot]);
      bytes[slot] -= taken;
      left -= taken;
    }
    return left;
  }
}
