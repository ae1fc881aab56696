package dev.headway.core.placement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A volume's space and load at one moment, and the rules that follow from them. */
public final class Room<V> {
  /** A volume that is this much fuller than the mean gets no block for being idle. */
  private static final double MOST_IMBALANCE = 0.1;

  private final V volume;
  private final long capacityBytes;
  private final long freeBytes;
  private final double pressure;

  /** {@code pressure} says how much the volume's disk is in demand. */
  public Room(V volume, long capacityBytes, long freeBytes, double pressure) {
    this.volume = volume;
    this.capacityBytes = Math.max(1, capacityBytes);
    this.freeBytes = freeBytes;
    this.pressure = pressure;
  }

  /**
   * The one with the least pressure, of those that are not far fuller than the others.
   *
   * @param rooms at least one
   * @param turn rises with each call, so that equals are taken in turn
   */
  public static <V> Room<V> choose(List<Room<V>> rooms, int turn) {
    double freeShares = 0;
    for (Room<V> room : rooms) {
      freeShares += room.freeShare();
    }
    double leastShare = freeShares / rooms.size() - MOST_IMBALANCE;
    List<Room<V>> inTurn = new ArrayList<>(rooms);
    inTurn.removeIf(room -> room.freeShare() < leastShare);
    Collections.rotate(inTurn, -Math.floorMod(turn, inTurn.size()));
    return Collections.min(inTurn, Comparator.comparingDouble(room -> room.pressure));
  }

  public V volume() {
    return volume;
  }

  /** How much must leave for the volume to be this full; 0 or less if it is not fuller. */
  public long bytesOver(int usedPercent) {
    return capacityBytes - freeBytes - capacityBytes / 100 * usedPercent;
  }

  /** Whether a reserve stays free beside a block. */
  public boolean fits(long blockBytes, int reservePercent) {
    return freeBytes - capacityBytes / 100 * reservePercent > blockBytes;
  }

  private double freeShare() {
    return (double) freeBytes / capacityBytes;
  }
}
