package dev.headway.bench.replay.trace;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;

/** The devices of a trace, and their places when they are laid end to end on one drive. */
final class Devices {
  static final int MOST = 16_384;
  static final long MOST_BYTES = 1L << 48;
  private static final int MOST_NAME_CHARS = 256;
  private static final int MOST_LISTED = 8;
  private static final long ALIGNMENT_BYTES = 1 << 20;

  private final Map<String, Short> numbers = new TreeMap<>();
  private final long[] endBytes = new long[MOST];

  /** The number of a device, which is at least as large as given. */
  short reach(String name, long bytes) {
    Short number = numbers.get(name);
    if (number == null) {
      if (numbers.size() == MOST) {
        throw new UnreadableException(
            "the trace has more than " + MOST + " devices, so choose one with --device");
      }
      if (name.length() > MOST_NAME_CHARS) {
        throw new UnreadableException(
            "a device's name has at most " + MOST_NAME_CHARS + " letters");
      }
      number = (short) numbers.size();
      numbers.put(name, number);
    }
    endBytes[number] = Math.max(endBytes[number], bytes);
    return number;
  }

  /** Remembers a device for {@link #names} alone, and only a few. */
  void mention(String name) {
    if (numbers.size() <= MOST_LISTED && name.length() <= MOST_NAME_CHARS) {
      reach(name, 0);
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

  /** Where each device starts, by number, and after those where the last one ends. */
  long[] startsBytes() {
    long[] starts = new long[count() + 1];
    for (short number : numbers.values()) {
      starts[number] = -Math.floorDiv(-starts[count()], ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
      starts[count()] = starts[number] + endBytes[number];
    }
    return starts;
  }
}
