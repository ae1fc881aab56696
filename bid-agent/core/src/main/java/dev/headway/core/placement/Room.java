package dev.headway.core.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A volume's space and load at one moment, and the rules that follow from them. */
public final class Room<V> {
  /** A volume that is this much fuller than the mean gets no block for being idle. */
  private static final double MOST_IMBALANCE = 0.1;

  private final V volume;
  private final long capacityBytes;
  private final long freeBytes;
  private final int workWaiting;

  /** {@code workWaiting} counts the streams and requests that want the volume's disk. */
  public Room(V volume, long capacityBytes, long freeBytes, int workWaiting) {
    this.volume = volume;
    this.capacityBytes = Math.max(1, capacityBytes);
    this.freeBytes = freeBytes;
    this.workWaiting = workWaiting;
  }

  /**
   * The volume with the least work waiting, of those that keep a reserve free beside the block and
   * are not far fuller than the others; null if none has room.
   *
   * @param turn rises with each call, so that equals are taken in turn
   */
  public static <V> @Nullable V choose(
      List<Room<V>> rooms, long blockBytes, int reservePercent, int turn) {
    double sum = 0;
    int count = 0;
    for (Room<V> room : rooms) {
      if (room.fits(blockBytes, reservePercent)) {
        sum += room.freeShare();
        count++;
      }
    }
    Room<V> best = null;
    for (int i = 0; i < rooms.size(); i++) {
      Room<V> room = rooms.get((Math.floorMod(turn, rooms.size()) + i) % rooms.size());
      if (room.fits(blockBytes, reservePercent)
          && room.freeShare() >= sum / count - MOST_IMBALANCE
          && (best == null || room.workWaiting < best.workWaiting)) {
        best = room;
      }
    }
    return best == null ? null : best.volume;
  }

  /** How much must leave for the volume to be this full; 0 or less if it is not fuller. */
  public long bytesOver(int usedPercent) {
    return capacityBytes - freeBytes - capacityBytes / 100 * usedPercent;
  }

  private boolean fits(long blockBytes, int reservePercent) {
    return freeBytes - capacityBytes / 100 * reservePercent > blockBytes;
  }

  private double freeShare() {
    return (double) freeBytes / capacityBytes;
  }
}
