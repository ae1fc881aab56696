package dev.headway.bench;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A snapshot of named counts. */
public record Counters(Map<String, Long> values) {
  /** No counts at all. */
  public static final Counters NONE = new Counters(Map.of());

  private static final Pattern LINE = Pattern.compile("(?m)^([^\\s:]+):?[ \\t]+(\\d{1,18})\\b");

  /** Keeps a sorted copy. */
  public Counters {
    values = Collections.unmodifiableMap(new TreeMap<>(values));
  }

  /** Reads lines of a name and a number, as in /proc/meminfo, and skips any others. */
  public static Counters parse(String text) {
    Map<String, Long> values = new TreeMap<>();
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      values.put(line.group(1), Long.parseLong(line.group(2)));
    }
    return new Counters(values);
  }

  /** A count that must be there, so that a misspelt name cannot pass for zero. */
  public long get(String name) {
    Long value = values.get(name);
    if (value == null) {
      throw new IllegalArgumentException("no counter " + name + " among " + values.keySet());
    }
    return value;
  }

  /** A count that may be absent. */
  public long getOrZero(String name) {
    return values.getOrDefault(name, 0L);
  }

  /** The sums of these counts and others. */
  public Counters plus(Counters more) {
    Map<String, Long> sums = new TreeMap<>(values);
    more.values.forEach((name, value) -> sums.merge(name, value, Long::sum));
    return new Counters(sums);
  }

  /** What was counted after an earlier snapshot. */
  public Counters since(Counters earlier) {
    Map<String, Long> growth = new TreeMap<>();
    values.forEach((name, value) -> growth.put(name, value - earlier.getOrZero(name)));
    return new Counters(growth);
  }
}
