package dev.headway.bench.replay.trace;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** The devices of a trace, and their places when they are laid end to end on one drive. */
final class Devices {
  private static final int MOST = 16_384;
  private static final long MOST_BYTES = 1L << 48;
  private static final int MOST_NAME_CHARS = 256;
  private static final int MOST_LISTED = 8;
  private static final long ALIGNMENT_BYTES = 1 << 20;

  private final Map<String, Integer> numbers = new TreeMap<>();
  private final long[] startsBytes = new long[MOST];
  private final long[] sizesBytes = new long[MOST];

  /** One number for a request's device and offset. The device grows to hold the request. */
  long address(String name, long offsetBytes, long lengthBytes) {
    if (offsetBytes > MOST_BYTES - lengthBytes) {
      throw new UnreadableException(
          "the request ends past 256 TiB, the most for a device: check --offset-unit");
    }
    if (name.length() > MOST_NAME_CHARS) {
      throw new UnreadableException("a device's name has at most %d letters", MOST_NAME_CHARS);
    }
    int number = numbers.computeIfAbsent(name, unknown -> count());
    if (number == MOST) {
      throw new UnreadableException(
          "the trace has more than %d devices, so choose one with --device", MOST);
    }
    sizesBytes[number] = Math.max(sizesBytes[number], offsetBytes + lengthBytes);
    return number * MOST_BYTES + offsetBytes;
  }

  /** Remembers a device for {@link #names} alone, and only a few. */
  void mention(String name) {
    if (numbers.size() <= MOST_LISTED && name.length() <= MOST_NAME_CHARS) {
      address(name, 0, 0);
    }
  }

  int count() {
    return numbers.size();
  }

  String names() {
    return numbers.keySet().stream()
        .limit(MOST_LISTED)
        .map(UnreadableException::quote)
        .collect(joining(", ", "", numbers.size() > MOST_LISTED ? " and more" : ""));
  }

  /** Gives each device its place, and returns where the last one ends. */
  long layEndToEnd() {
    long endBytes = 0;
    for (int number : numbers.values()) {
      startsBytes[number] = -Math.floorDiv(-endBytes, ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
      endBytes = startsBytes[number] + sizesBytes[number];
    }
    return endBytes;
  }

  /** A request with its address turned into a place on the drive, and its time from an origin. */
  Arrival placed(Arrival at, long originNanos) {
    long place = startsBytes[(int) (at.offsetBytes() / MOST_BYTES)] + at.offsetBytes() % MOST_BYTES;
    return new Arrival(
        at.timeNanos() - originNanos, at.process(), at.operation(), place, at.lengthBytes());
  }
}
