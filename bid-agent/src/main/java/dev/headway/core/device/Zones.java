package dev.headway.core.device;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How fast the platter is at each address, as streams of reads have shown. The outer tracks, which
 * have the low addresses, are up to twice as fast as the inner ones.
 */
final class Zones {
  private static final int MOST_ZONES = 64;
  private static final int FIRST_ZONE_BITS = 30;
  private static final double MEMORY_BYTES = 256 << 20;
  private static final double LEAST_BYTES = 8 << 20;

  private static final class Zone {
    double bytes;
    double nanos;

    double speed() {
      return bytes / Math.max(1, nanos);
    }
  }

  private NavigableMap<Long, Zone> zones = new TreeMap<>();

  /** Zones grow until so few cover all that has been read. */
  private int zoneBits = FIRST_ZONE_BITS;

  /** Learns from a read that needed no seek. */
  void learn(long address, long bytes, double nanos) {
    if (address != Head.NOWHERE) {
      add(address >> zoneBits, Math.max(0, 1 - bytes / MEMORY_BYTES), bytes, nanos);
    }
    while (zones.size() > MOST_ZONES) {
      NavigableMap<Long, Zone> halves = zones;
      zones = new TreeMap<>();
      zoneBits++;
      halves.forEach((number, half) -> add(number >> 1, 1, half.bytes, half.nanos));
    }
  }

  /** 0 if the zones that it has timed in the same filesystem do not tell. */
  double nanosPerByte(long address) {
    long number = address >> zoneBits;
    Map.Entry<Long, Zone> inner = firstTimed(zones.tailMap(number, true), address);
    Map.Entry<Long, Zone> outer = firstTimed(zones.headMap(number, false).descendingMap(), address);
    if (inner != null) {
      return 1 / (outer == null ? inner.getValue().speed() : along(outer, inner, number));
    }
    // The speed falls on as it has so far. That is trusted for half as far again.
    Map.Entry<Long, Zone> rim =
        firstTimed(zones.tailMap(Head.startOf(address) >> zoneBits), address);
    if (outer == null
        || rim == null
        || 2 * (number - outer.getKey()) > outer.getKey() - rim.getKey()) {
      return 0;
    }
    double lastSpeed = outer.getValue().speed();
    return 1 / Math.max(lastSpeed / 2, Math.min(lastSpeed, along(rim, outer, number)));
  }

  /** The speed in a zone, on the line through two others. */
  private static double along(Map.Entry<Long, Zone> one, Map.Entry<Long, Zone> other, long number) {
    double part = (double) (number - one.getKey()) / (other.getKey() - one.getKey());
    return one.getValue().speed() + part * (other.getValue().speed() - one.getValue().speed());
  }

  private Map.@Nullable Entry<Long, Zone> firstTimed(Map<Long, Zone> some, long address) {
    for (Map.Entry<Long, Zone> zone : some.entrySet()) {
      if (zone.getValue().bytes >= LEAST_BYTES) {
        return Head.areComparable(zone.getKey() << zoneBits, address) ? zone : null;
      }
    }
    return null;
  }

  private void add(long number, double kept, double bytes, double nanos) {
    Zone zone = zones.computeIfAbsent(number, any -> new Zone());
    zone.bytes = kept * zone.bytes + bytes;
    zone.nanos = kept * zone.nanos + nanos;
  }
}
