package dev.headway.settings;

import dev.headway.client.internal.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A drive's Command Duration Limits for reads, and which of them a high read gets. */
public final class DurationLimits {
  public static final DurationLimits NONE = new DurationLimits(Collections.emptyList());

  private static final int MOST_LIMITS = 7;
  private static final String ABORTS = ":abort";

  private final List<Limit> shortestFirst;

  private DurationLimits(List<Limit> shortestFirst) {
    this.shortestFirst = shortestFirst;
  }

  /** Reads a list in the order of the drive's descriptors, such as {@code 20ms:abort,50ms}. */
  public static DurationLimits parse(String text) {
    if (text.isEmpty()) {
      return NONE;
    }
    List<Limit> limits = new ArrayList<>();
    for (String entry : text.split(",", -1)) {
      limits.add(new Limit(limits.size() + 1, Values.strip(entry)));
    }
    if (limits.size() > MOST_LIMITS) {
      throw new IllegalArgumentException(
          "cannot use " + Values.quote(text) + ": a drive has at most 7 limits");
    }
    limits.sort(Comparator.comparing(limit -> limit.time));
    return new DurationLimits(limits);
  }

  public boolean isEmpty() {
    return shortestFirst.isEmpty();
  }

  /**
   * The descriptor for a read, counted from 1, or 0 for none. With a deadline it is the longest
   * limit within that, or else the shortest. Without one it is the shortest that does not abort.
   */
  public int hintFor(Optional<Duration> deadline) {
    if (!deadline.isPresent()) {
      return first(limit -> !limit.aborts);
    }
    int hint = first(any -> true);
    for (Limit limit : shortestFirst) {
      if (limit.time.compareTo(deadline.get()) <= 0) {
        hint = limit.hint;
      }
    }
    return hint;
  }

  private int first(Predicate<Limit> fits) {
    return shortestFirst.stream().filter(fits).mapToInt(limit -> limit.hint).findFirst().orElse(0);
  }

  private static final class Limit {
    final int hint;
    final Duration time;
    final boolean aborts;

    Limit(int hint, String entry) {
      this.hint = hint;
      this.aborts = entry.endsWith(ABORTS);
      String bare = aborts ? entry.substring(0, entry.length() - ABORTS.length()) : entry;
      if (bare.contains(":")) {
        throw new IllegalArgumentException(
            "cannot use " + Values.quote(entry) + ": give a limit such as 20ms or 20ms:abort");
      }
      this.time = Values.time(bare, "1us", "60s");
    }
  }
}
